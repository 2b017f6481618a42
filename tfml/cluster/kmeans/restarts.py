"""Whole runs of k-means on examples in memory: step by step, or the best of several."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.progress import progress_bar
from tfml._base.validation import Seed, as_matrix, check_integer, generator
from tfml.cluster.kmeans.margins import MarginRuns
from tfml.cluster.kmeans.runs import Clustering, Runs
from tfml.cluster.kmeans.screen import Screen
from tfml.cluster.kmeans.seeding import check_cluster_count, random_starts
from tfml.cluster.kmeans.steps import distortion, examples_and_centroids

_PAIRS = 2**20  # Examples times runs that are in progress at once.


class HalfStep(NamedTuple):
    """The state of k-means just after an ``"assign"`` or a ``"move"``."""

    step: Literal["assign", "move"]
    centroids: np.ndarray
    idx: np.ndarray
    distortion: float


def kmeans_steps(X: ArrayLike, centroids: ArrayLike, max_iter: int = 300) -> Iterator[HalfStep]:
    """Run k-means on X (m, n) from ``centroids`` (K, n), and yield every half-step.

    The last is the assignment that changed nothing, or the one after ``max_iter`` moves.
    """
    X, centroids = examples_and_centroids(X, centroids)
    check_cluster_count(X, len(centroids))
    runs = _runs(Screen(X, centroids), centroids[None])
    for step in runs.half_steps(check_integer("max_iter", max_iter), tol=0.0):
        centroids, idx = runs.centroids[0].copy(), runs.idx[0].astype(np.intp)
        yield HalfStep(step, centroids, idx, distortion(X, idx, centroids))


def best_of_restarts(
    X: ArrayLike, K: int, n_init: int = 100, rng: Seed = None
) -> tuple[np.ndarray, np.ndarray]:
    """The notes' recipe: run k-means from ``n_init`` random starts, and keep the lowest J.

    X is (m, n). Returns ``(centroids, idx)``, of shapes (K, n) and (m,).
    """
    X, random = as_matrix(X), generator(rng)
    K, n_init = check_cluster_count(X, K), check_integer("n_init", n_init)
    best = restarts(Screen(X), lambda count: random_starts(X, K, count, random), n_init)
    return best.centroids, best.idx.astype(np.intp)


def restarts(
    screen: Screen,
    starts: Callable[[int], np.ndarray],
    n_init: int,
    max_iter: int = 300,
    tol: float = 0.0,
) -> Clustering:
    """The best end of ``n_init`` runs. ``starts(count)`` gives that many sets of centroids."""
    together = max(1, min(_PAIRS // len(screen.X), 8 * _PAIRS // screen.X.size))
    batches = (_runs(screen, starts(min(together, n_init - i))) for i in range(0, n_init, together))
    return best_end(batches, max_iter, tol)


def best_end(batches: Iterable[Runs], max_iter: int, tol: float) -> Clustering:
    with progress_bar(description="k-means") as bar:

        def finished(runs: Runs) -> Clustering:
            for _ in runs.half_steps(max_iter, tol):
                bar.update()
            return runs.best()

        return min(map(finished, batches), key=lambda end: end.distortion)


def _runs(screen: Screen, centroids: np.ndarray) -> Runs:
    n_runs, K, n = centroids.shape
    if n_runs * len(screen.X) * (K + n / 2 + 4) < 2**17:  # Margins would cost more than they save.
        return Runs(screen.X, screen.origin, centroids)
    return MarginRuns(screen, centroids)
