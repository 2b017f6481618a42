"""K-means on a sparse X, such as word counts, which is never made dense. The centroids are dense.

The lecture's steps are restated for this layout, and give the same clusters.
"""

import numpy as np
from scipy.sparse import csr_array

from tfml._base.blocks import blocks
from tfml.cluster.kmeans.checks import checked_reach
from tfml.cluster.kmeans.runs import Clustering, Limits, divisors
from tfml.similarity.sparse import (
    SparseProduct,
    dense_rows,
    row_numbers,
    squared_lengths,
    stored_in,
)

_MOST_CELLS = 2**27  # A dense X of this many numbers takes 1 GB.


class SparseExamples:
    """The rows of X, with what every iteration needs to know about them."""

    def __init__(self, X: csr_array, weights: np.ndarray | None = None) -> None:
        if X.nnz:
            checked_reach(X.data[:, None], np.zeros(1))
        self.X, self.weights, self.lengths = X, weights, squared_lengths(X)
        self.terms = X.data if weights is None else X.data * weights.repeat(np.diff(X.indptr))

    def closest(self, centroids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Step 1, and each example's squared distance from its centroid."""
        (m, n), product = self.X.shape, SparseProduct(centroids)
        idx, errors = np.empty(m, np.intp), np.empty(m)
        for rows in blocks(m, len(centroids) // 16 + 1):
            X = self.X if rows == slice(0, m) else self.X[rows]
            D = product.squared(X, self.lengths[rows]).T.copy()  # (K, rows)
            errors[rows] = D.min(axis=0)
            rivals = errors[rows] * (1 + 1e-10) >= D
            idx[rows] = rivals.argmax(axis=0)
            # Any side of a tie is right. Where X could be dense too, take the side that it would.
            has_ties = np.count_nonzero(rivals) > X.shape[0]
            if has_ties and m * n <= _MOST_CELLS and (D.round() != D).any():  # Counts tie exactly.
                tied = np.flatnonzero(rivals.sum(axis=0) > 1)
                idx[rows.start + tied] = _settled(X, tied, centroids, rivals[:, tied])
        return idx, errors

    def sums(self, idx: np.ndarray, K: int) -> np.ndarray:
        """``cluster_sums``, over the values that are not zero."""
        n = self.X.shape[1]
        cells = (idx * n).repeat(np.diff(self.X.indptr))
        cells += self.X.indices
        return np.bincount(cells, self.terms, K * n).reshape(K, n).astype(float, copy=False)

    def means(self, idx: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Step 2, with ``restart_empty_clusters``."""
        centroids = self.sums(idx, len(counts)) / divisors(counts)
        if not counts.all():
            errors = np.empty(len(idx))
            for k in np.flatnonzero(counts):
                errors[idx == k] = SparseProduct(centroids[[k]]).squared(self.X[idx == k])[:, 0]
            for k in np.flatnonzero(counts == 0):
                centroids[k] = self.X[[errors.argmax()]].toarray()
                errors = np.minimum(errors, self.closest(centroids[[k]])[1])
        return centroids

    def run(self, start: np.ndarray, limits: Limits) -> Clustering:
        """``kmeans_steps`` from one start, until it has converged."""
        centroids, idx, n_iter, converged = start, self.closest(start)[0], 0, False
        counts = np.bincount(idx, self.weights, len(start))
        while n_iter < limits.max_iter and not converged:
            before, centroids = centroids, self.means(idx, counts)
            previous, (idx, errors) = idx, self.closest(centroids)
            n_iter, counts = n_iter + 1, np.bincount(idx, self.weights, len(start))
            movement = np.sum((centroids - before) ** 2) if limits.negligible else np.inf
            converged = bool(limits.converged((idx != previous).any(), movement, counts))
        J = float(np.average(errors, weights=self.weights))
        return Clustering(centroids, counts, J, self.X, idx, n_iter, converged, self.weights)

    def squared_distances(self, rows: np.ndarray) -> np.ndarray:
        """From these examples to all, (len(rows), m), for k-means++."""
        return SparseProduct(dense_rows(self.X, rows)).squared(self.X, self.lengths).T.copy()

    def variance(self) -> float:
        """The mean of the features' variances."""
        idx = np.zeros(self.X.shape[0], np.intp)
        errors = self.closest(self.means(idx, np.bincount(idx, self.weights)))[1]
        return float(np.average(errors, weights=self.weights)) / self.X.shape[1]


class SparseDeviations:
    """x − μ for each row of X. That would be dense, so only its products with vectors are given."""

    __array_ufunc__ = None  # NumPy then leaves ``vector @ deviations`` to this class.

    def __init__(self, X: csr_array, mu: np.ndarray) -> None:
        self.X, self.mu, self.rows = X, mu, row_numbers(X)

    def __matmul__(self, v: np.ndarray) -> np.ndarray:
        return self.X @ v - self.mu @ v

    def __rmatmul__(self, w: np.ndarray) -> np.ndarray:
        totals = np.bincount(self.X.indices, self.X.data * w[self.rows], len(self.mu))
        return totals - w.sum() * self.mu

    def lengths(self) -> np.ndarray:
        """‖x − μ‖², for each row."""
        return SparseProduct(self.mu[None]).squared(self.X)[:, 0]


def _settled(
    X: csr_array, tied: np.ndarray, centroids: np.ndarray, rivals: np.ndarray
) -> np.ndarray:
    """``find_closest_centroids`` among each tied row's rivals, with the very same rounding.

    The terms of Σⱼ (xⱼ − μⱼ)² are μⱼ² wherever x is zero, so only the others are written anew.
    """
    D = np.full(rivals.shape, np.inf)
    for k, mu in enumerate(centroids):
        mine = np.flatnonzero(rivals[k])
        rows, stored = stored_in(X, tied[mine])
        columns, terms = X.indices[stored], np.empty((0, len(mu)))
        new, old = (X.data[stored] - mu[columns]) ** 2, mu[columns] ** 2
        for part in blocks(len(mine), len(mu) // 2 + 1):
            size, here = part.stop - part.start, slice(*rows.searchsorted([part.start, part.stop]))
            terms = terms[:size] if len(terms) else np.tile(mu**2, (size, 1))
            cells = rows[here] - part.start, columns[here]
            terms[cells] = new[here]
            D[k, mine[part]] = terms.sum(axis=1)
            terms[cells] = old[here]
    return D.argmin(axis=0)
