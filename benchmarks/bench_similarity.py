"""Distance tables, nearest neighbours and scalings, on seeded Gaussian data."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import metrics, neighbors, preprocessing

from benchmarks.harness import Row, warm
from tfml import similarity


def compare(task: str, ours: Callable, theirs: Callable) -> Row:
    (seconds, result), (peer_seconds, expected) = warm(ours, budget=1), warm(theirs, budget=1)
    agreement = f"within {np.abs(result - expected).max():.0e} of the peer"
    return Row(task, seconds, "scikit-learn", peer_seconds, agreement)


def run(data: Path | None) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for m, n, q, name in (
        (100, 4, 2, "Euclidean"),
        (4000, 4, 2, "Euclidean"),
        (4000, 100, 2, "Euclidean"),
        (2000, 20, 1, "Manhattan"),
    ):
        X = rng.normal(size=(m, n))
        yield compare(
            f"{name} table, {m:,} × {n}",
            partial(similarity.pairwise_distances, X, q=q),
            partial(metrics.pairwise_distances, X, metric=name.lower()),
        )
    for m, n in (100_000, 3), (10_000, 50):
        X, queries = rng.normal(size=(2, m, n))
        yield compare(
            f"5 nearest of {m:,} × {n}, for as many queries",
            lambda X=X, Q=queries: similarity.nearest_neighbors(X, Q, 5)[0],
            lambda X=X, Q=queries: neighbors.NearestNeighbors(n_jobs=-1).fit(X).kneighbors(Q)[0],
        )
    for m in 500, 500_000:
        X = rng.normal(size=(m, 10))
        for ours, theirs in (
            (similarity.ZScoreScaler, preprocessing.StandardScaler),
            (similarity.MinMaxScaler, preprocessing.MinMaxScaler),
            (similarity.MaxScaler, preprocessing.MaxAbsScaler),
        ):
            task = f"`{ours.__name__}.fit_transform`, {m:,} × 10"
            yield compare(
                task, partial(ours().fit_transform, X), partial(theirs().fit_transform, X)
            )
