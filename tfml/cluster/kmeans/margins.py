"""K-means on many examples, most of which need no second look."""

import numpy as np

from tfml._base.blocks import blocks, shifted_blocks
from tfml.cluster.kmeans.runs import Runs, worst_approach
from tfml.cluster.kmeans.screen import Screen
from tfml.cluster.kmeans.steps import assign, cluster_sums


class MarginRuns(Runs):
    """The result is that of doing both steps in full, with two savings.

    An example is looked at again only when the centroids have travelled far enough to use up its
    margin (the triangle inequality), and the sums are corrected only for those that changed sides.
    """

    def __init__(self, screen: Screen, centroids: np.ndarray) -> None:
        super().__init__(screen.X, screen.origin, centroids)
        self.screen = screen
        # An example is safe until its run's `travelled` reaches its `safe_until`.
        self.travelled = np.zeros(len(centroids), dtype=np.float32)
        self.safe_until = np.zeros(self.idx.shape, dtype=np.float32)

    def _assign(self) -> np.ndarray:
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
        if self.counts.any():
            self._transfer(runs[changed], rows[changed], old[changed], new[changed])
        else:
            self._recount(self.active)
        return np.bincount(runs[changed], minlength=len(self.idx)) > 0

    def _move(self) -> np.ndarray:
        movement = super()._move()
        worst = worst_approach(movement) * self.screen.scale
        self.travelled = ((self.travelled + worst) * (1 + 1e-6)).astype(np.float32)  # Rounded up.
        return movement

    def _transfer(
        self, runs: np.ndarray, rows: np.ndarray, old: np.ndarray, new: np.ndarray
    ) -> None:
        """Take examples out of their old sums and into their new."""
        K, n = self.counts.shape[1], self.X.shape[1]
        sums, counts = self.sums.reshape(-1, n), self.counts.ravel()
        old, new = runs * K + old, runs * K + new
        counts += np.bincount(new, minlength=len(counts)) - np.bincount(old, minlength=len(counts))
        before = np.abs(self.sums).max(axis=2)
        for block in blocks(len(rows), n // 4 + 1):
            x = self.X.take(rows[block], axis=0) - self.origin
            sums += cluster_sums(x, new[block], len(sums)) - cluster_sums(x, old[block], len(sums))
        # When a huge outlier leaves a sum, it takes the other members' digits with it.
        cancelled = (before > 1e4 * np.abs(self.sums).max(axis=2)).any(axis=1)
        if cancelled.any():
            self._recount(cancelled)

    def _recount(self, which: np.ndarray) -> None:
        K, runs = self.counts.shape[1], np.flatnonzero(which)
        self.sums[runs] = 0
        self.counts[runs] = [np.bincount(self.idx[run], minlength=K) for run in runs]
        for rows, x in shifted_blocks(self.X, self.origin):
            self.sums[runs] += [cluster_sums(x, self.idx[run, rows], K) for run in runs]
