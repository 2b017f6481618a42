"""A random start for k-means."""

from collections.abc import Callable

import numpy as np

from tfml import cluster
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.chance import ignoring_rng
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple | None:
    m = draw.count(least=3)
    X = draw.numbers(m, draw.count())
    # With K at a quarter of m or more, a fair draw misses a row in 100 starts once in 10^11.
    K = int(draw.rng.integers(max(2, m // 4 + 1), m + 1))
    return (X, K) if len(np.unique(X, axis=0)) == m else None


def many_starts(function: Callable, X: np.ndarray, K: int) -> dict:
    rng = np.random.default_rng(0)
    starts = np.array([function(X, K, rng) for _ in range(100)], dtype=float)
    same = np.isclose(starts[:, :, None, :], X).all(axis=3)  # (start, centroid, example)
    return {
        "shape": str(starts.shape[1:]),
        "every centroid is a row of X": same.any(axis=2).all(),
        "no start has a row twice": same.sum(axis=1).max() <= 1,
        "in 100 starts, every row has a turn": same.any(axis=(0, 1)).all(),
    }


exercise = Exercise(
    cluster.init_centroids,
    inputs=inputs,
    observe=many_starts,
    trials=12,
    needs_arrays=True,  # The answer to best_of_restarts works with its result.
    hints=[
        "Pick K row numbers first, and then take those rows of X.",
        "rng.permutation(m) shuffles the numbers 0 to m - 1. Any K of them are all different.",
    ],
    mistakes=[
        Mistake(
            "with replacement",
            "You can pick one example twice, and then two centroids start in the same place.",
            {"replace=False": "replace=True"},
        ),
        Mistake(
            "first K rows",
            "You pick the same K rows every time, so every restart would end in the same place.",
            {"X[chosen]": "X[:K]"},
        ),
        Mistake(
            "not data points",
            "Your centroids are not rows of X; the notes start from K of the examples.",
            {"X[chosen]": "rng.uniform(X.min(axis=0), X.max(axis=0), X[chosen].shape)"},
            recognise=lambda got, X, K: (
                got["shape"] == str(X[:K].shape) and not got["every centroid is a row of X"]
            ),
        ),
    ],
    requirements=[ignoring_rng(np.eye(3), 2)],
)
