"""``kmeans_plus_plus``, restated for rough distances and for several starts at once.

The job is a default fit on many rows, such as the pixels of a photograph.
"""

import numpy as np

from tfml._base.blocks import blocks
from tfml.cluster.kmeans._fast.rough_distances import RoughDistances
from tfml.cluster.kmeans.lecture import draw_by_weight


def spread_starts(
    rough: RoughDistances, K: int, count: int, rng: np.random.Generator
) -> np.ndarray:
    """That many k-means++ starts, (count, K, n)."""
    X, runs, n_draws = rough.X, np.arange(count), 2 + int(np.log(K))
    chosen = np.empty((count, K), dtype=np.intp)
    nearest = np.full((count, len(X)), np.inf, dtype=np.float32)
    draws = rng.choice(len(X), (count, 1))
    for k in range(K):
        if k > 0:
            draws = np.array([draw_by_weight.unchecked(each, n_draws, rng) for each in nearest])
        outcomes = _squared_distances(rough, X[draws.ravel()]).reshape(count, -1, len(X))
        np.minimum(outcomes, nearest[:, None], out=outcomes)
        best = np.einsum("rdi->rd", outcomes).argmin(axis=1)
        chosen[:, k], nearest = draws[runs, best], outcomes[runs, best]
    return X[chosen]


def _squared_distances(rough: RoughDistances, points: np.ndarray) -> np.ndarray:
    """‖x − point‖² (len(points), m), in the rough scale and each to within a tenth."""
    squares = rough.weights(points) @ rough.examples.T
    doubtful = np.flatnonzero(squares <= 10 * rough.absolute_error)
    for block in blocks(len(doubtful), points.shape[1]):
        k, i = np.divmod(doubtful[block], len(rough.X))
        exact = ((rough.X[i] - points[k]) ** 2).sum(axis=1)
        floor = 2.0**-126 * (exact > 0)  # Zero means the very same point.
        squares[k, i] = np.maximum(exact * rough.scale**2, floor)
    return squares
