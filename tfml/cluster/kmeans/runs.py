"""The k-means loop: assign, move, repeat. Restarts go through it side by side."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.blocks import blocks
from tfml._base.progress import progress_bar
from tfml._base.validation import Seed, as_matrix, check_integer, generator
from tfml.cluster.kmeans.screen import Screen
from tfml.cluster.kmeans.seeding import check_cluster_count, random_starts
from tfml.cluster.kmeans.steps import (
    assign,
    cluster_means,
    cluster_sums,
    distortion,
    examples_and_centroids,
    repair_empty_clusters,
    squared_distance,
    squared_errors,
)

_PAIRS = 2**20  # Examples times runs that are in progress at once.


class HalfStep(NamedTuple):
    """The state of k-means just after an ``"assign"`` or a ``"move"``."""

    step: Literal["assign", "move"]
    centroids: np.ndarray
    idx: np.ndarray
    distortion: float


class Clustering(NamedTuple):
    """Where one run ended."""

    centroids: np.ndarray
    idx: np.ndarray
    distortion: float
    n_iter: int
    converged: bool


def kmeans_steps(X: ArrayLike, centroids: ArrayLike, max_iter: int = 300) -> Iterator[HalfStep]:
    """Run k-means on X (m, n) from ``centroids`` (K, n), and yield every half-step.

    The last is the assignment that changed nothing, or the one after ``max_iter`` moves.
    """
    X, centroids = examples_and_centroids(X, centroids)
    check_cluster_count(X, len(centroids))
    runs = Runs(Screen(X, centroids), centroids[None])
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
    ends = restarts(Screen(X), lambda count: random_starts(X, K, count, random), n_init)
    best = min(ends, key=lambda end: end.distortion)
    return best.centroids, best.idx


def restarts(
    screen: Screen,
    starts: Callable[[int], np.ndarray],
    n_init: int,
    max_iter: int = 300,
    tol: float = 0.0,
) -> Iterator[Clustering]:
    """The end of each of ``n_init`` runs. ``starts(count)`` gives that many sets of centroids."""
    together = max(1, min(_PAIRS // len(screen.X), 8 * _PAIRS // screen.X.size))
    with progress_bar(description="k-means") as bar:
        for done in range(0, n_init, together):
            runs = Runs(screen, starts(min(together, n_init - done)))
            bar.set_postfix_str(f"start {done + 1} of {n_init}", refresh=False)
            for _ in runs.half_steps(max_iter, tol):
                bar.update()
            yield from runs.ends()


class Runs:
    """Several runs of k-means on one X, from ``centroids`` of shape (runs, K, n).

    The result is that of doing both steps in full, with two savings. An example is looked at
    again only when the centroids have travelled far enough to use up its margin (the triangle
    inequality), and the clusters' sums are corrected only for the examples that changed sides.
    """

    def __init__(self, screen: Screen, centroids: np.ndarray) -> None:
        n_runs, K, _ = centroids.shape
        self.X, self.screen, self.centroids = screen.X, screen, centroids
        self.idx = np.zeros((n_runs, len(self.X)), dtype=np.min_scalar_type(K))
        self.sums = np.zeros(centroids.shape)  # Measured from the screen's origin.
        self.counts = np.zeros((n_runs, K), dtype=np.intp)
        # An example is safe until its run's `travelled` reaches its `safe_until`.
        self.travelled = np.zeros(n_runs, dtype=np.float32)
        self.safe_until = np.zeros(self.idx.shape, dtype=np.float32)
        self.active = np.ones(n_runs, dtype=bool)
        self.n_iter = np.zeros(n_runs, dtype=np.intp)

    def half_steps(self, max_iter: int, tol: float) -> Iterator[Literal["assign", "move"]]:
        """Advance every run until no example changes cluster, or its centroids barely move."""
        negligible = tol * self.X.var(axis=0).mean() if tol else 0.0
        self._assign()
        self._recount(np.arange(len(self.idx)))
        yield "assign"
        for _ in range(max_iter):
            movement = self._move()
            yield "move"
            changed = self._transfer(*self._assign())
            yield "assign"
            self.n_iter += self.active
            self.active &= changed & ((movement > negligible) | ~self.counts.all(axis=1))
            if not self.active.any():
                return

    def ends(self) -> Iterator[Clustering]:
        for run, (centroids, idx) in enumerate(zip(self.centroids, self.idx, strict=True)):
            cost = float(squared_errors(self.X, idx, centroids).mean())
            n_iter, converged = int(self.n_iter[run]), not self.active[run]
            yield Clustering(centroids.copy(), idx.astype(np.intp), cost, n_iter, converged)

    def _assign(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Step 1. Returns the run, row, old cluster and new cluster of all that changed."""
        m = len(self.X)
        limit = np.where(self.active, self.travelled, -np.inf)
        unsafe = self.safe_until <= limit[:, None]
        # Picking rows out takes time as well: if most of a run's are due, take them all.
        unsafe[unsafe[:, :: m // 256 + 1].mean(axis=1) > 0.75] = True
        due = np.flatnonzero(unsafe)
        runs = due // m
        rows = due - runs * m
        new, margin = assign(self.screen, self.centroids, rows, runs)
        self.safe_until.ravel()[due] = margin + self.travelled.take(runs)
        old = self.idx.take(due)
        changed = np.flatnonzero(new != old)
        self.idx.ravel()[due[changed]] = new[changed]
        return runs[changed], rows[changed], old[changed], new[changed]

    def _transfer(
        self, runs: np.ndarray, rows: np.ndarray, old: np.ndarray, new: np.ndarray
    ) -> np.ndarray:
        """Take examples out of their old sums and into their new. Says which runs had any."""
        (n_runs, K), n = self.counts.shape, self.X.shape[1]
        sums, counts = self.sums.reshape(-1, n), self.counts.ravel()
        old, new = runs * K + old, runs * K + new
        counts += np.bincount(new, minlength=len(counts)) - np.bincount(old, minlength=len(counts))
        before = np.abs(self.sums).max(axis=2)
        for block in blocks(len(rows), n // 4 + 1):
            x = self.X.take(rows[block], axis=0) - self.screen.origin
            sums += cluster_sums(x, new[block], len(sums)) - cluster_sums(x, old[block], len(sums))
        # When a huge outlier leaves a sum, it takes the other members' digits with it.
        cancelled = (before > 1e4 * np.abs(self.sums).max(axis=2)).any(axis=1)
        if cancelled.any():
            self._recount(np.flatnonzero(cancelled))
        return np.bincount(runs, minlength=n_runs) > 0

    def _recount(self, runs: np.ndarray) -> None:
        K, centred = self.counts.shape[1], self.X - self.screen.origin
        for run in runs:
            self.sums[run] = cluster_sums(centred, self.idx[run], K)
            self.counts[run] = np.bincount(self.idx[run], minlength=K)

    def _move(self) -> np.ndarray:
        """Step 2. Returns the sum of the centroids' squared movements in each run."""
        moved = self.screen.origin + cluster_means(self.sums, self.counts)
        for run in np.flatnonzero(self.active & ~self.counts.all(axis=1)):
            repair_empty_clusters(self.X, self.idx[run], moved[run], self.counts[run])
        moved[~self.active] = self.centroids[~self.active]
        movement = squared_distance(moved, self.centroids)
        self.centroids = moved
        # At worst an example's own centroid backs away while another comes straight at it.
        worst = np.sqrt(np.sort(movement, axis=1)[:, -2:]).sum(axis=1) * self.screen.scale
        self.travelled = ((self.travelled + worst) * (1 + 1e-6)).astype(np.float32)  # Rounded up.
        return movement.sum(axis=1)
