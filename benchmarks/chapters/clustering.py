"""Medoids, hierarchies, densities and mixtures, on a real table and on many blobs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import fastcluster
import kmedoids
import numpy as np
from sklearn import cluster, metrics, mixture

import tfml.cluster as ours
from benchmarks.inputs import blobs, bodies, larger_table
from benchmarks.job import Job, shape


def jobs(data: Path | None) -> Iterator[Job]:
    small, real = ("bodies", bodies()), larger_table(data)
    flat, wide = blobs(100_000, 2), blobs(100_000, 32, 8, spread=12)
    yield medoids(*small)
    yield medoids(*real)
    yield hierarchy(*small, "ward")
    yield hierarchy(*real, "ward")
    yield hierarchy(*real, "average")
    yield linkage("10,000×2", flat[:10_000])
    for m in 3_000, 30_000:
        yield linkage(f"log 1 to log {m:,}", np.log(np.arange(1, m + 1))[:, None])
    yield from density(*small, eps=1.0)
    yield from density(shape(flat), flat, eps=0.15)
    yield optics(flat[:5000])
    yield mixtures(*real, 4)
    yield mixtures(f"{shape(wide)}, 10 steps", wide, 8, max_iter=10, tol=0)


def medoids(name: str, X: np.ndarray) -> Job:
    def theirs(seed: int) -> float:
        return kmedoids.fasterpam(metrics.pairwise_distances(X), 10, random_state=seed).loss

    def fit(seed: int) -> float:
        return ours.KMedoids(10, random_state=seed).fit(X).inertia_

    return Job("`KMedoids`", name, fit, {"FasterPAM": theirs}, "loss", runs=4, budget=5)


def hierarchy(name: str, X: np.ndarray, method: str) -> Job:
    theirs = fastcluster.linkage_vector if method == "ward" else fastcluster.linkage
    return Job(
        "`AgglomerativeClustering`",
        f"{name}, {method}",
        lambda _: ours.AgglomerativeClustering(10, linkage=method).fit(X).linkage_matrix_,
        {"fastcluster": lambda _: theirs(X, method)},
        "height",
        lambda Z: Z[-1, 2],
    )


def linkage(name: str, X: np.ndarray) -> Job:
    peers = {"fastcluster": lambda _: fastcluster.linkage_vector(X, "ward")}
    return Job("`linkage`", name, lambda _: ours.linkage(X), peers, "height", lambda Z: Z[-1, 2])


def noise(labels: np.ndarray) -> int:
    return np.count_nonzero(labels < 0)


def density(name: str, X: np.ndarray, eps: float) -> Iterator[Job]:
    peers = {"sklearn": lambda _: cluster.DBSCAN(eps, min_samples=10).fit_predict(X)}
    model = ours.DBSCAN(eps, min_samples=10)
    yield Job("`DBSCAN`", name, lambda _: model.fit_predict(X), peers, "noise", noise)
    yield Job("`dbscan`", name, lambda _: ours.dbscan(X, eps, 10), peers, "noise", noise)


def optics(X: np.ndarray) -> Job:
    options = {"min_samples": 10, "eps": 0.5, "cluster_method": "dbscan"}
    peers = {"sklearn": lambda _: cluster.OPTICS(**options).fit_predict(X)}
    model = ours.OPTICS(**options)
    return Job("`OPTICS`", shape(X), lambda _: model.fit_predict(X), peers, "noise", noise)


def mixtures(name: str, X: np.ndarray, K: int, **options: Any) -> Job:
    return Job(
        "`GaussianMixture`",
        name,
        lambda seed: ours.GaussianMixture(K, random_state=seed, **options).fit(X),
        {"sklearn": lambda seed: mixture.GaussianMixture(K, random_state=seed, **options).fit(X)},
        "log-p",
        lambda model: model.score(X),
        budget=4,
    )
