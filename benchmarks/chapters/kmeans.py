"""K-means beside scikit-learn and SciPy."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.cbook import get_sample_data
from PIL import Image
from scipy.cluster import vq
from sklearn import cluster, metrics
from sklearn.datasets import load_sample_image
from sklearn.feature_extraction.image import extract_patches_2d
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from benchmarks.inputs import blobs, bodies, pixels
from benchmarks.job import Job, shape
from tfml.cluster import (
    KMeans,
    MiniBatchKMeans,
    best_of_restarts,
    find_closest_centroids,
    silhouette_score,
)
from tfml.similarity.sparse import dense


def jobs(data: Path | None) -> Iterator[Job]:
    # The shortcuts were tuned on china and on two of scikit-image's photographs, and not on these.
    portrait = Image.open(get_sample_data("grace_hopper.jpg", asfileobj=False))
    photos = {"flower": pixels("flower"), "portrait": np.asarray(portrait).reshape(-1, 3) / 255}
    if data:
        picture = Image.open(data / "coffee-photo" / "coffee.png")
        photos["coffee"] = np.asarray(picture).reshape(-1, 3) / 255
    for name, X in photos.items():
        for K in 8, 24, 64:
            yield same_start(f"{name} photograph", X, K)
            yield defaults(KMeans, cluster.KMeans, f"{name} photograph", X, K)
    for name, X in embeddings():
        yield same_start(name, X, 64)
        yield defaults(KMeans, cluster.KMeans, name, X, 64)
    overlapping = blobs(100_000, 32, 32, spread=8)
    for X, K in (
        (overlapping, 32),
        (blobs(1_000_000, 4, 12, 3), 12),
        (blobs(200_000, 12, 40, 4), 20),
    ):
        yield same_start(shape(X), X, K)
    yield defaults(KMeans, cluster.KMeans, "bodies", bodies(), 5)
    yield defaults(KMeans, cluster.KMeans, shape(overlapping), overlapping, 32)
    many = blobs(500_000, 16, 20, spread=4)
    yield defaults(MiniBatchKMeans, cluster.MiniBatchKMeans, shape(many), many, 20)
    yield from assignment(many, 64)
    yield restarts("bodies", bodies(), 5, 100)
    yield restarts("50,000 pixels", pixels("china")[::5][:50_000], 8, 3)
    for n in 2, 50:
        yield silhouette(blobs(10_000, n, 8, spread=4))
    if data:
        lines = (data / "sms-spam" / "SMSSpamCollection").read_text("utf-8").splitlines()
        words = TfidfVectorizer().fit_transform(line.partition("\t")[2] for line in lines)
        yield same_start("SMS messages, sparse", words, 20)
        yield defaults(KMeans, cluster.KMeans, "SMS messages, sparse", words, 20)
        longer = sum(words[np.random.default_rng(i).integers(5574, size=50_000)] for i in range(3))
        yield same_start("50,000 triples of those", normalize(longer), 20)


def embeddings() -> Iterator[tuple[str, np.ndarray]]:
    """50,000 × 96 in single precision: unit vectors around topics, and patches of a photograph."""
    rng = np.random.default_rng(7)
    for topics, spreads in (100, np.ones(96)), (500, np.arange(1, 97) ** -0.5):
        centres = rng.normal(size=(topics, 96))[rng.integers(topics, size=50_000)]
        X = (centres + rng.normal(size=centres.shape)) * spreads
        yield f"embeddings, {topics} topics", normalize(X).astype(np.float32)
    patches = extract_patches_2d(
        load_sample_image("flower.jpg"), (4, 8), max_patches=50_000, random_state=7
    )
    yield "embeddings, patches", patches.reshape(-1, 96).astype(np.float32) / 255


def silhouette(X: np.ndarray) -> Job:
    labels = KMeans(8, random_state=0).fit_predict(X)
    peers = {"sklearn": lambda _: metrics.silhouette_score(X, labels)}
    return Job("`silhouette_score`", shape(X), lambda _: silhouette_score(X, labels), peers)


def distortion_of(model: Any) -> float:
    return model.inertia_ / len(model.labels_)


def same_start(name: str, X: np.ndarray, K: int) -> Job:
    """Both go on until no example moves."""

    def fit(kind: type, seed: int) -> Any:
        rng = np.random.default_rng(seed)
        start = dense(X[rng.choice(X.shape[0], K, replace=False)])
        # Pixels often lie just midway between two others, and each library's rounding would choose.
        start += rng.normal(0, 1e-6, start.shape)
        return kind(K, init=start, n_init=1, tol=0).fit(X)

    peers = {"sklearn": lambda seed: fit(cluster.KMeans, seed)}
    call, given = "`KMeans`, same start", f"{name}, K={K}"
    return Job(call, given, lambda seed: fit(KMeans, seed), peers, "J", distortion_of, 4, 20)


def defaults(ours: type, theirs: type, name: str, X: np.ndarray, K: int) -> Job:
    return Job(
        f"`{ours.__name__}`",
        f"{name}, K={K}",
        lambda seed: ours(K, random_state=seed).fit(X),
        {"sklearn": lambda seed: theirs(K, random_state=seed).fit(X)},
        "J",
        distortion_of,
        runs=4,
        budget=10,
    )


def assignment(X: np.ndarray, K: int) -> Iterator[Job]:
    ours, theirs = (k(K, init=X[:K], max_iter=1).fit(X[:9999]) for k in (KMeans, cluster.KMeans))
    name = f"{shape(X)}, K={K}"
    peers = {"sklearn": lambda _: theirs.predict(X)}
    yield Job("`KMeans.predict`", name, lambda _: ours.predict(X), peers)
    peers = {"SciPy": lambda _: vq.vq(X, X[:K])}
    yield Job("`find_closest_centroids`", name, lambda _: find_closest_centroids(X, X[:K]), peers)


def restarts(name: str, X: np.ndarray, K: int, n_init: int) -> Job:
    def theirs(seed: int) -> tuple[np.ndarray, ...]:
        return cluster.k_means(X, K, init="random", n_init=n_init, tol=0, random_state=seed)

    return Job(
        "`best_of_restarts`",
        f"{name}, {n_init} starts",
        lambda seed: best_of_restarts(X, K, n_init, seed),
        {"sklearn": theirs},
        "J",
        lambda end: ((X - end[0][end[1]]) ** 2).sum(axis=1).mean(),
    )
