"""Ask ``find_closest_centroids`` only about the close calls. The job is ``predict`` on many rows.

‖x − μ‖² = ‖μ‖² − 2 x·μ + ‖x‖² restates the distances as one matrix product, which is very fast. It
is also inexact, so it settles only the rows whose winner leads by more than rounding could explain.
"""

import numpy as np

from tfml._base.blocks import blocks
from tfml.cluster.kmeans.checks import LIMIT, checked_reach
from tfml.cluster.kmeans.lecture import find_closest_centroids


def closest(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Exactly what ``find_closest_centroids`` gives, for arrays that have been checked."""
    (K, n), origin = centroids.shape, centroids[0]
    if len(X) * K * (n + 4) <= 2**16:  # The formula takes well under a millisecond.
        return find_closest_centroids(X, centroids) if len(X) else np.empty(0, np.intp)
    with np.errstate(over="ignore", invalid="ignore"):
        far_from_zero = origin @ origin > 100 * np.square(centroids - origin).max() * n
        mu = centroids - origin if far_from_zero else centroids
        weights, lengths = -2 * mu, np.vecdot(mu, mu)[:, None]
    idx, ks = np.empty(len(X), np.intp), np.arange(K, dtype=np.min_scalar_type(K))[:, None]
    for rows in blocks(len(X), max(K // 4, n // 16, 2), at_least=256):
        x = X[rows] - origin if far_from_zero else X[rows]
        size = np.einsum("ij,ij->", x, x) + lengths.max()  # No less than any ‖x‖² + ‖μ‖².
        if not LIMIT**-2 < size < LIMIT**2:
            checked_reach(X[rows], origin, centroids)
        scores = weights @ x.T  # (K, rows). ‖x‖² is left out: it is the same for every centroid.
        scores += lengths
        rounding = (n + 6) * 2.0**-50 * size
        # NumPy finds a minimum far faster than its position.
        rivals = (scores <= scores.min(axis=0) + rounding).view(np.uint8)
        idx[rows] = (rivals * ks).max(axis=0)
        if np.count_nonzero(rivals) > len(x):
            close = rows.start + np.flatnonzero(rivals.sum(axis=0, dtype=ks.dtype) > 1)
            idx[close] = find_closest_centroids.unchecked(X[close], centroids)
    return idx
