"""K-means beside scikit-learn. Reads coffee-photo/coffee.png and ansur2/ansur2.csv."""

import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from sklearn import cluster
from sklearn.datasets import load_digits, load_sample_image, make_blobs

from benchmarks.harness import Row, cold, warm
from tfml.cluster import KMeans, find_closest_centroids
from tfml.datasets import load_bodies

SEEDS = range(20)


def run(data: Path | None) -> Iterator[Row]:
    if data:
        photo = np.asarray(Image.open(data / "coffee-photo" / "coffee.png"))
        people = pd.read_csv(data / "ansur2" / "ansur2.csv").iloc[:, 2:].to_numpy(float)
    else:
        photo = load_sample_image("china.jpg")
        people = make_blobs(6000, 8, centers=5, cluster_std=6, random_state=0)[0]
    pixels = photo.reshape(-1, 3) / 255
    blobs = make_blobs(100_000, 32, centers=32, random_state=1)[0]
    overlapping = make_blobs(100_000, 32, centers=32, cluster_std=8, random_state=1)[0]

    yield same_start("photo", pixels, 16)
    yield same_start("blobs", blobs, 32)
    yield same_start("overlapping blobs", overlapping, 32)
    bodies = load_bodies()[["height_cm", "weight_kg"]].to_numpy()
    yield restarts("blobs", make_blobs(300, random_state=1)[0], 3, "random")
    yield restarts("bodies", bodies, 5, "random")
    yield restarts("digits", load_digits().data, 10, "random")
    yield restarts("people", people, 5, "random")
    yield restarts("people", people, 5, "k-means++")
    yield reliability("3 clusters of 2,000 and 5 of 30", unequal_sizes)
    yield reliability("100 clusters of 50", many_clusters)
    yield side_by_side(f"Defaults, photo {shape(pixels, 16)}", pixels, n_clusters=16)
    yield assignment(blobs, 32)
    yield first_fit()
    yield from growth()


def shape(X: np.ndarray, K: int) -> str:
    return f"{len(X):,} × {X.shape[1]}, K = {K}"


def side_by_side(task: str, X: np.ndarray, *, both: bool = False, **options: Any) -> Row:
    """With ``both``, the peer is the faster of scikit-learn's two algorithms."""
    options["random_state"] = 0
    seconds, ours = warm(lambda: KMeans(**options).fit(X), budget=2)
    peers = [cluster.KMeans(algorithm=name, **options) for name in ("lloyd", "elkan")[: 1 + both]]
    timed = [warm(lambda peer=peer: peer.fit(X), budget=2) for peer in peers]
    peer_seconds, theirs = min(timed, key=lambda each: each[0])
    quality = f"J {ours.distortion_:.7g}"
    if np.array_equal(ours.labels_, theirs.labels_):
        quality += ", same labels"
    peer = f"scikit-learn ({theirs.algorithm})"
    return Row(task, seconds, peer, peer_seconds, quality, f"J {theirs.inertia_ / len(X):.7g}")


def same_start(name: str, X: np.ndarray, K: int) -> Row:
    start = X[np.random.default_rng(0).choice(len(X), K, replace=False)]
    task = f"Same start, {name} {shape(X, K)}"
    return side_by_side(task, X, both=True, n_clusters=K, init=start, n_init=1, tol=0)


def restarts(name: str, X: np.ndarray, K: int, init: str) -> Row:
    task = f"100 {init} starts, {name} {shape(X, K)}"
    return side_by_side(task, X, n_clusters=K, init=init, n_init=100)


def unequal_sizes(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    centres = 14.0 * np.column_stack(np.divmod(rng.permutation(9)[:8], 3))
    return rng.normal(centres.repeat([2000] * 3 + [30] * 5, axis=0)), centres


def many_clusters(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    centres = 5.0 * np.column_stack(np.divmod(np.arange(100), 10))
    return rng.normal(centres.repeat(50, axis=0)), centres


def reliability(name: str, make: Callable[..., tuple[np.ndarray, np.ndarray]]) -> Row:
    """A fit is right if each true centre is the closest one to exactly one centroid."""
    problems = [make(np.random.default_rng(seed)) for seed in SEEDS]

    def solved(estimator: type) -> str:
        right = 0
        for seed, (X, centres) in enumerate(problems):
            found = estimator(len(centres), random_state=seed).fit(X).cluster_centers_
            right += len(set(find_closest_centroids(found, centres))) == len(centres)
        return f"right in {right} of {len(problems)}"

    seconds, quality = warm(lambda: solved(KMeans), repeats=1)
    peer_seconds, peer_quality = warm(lambda: solved(cluster.KMeans), repeats=1)
    each = 1 / len(problems)
    task = f"Defaults, {name}"
    return Row(task, seconds * each, "scikit-learn", peer_seconds * each, quality, peer_quality)


def assignment(X: np.ndarray, K: int) -> Row:
    ours = KMeans(K, init=X[:K], max_iter=1).fit(X)
    theirs = cluster.KMeans(K, init=X[:K], max_iter=1).fit(X)
    seconds, peer_seconds = warm(lambda: ours.predict(X))[0], warm(lambda: theirs.predict(X))[0]
    return Row(f"predict, {shape(X, K)}", seconds, "scikit-learn", peer_seconds)


def first_fit() -> Row:
    setup = "import numpy as np; X = np.random.default_rng(0).random((500, 2))"
    seconds, peer_seconds = (
        cold(setup, f"from {package}.cluster import KMeans; KMeans(5).fit(X)", repeats=1)
        for package in ("tfml", "sklearn")
    )
    return Row("Import and first fit, 500 × 2", seconds, "scikit-learn", peer_seconds)


def growth() -> Iterator[Row]:
    for m in 100_000, 1_000_000:
        X = np.random.default_rng(0).random((m, 8))
        model = KMeans(64, init=X[:64], max_iter=10)
        seconds, _ = warm(lambda model=model, X=X: model.fit(X), budget=2)
        tracemalloc.start()
        model.fit(X)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield Row(f"10 iterations, {shape(X, 64)}", seconds, quality=f"peak {peak / 1e6:.0f} MB")
