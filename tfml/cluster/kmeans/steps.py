"""The two steps of k-means, and the cost that both of them lower.

X is (m, n), one row for each example. ``centroids`` is (K, n). ``idx`` is (m,), and holds the
notes' c⁽ⁱ⁾, counted from 0.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.blocks import blocks
from tfml._base.labels import aligned
from tfml._base.moments import middle
from tfml._base.validation import as_matrix, as_vector, check_integer
from tfml.cluster.kmeans.screen import Screen, quick_looks


def find_closest_centroids(X: ArrayLike, centroids: ArrayLike) -> np.ndarray:
    """Step 1: c⁽ⁱ⁾ = the k that minimises ‖x⁽ⁱ⁾ − μₖ‖². A tie goes to the lowest k.

    X is (m, n) and ``centroids`` is (K, n). Returns ``idx``, of shape (m,).
    """
    return closest(*examples_and_centroids(X, centroids)).astype(np.intp)


def compute_centroids(X: ArrayLike, idx: ArrayLike, K: int) -> np.ndarray:
    """Step 2: μₖ = the mean of the examples with c⁽ⁱ⁾ = k. Returns the centroids, (K, n).

    An empty cluster has no mean. Its centroid goes to the example that is worst served.
    """
    X, K = as_matrix(X), check_integer("K", K)
    idx = _cluster_numbers(idx, len(X), K)
    origin = middle(X)  # Sums of small numbers lose fewer digits.
    counts = np.bincount(idx, minlength=K)
    centroids = origin + cluster_means(cluster_sums(X - origin, idx, K), counts)
    return repair_empty_clusters(X, idx, centroids, counts)


def distortion(X: ArrayLike, idx: ArrayLike, centroids: ArrayLike) -> float:
    """The cost J = (1/m) Σᵢ ‖x⁽ⁱ⁾ − μ_c⁽ⁱ⁾‖²."""
    X, centroids = examples_and_centroids(X, centroids)
    idx = _cluster_numbers(idx, len(X), len(centroids))
    return float(squared_errors(X, idx, centroids).mean())


def squared_distance(x: np.ndarray, mu: np.ndarray) -> np.ndarray:
    """‖x − μ‖², along the last axis."""
    difference = x - mu
    return np.einsum("...j,...j->...", difference, difference)


def closest(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Step 1 for checked arrays, in the smallest type that fits. (runs, K, n) gives (runs, m)."""
    K, n = centroids.shape[-2:]
    of_runs, ks = centroids.reshape(-1, K, n), np.arange(K, dtype=np.min_scalar_type(K))[:, None]
    idx = np.empty((len(of_runs), len(X)), ks.dtype)
    for rows, _, scores, error in quick_looks(X, centroids.reshape(-1, n)):
        scores = scores.reshape(len(of_runs), K, -1)
        # NumPy finds a minimum far faster than its position.
        rivals = (scores <= scores.min(axis=1, keepdims=True) + error).view(np.uint8)
        idx[:, rows] = (rivals * ks).max(axis=1)
        if np.count_nonzero(rivals) > rivals.size // K:
            runs, close = np.nonzero(rivals.sum(axis=1, dtype=ks.dtype) > 1)
            idx[runs, rows.start + close] = by_the_formula(X[rows], of_runs, close, runs)
    return idx.reshape(*centroids.shape[:-2], len(X))


def assign(
    screen: Screen, centroids: np.ndarray, rows: np.ndarray, runs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Step 1 for chosen rows, each in one of several runs. Returns ``idx`` and the margins."""
    idx, margin = screen.closest(centroids, rows, runs)
    if len(close := np.flatnonzero(margin <= 0)):
        idx[close] = by_the_formula(screen.X, centroids, rows[close], runs[close])
    return idx, margin


def by_the_formula(
    X: np.ndarray, centroids: np.ndarray, rows: np.ndarray, runs: np.ndarray
) -> np.ndarray:
    """For each i, the closest of ``centroids[runs[i]]`` to ``X[rows[i]]``."""
    return np.concatenate(
        [
            squared_distance(X[rows[i], None], centroids[runs[i]]).argmin(axis=1)
            for i in blocks(len(rows), centroids[0].size)
        ]
    )


def distances_to(centroids: np.ndarray, X: np.ndarray) -> np.ndarray:
    """‖x − μ‖ (m, K), to nine digits or more."""
    distances = np.empty((len(centroids), len(X)))
    for rows, x, squares, _ in quick_looks(X, centroids):
        lengths = np.einsum("ij,ij->i", x, x)
        squares += lengths
        # Where the distance is far less than ‖x‖, the product has cancelled its digits away.
        for k, i in pairs_below(squares, (X.shape[1] + 6) * 1e-6 * lengths, X.shape[1]):
            squares[k, i] = squared_distance(X[rows][i], centroids[k])
        np.sqrt(squares, out=distances[:, rows])
    return distances.T


def pairs_below(
    squares: np.ndarray, limits: np.ndarray, n: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The places in ``squares`` (K, m) that are under ``limits`` (m,), a few at a time."""
    found = np.flatnonzero(squares <= limits)
    return (np.divmod(found[block], len(limits)) for block in blocks(len(found), n))


def cluster_sums(X: np.ndarray, idx: np.ndarray, K: int) -> np.ndarray:
    """The sum of each cluster's examples, (K, n). An ``idx`` of (runs, m) gives (runs, K, n)."""
    m, n = X.shape
    sums = np.zeros((*idx.shape[:-1], K, n))
    if idx.ndim > 1 or min(4 * n, 32) >= K:  # A product with a table of 0s and 1s is quickest.
        ks, flat = np.arange(K, dtype=idx.dtype)[:, None], sums.reshape(-1, n)
        for rows in blocks(m, len(flat), at_least=256):
            flat += (idx[..., None, rows] == ks).reshape(len(flat), -1).astype(float) @ X[rows]
    else:
        cells = np.arange(K * n).reshape(K, n)
        for rows in blocks(m, n):
            np.add.at(sums.ravel(), cells.take(idx[rows], axis=0).ravel(), X[rows].ravel())
    return sums


def cluster_means(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Step 2 proper: each sum over its count. An empty cluster gets zeros, until its repair."""
    return sums / np.maximum(counts, 1)[..., None]


def repair_empty_clusters(
    X: np.ndarray, idx: np.ndarray, centroids: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """Move each unused centroid, in place, to the example that is farthest from its own."""
    if not counts.all():
        errors = squared_errors(X, idx, centroids)
        for k in np.flatnonzero(counts == 0):
            centroids[k] = X[errors.argmax()]
            errors = np.minimum(errors, squared_distance(X, centroids[k]))
    return centroids


def squared_errors(X: np.ndarray, idx: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """‖x⁽ⁱ⁾ − μ_c⁽ⁱ⁾‖² for each example, (m,)."""
    return np.concatenate(
        [squared_distance(X[rows], centroids.take(idx[rows], axis=0)) for rows in blocks(*X.shape)]
    )


def examples_and_centroids(X: ArrayLike, centroids: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    centroids = aligned(centroids, X, "centroids", "X")
    X, centroids = as_matrix(X), as_matrix(centroids, "centroids")
    if X.shape[1] != centroids.shape[1]:
        raise ValueError(
            f"X has {X.shape[1]} features and the centroids have {centroids.shape[1]}: "
            "their shapes must be (m, n) and (K, n)."
        )
    return X, centroids


def _cluster_numbers(idx: ArrayLike, m: int, K: int) -> np.ndarray:
    values = as_vector(idx, "idx", length=m)
    wrong = (values < 0) | (values >= K) | (values != np.floor(values))
    if wrong.any():
        raise ValueError(
            f"idx must hold whole numbers from 0 to {K - 1}, but row {wrong.argmax()} has "
            f"{values[wrong.argmax()]:g}."
        )
    return values.astype(np.intp)
