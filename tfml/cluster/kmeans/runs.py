"""One run of the lecture's loop: when it stops, and what it leaves."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tfml.cluster.kmeans.lecture import kmeans_steps

Weights = np.ndarray | None  # How much each example counts, or None if they all count alike.


class Limits(NamedTuple):
    """``negligible`` is the sum of the centroids' squared movements at which a run stops."""

    max_iter: int
    negligible: float

    def converged(self, changed: Any, movement: Any, counts: np.ndarray) -> Any:
        """No example changed cluster, or the centroids barely moved and no cluster is empty."""
        return np.logical_not(changed) | ((movement <= self.negligible) & counts.all(axis=-1))


class Clustering(NamedTuple):
    """Where a run ended. ``idx`` goes with X: all the examples, or the worst served of too many.

    ``counts`` holds each cluster's total weight. ``polish`` takes a shortcut's rounding out of
    the end that is kept.
    """

    centroids: np.ndarray
    counts: np.ndarray
    distortion: float
    X: np.ndarray
    idx: np.ndarray
    n_iter: int
    converged: bool
    weights: Weights = None
    polish: Callable[["Clustering"], "Clustering"] | None = None


def better(first: Clustering, second: Clustering) -> Clustering:
    """The end with the lower J. Many runs end alike, and rounding should not choose among them."""
    return second if second.distortion < first.distortion * (1 - 1e-13) else first


def divisors(counts: np.ndarray) -> np.ndarray:
    """The counts, ready to divide the sums. An empty cluster's mean is replaced afterwards."""
    return np.where(counts > 0, counts, 1)[..., None]


def run_lecture(X: np.ndarray, start: np.ndarray, limits: Limits) -> Clustering:
    """Follow ``kmeans_steps`` from one start until it has converged."""
    assignments = (s for s in kmeans_steps.unchecked(X, start, limits.max_iter) if s.step != "move")
    last, n_iter = next(assignments), 0
    for step in assignments:
        changed = (step.idx != last.idx).any()
        movement = np.sum((step.centroids - last.centroids) ** 2)
        last, n_iter, counts = step, n_iter + 1, np.bincount(step.idx, minlength=len(start))
        if converged := bool(limits.converged(changed, movement, counts)):
            break
    return Clustering(last.centroids, counts, last.distortion, X, last.idx, n_iter, converged)
