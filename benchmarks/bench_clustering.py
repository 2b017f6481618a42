"""The four families of clustering, on seeded blobs and on real tables."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import fastcluster
import kmedoids
import numpy as np
import pandas as pd
from sklearn import cluster, datasets, metrics, mixture
from sklearn.exceptions import ConvergenceWarning

import tfml.cluster as ours
from benchmarks.harness import Row, cold, warm
from tfml.datasets import load_concrete
from tfml.similarity import scale

timed = partial(warm, repeats=3, budget=1.0)


def blobs(m: int, n: int, K: int = 10, spread: float = 1.0) -> np.ndarray:
    return datasets.make_blobs(m, n, centers=K, cluster_std=spread, random_state=7)[0]


def real_table(data: Path | None) -> tuple[str, np.ndarray]:
    table = pd.read_csv(data / "ansur2" / "ansur2.csv") if data else load_concrete()
    table = table.select_dtypes("number")
    return "ANSUR II" if data else "concrete", scale(table, table)


def race(task: str, X: np.ndarray, model: Any, peer: Any, quality: Callable | None = None) -> Row:
    """Fit both. Without a ``quality``, report how far the two sets of labels agree."""
    seconds, peer_seconds = timed(partial(model.fit, X))[0], timed(partial(peer.fit, X))[0]
    if quality:
        verdicts = [quality(model, X), quality(peer, X)]
    else:
        verdicts = [
            f"ARI with the peer {metrics.adjusted_rand_score(model.labels_, peer.labels_):.4f}"
        ]
    return Row(
        f"{task}, {len(X):,} × {X.shape[1]}", seconds, "scikit-learn", peer_seconds, *verdicts
    )


def density(name: str, real: np.ndarray) -> Iterator[Row]:
    for label, X, eps in (
        ("blobs", blobs(100_000, 2), 0.15),
        ("blobs", blobs(20_000, 32), 6.0),
        ("blobs", blobs(300, 2), 0.5),
        (name, real, 1.0),
    ):
        model, peer = ours.DBSCAN(eps, min_samples=10), cluster.DBSCAN(eps, min_samples=10)
        yield race(f"DBSCAN, eps {eps:g}, {label}", X, model, peer)
    options = {"min_samples": 10, "eps": 0.5, "cluster_method": "dbscan"}
    yield race("OPTICS, blobs", blobs(5000, 2), ours.OPTICS(**options), cluster.OPTICS(**options))
    X, truth = datasets.make_blobs(600, centers=4, cluster_std=[0.3, 0.5, 1, 1], random_state=7)
    yield race(
        "OPTICS, defaults, four uneven blobs",
        X,
        ours.OPTICS(),
        cluster.OPTICS(),
        lambda model, _: f"true ARI {metrics.adjusted_rand_score(truth, model.labels_):.2f}",
    )


def hierarchy(name: str, real: np.ndarray) -> Iterator[Row]:
    for method, label, X in (
        ("ward", "blobs", blobs(10_000, 2)),
        ("ward", "blobs", blobs(10_000, 32)),
        ("ward", name, real),
        ("ward", "blobs", blobs(300, 2)),
        *((method, name, real) for method in ("single", "complete", "average")),
    ):
        model = ours.AgglomerativeClustering(10, linkage=method)
        peer = cluster.AgglomerativeClustering(10, linkage=method)
        yield (row := race(f"Linkage {method}, {label}", X, model, peer))
        if method == "ward" and len(X) > 300:
            peer_seconds, Z = timed(partial(fastcluster.linkage_vector, X, method))
            gap = np.abs(Z[:, 2] - model.linkage_matrix_[:, 2]).max()
            yield Row(
                row.task,
                row.seconds,
                "fastcluster (C++)",
                peer_seconds,
                f"heights within {gap:.0e}",
            )


def mixtures(name: str, real: np.ndarray) -> Iterator[Row]:
    def likelihood(model: Any, X: np.ndarray) -> str:
        return f"log p {model.score(X):.3f}"

    ten_steps = {"max_iter": 10, "tol": 0}
    for label, X, K, options in (
        ("10 steps, blobs", blobs(100_000, 32, 8), 8, ten_steps),
        ("10 steps, overlapping blobs", blobs(100_000, 32, 8, spread=12), 8, ten_steps),
        (
            "diagonal, 10 steps, blobs",
            blobs(100_000, 32, 8),
            8,
            ten_steps | {"covariance_type": "diag"},
        ),
        (f"defaults, {name}", real, 4, {}),
    ):
        model = ours.GaussianMixture(K, random_state=0, **options)
        peer = mixture.GaussianMixture(K, random_state=0, **options)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            row = race(f"Mixture of {K}, {label}", X, model, peer, likelihood)
        yield row


def centroids(name: str, real: np.ndarray) -> Iterator[Row]:
    for label, X in ("blobs", blobs(5000, 10, spread=4)), (name, real):
        seconds, model = timed(partial(ours.KMedoids(10, random_state=0).fit, X))
        peer_seconds, peer = timed(
            lambda X=X: kmedoids.fasterpam(metrics.pairwise_distances(X), 10, random_state=0)
        )
        task = f"K-medoids, K = 10, distances included, {label}, {len(X):,} × {X.shape[1]}"
        losses = f"loss {model.inertia_:,.0f}", f"loss {peer.loss:,.0f}"
        yield Row(task, seconds, "FasterPAM (Rust)", peer_seconds, *losses)
    for label, X in ("blobs", blobs(500_000, 16, 20, spread=4)), (name, real):
        yield race(
            f"Mini-batch k-means, K = 20, {label}",
            X,
            ours.MiniBatchKMeans(20, random_state=0),
            cluster.MiniBatchKMeans(20, random_state=0),
            lambda model, X: f"J {model.inertia_ / len(X):.4g}",
        )


def run(data: Path | None) -> Iterator[Row]:
    for family in density, hierarchy, mixtures, centroids:
        yield from family(*real_table(data))
    setup = "import numpy as np; X = np.random.default_rng(0).random((1000, 2))"
    first_fit = "from {}.cluster import DBSCAN; DBSCAN(0.05).fit(X)".format
    times = [cold(setup, first_fit(package)) for package in ("tfml", "sklearn")]
    yield Row("Import and first DBSCAN, in a new process", times[0], "scikit-learn", times[1])
