"""The k-means loop: assign, move, repeat. Restarts go through it side by side."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from tfml._base.moments import moments
from tfml.cluster.kmeans.steps import (
    closest,
    cluster_means,
    cluster_sums,
    repair_empty_clusters,
    squared_distance,
    squared_errors,
)


class Clustering(NamedTuple):
    """Where a run ended. ``idx`` goes with X: all the examples, or the worst served of too many."""

    centroids: np.ndarray
    counts: np.ndarray
    distortion: float
    X: np.ndarray
    idx: np.ndarray
    n_iter: int
    converged: bool


class Runs:
    """Several runs of k-means on one X, from ``centroids`` of shape (runs, K, n).

    Sums are measured from ``origin``, a point amid the data: small numbers lose fewer digits.
    The subclasses reach the same ``sums`` and ``counts`` with less work, or less memory.
    """

    def __init__(self, X: np.ndarray, origin: np.ndarray, centroids: np.ndarray) -> None:
        n_runs, K, _ = centroids.shape
        self.X, self.origin, self.centroids = X, origin, centroids
        self.idx = np.zeros((n_runs, len(X)), dtype=np.min_scalar_type(K))
        self.sums, self.counts = np.zeros(centroids.shape), np.zeros((n_runs, K))
        self.active = np.ones(n_runs, dtype=bool)
        self.n_iter = np.zeros(n_runs, dtype=np.intp)

    def half_steps(self, max_iter: int, tol: float) -> Iterator[Literal["assign", "move"]]:
        """Advance every run until no example changes cluster, or its centroids barely move."""
        negligible = tol * self._mean_variance() if tol else 0.0
        self._assign()
        yield "assign"
        for _ in range(max_iter):
            movement = self._move().sum(axis=1)
            yield "move"
            changed = self._assign()
            yield "assign"
            self.n_iter += self.active
            self.active &= changed & ((movement > negligible) | ~self.counts.all(axis=1))
            if not self.active.any():
                return

    def best(self) -> Clustering:
        """The end with the lowest J; of equals, the first."""
        costs = [self._distortion(run) for run in range(len(self.idx))]
        run = int(np.argmin(costs))
        ending = int(self.n_iter[run]), not self.active[run]
        centroids, idx = self.centroids[run].copy(), self.idx[run]
        return Clustering(centroids, self.counts[run], costs[run], self.X, idx, *ending)

    def _assign(self) -> np.ndarray:
        """Step 1, and the new clusters' sums and counts. Says in which runs anything changed."""
        runs, changed = np.flatnonzero(self.active), self.active.copy()
        idx = closest(self.X, self.centroids[runs])
        changed[runs] = (idx != self.idx[runs]).any(axis=1)
        self.idx[runs] = idx
        totals = cluster_sums(self._terms, idx, self.counts.shape[1])
        self.sums[runs], self.counts[runs] = totals[..., :-1], totals[..., -1]
        return changed

    def _move(self) -> np.ndarray:
        """Step 2. Returns each centroid's squared movement, (runs, K)."""
        moved = self.origin + cluster_means(self.sums, self.counts)
        if not self.counts.all():
            for run in np.flatnonzero(self.active & ~self.counts.all(axis=1)):
                self._repair(int(run), moved[run])
        moved = np.where(self.active[:, None, None], moved, self.centroids)
        before, self.centroids = self.centroids, moved
        return squared_distance(moved, before)

    @cached_property
    def _terms(self) -> np.ndarray:
        return terms(self.X, self.origin)

    def _repair(self, run: int, moved: np.ndarray) -> None:
        repair_empty_clusters(self.X, self.idx[run], moved, self.counts[run])

    def _distortion(self, run: int) -> float:
        return float(squared_errors(self.X, self.idx[run], self.centroids[run]).sum() / len(self.X))

    def _mean_variance(self) -> float:
        return float(moments(self.X).squares.mean() / len(self.X))


def terms(X: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """Rows of x − origin and a 1, whose total over a cluster is its sum and its count."""
    rows = np.ones((len(X), X.shape[1] + 1))
    np.subtract(X, origin, out=rows[:, :-1])
    return rows


def worst_approach(movement: np.ndarray) -> np.ndarray:
    """The most that an example's margin can shrink, from the centroids' squared movements (…, K).

    At worst its own centroid backs away while another comes straight at it.
    """
    return np.sqrt(np.sort(movement)[..., -2:]).sum(axis=-1)
