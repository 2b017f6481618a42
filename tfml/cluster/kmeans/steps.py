"""The two steps of k-means, and the cost that both of them lower.

X is (m, n), one row for each example. ``centroids`` is (K, n). ``idx`` is (m,), and holds the
notes' c⁽ⁱ⁾, counted from 0.
"""

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.blocks import blocks
from tfml._base.labels import aligned
from tfml._base.validation import as_matrix, as_vector, check_integer
from tfml.cluster.kmeans.screen import Screen, middle


def find_closest_centroids(X: ArrayLike, centroids: ArrayLike) -> np.ndarray:
    """Step 1: c⁽ⁱ⁾ = the k that minimises ‖x⁽ⁱ⁾ − μₖ‖². A tie goes to the lowest k.

    X is (m, n) and ``centroids`` is (K, n). Returns ``idx``, of shape (m,).
    """
    X, centroids = examples_and_centroids(X, centroids)
    rows, runs = np.arange(len(X)), np.zeros(len(X), dtype=np.intp)
    idx, _ = assign(Screen(X, centroids), centroids[None], rows, runs)
    return idx.astype(np.intp)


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


def assign(
    screen: Screen, centroids: np.ndarray, rows: np.ndarray, runs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Step 1 for chosen rows, each in one of several runs: ``centroids`` is (runs, K, n).

    Returns their ``idx``, in the smallest type that fits, and the screen's margins.
    """
    idx, margin = screen.closest(centroids, rows, runs)
    close_calls = np.flatnonzero(margin <= 0)
    for block in blocks(len(close_calls), centroids[0].size):
        i = close_calls[block]
        idx[i] = squared_distance(screen.X[rows[i], None], centroids[runs[i]]).argmin(axis=1)
    return idx, margin


def all_distances(screen: Screen, centroids: np.ndarray, error: float) -> np.ndarray:
    """‖x − μ‖² (K, m) in the screen's scale, each to within that share of itself."""
    distances = screen.weights(centroids) @ screen.examples.T
    too_small = np.flatnonzero(distances < screen.absolute_error / error)
    for block in blocks(len(too_small), centroids.shape[1]):
        k, row = np.divmod(too_small[block], len(screen.X))
        exact = squared_distance(screen.X[row], centroids[k])
        floor = np.finfo(distances.dtype).tiny * (exact > 0)  # Zero means the very same point.
        distances[k, row] = np.maximum(exact * screen.scale**2, floor)
    return distances


def cluster_sums(X: np.ndarray, idx: np.ndarray, K: int) -> np.ndarray:
    """The sum of each cluster's examples, (K, n)."""
    n = X.shape[1]
    if min(n, 16) >= K:  # Few clusters: a product with a table of 0s and 1s is quickest.
        return (idx == np.arange(K)[:, None]).astype(np.float64) @ X
    sums = np.zeros(K * n)
    cells = np.arange(K * n).reshape(K, n)
    for rows in blocks(len(X), n):
        np.add.at(sums, cells.take(idx[rows], axis=0).ravel(), X[rows].ravel())
    return sums.reshape(K, n)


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
