"""Distance tables, nearest neighbours and scalings, beside scikit-learn."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn import metrics, neighbors, preprocessing

from benchmarks.inputs import blobs, bodies
from benchmarks.job import Job, shape
from tfml import similarity


def jobs(data: Path | None) -> Iterator[Job]:
    yield from map(table, [bodies(), blobs(6000, 100)])
    yield from map(nearest, [blobs(100_000, 3), blobs(10_000, 50)])
    for m in 3_000, 30_000:
        yield nearest(np.tile(blobs(10, 3), (m // 10, 1)), ", 10 distinct rows")
    for X in bodies(), blobs(1_000_000, 20):
        yield from scaling(X)


def table(X: np.ndarray) -> Job:
    peers = {"sklearn": lambda _: metrics.pairwise_distances(X)}
    return Job("`pairwise_distances`", shape(X), lambda _: similarity.pairwise_distances(X), peers)


def nearest(X: np.ndarray, note: str = "") -> Job:
    search, queries = neighbors.NearestNeighbors(n_neighbors=5, n_jobs=-1), X + 0.1
    peers = {"sklearn": lambda _: search.fit(X).kneighbors(queries)}
    call, name = "`nearest_neighbors`", shape(X) + note
    return Job(call, name, lambda _: similarity.nearest_neighbors(X, queries, 5), peers)


def scaling(X: np.ndarray) -> Iterator[Job]:
    peers = {"sklearn": lambda _: preprocessing.StandardScaler().fit_transform(X)}
    yield Job(
        "`ZScoreScaler`", shape(X), lambda _: similarity.ZScoreScaler().fit_transform(X), peers
    )
    yield Job("`scale`", shape(X), lambda _: similarity.scale(X, X), peers)
