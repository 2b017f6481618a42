"""``kmeans_steps`` with less work. The jobs are a photograph's pixels, and a hundred restarts.

There are four savings, and the iterations stay those of the lecture.

- Repeated examples, such as the pixels of one colour, are measured once and counted many times.
- An example is looked at again only when the centroids have travelled far enough to use up its
  margin (the triangle inequality).
- Step 2 is restated as running sums, which are corrected for the examples that changed cluster.
- Restarts go side by side, so that one NumPy call serves them all.
"""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from tfml._base.blocks import blocks, shifted_blocks
from tfml._base.progress import progress_bar
from tfml.cluster.kmeans._fast.distances import RoughDistances
from tfml.cluster.kmeans.lecture import cluster_sums, distortion, restart_empty_clusters
from tfml.cluster.kmeans.runs import Clustering, Limits, better

_PAIRS = 2**20  # Examples times runs that are in progress at once.


def batch_sizes(m: int, n: int, n_starts: int) -> list[int]:
    """How many runs go side by side, batch after batch."""
    together = max(1, min(_PAIRS // m, 8 * _PAIRS // (m * n)))
    return [min(together, n_starts - done) for done in range(0, n_starts, together)]


def best_by_margins(
    rough: RoughDistances, batches: Iterable[np.ndarray], limits: Limits
) -> Clustering:
    """The best end of all the runs. Each batch of starts is (runs, K, n)."""
    with progress_bar(description="k-means") as bar:

        def best_of(starts: np.ndarray) -> Clustering:
            runs = MarginRuns(rough, starts)
            for _ in runs.iterations(limits):
                bar.update()
            return reduce(better, map(runs.end, range(len(starts))))

        return reduce(better, map(best_of, batches))


class MarginRuns:
    """Several runs on one X. Sums are measured from a point amid the data, to keep their digits."""

    def __init__(self, rough: RoughDistances, starts: np.ndarray) -> None:
        n_runs, self.K, _ = starts.shape
        self.examples, self.origin, self.centroids = rough.X, rough.origin, starts
        self.copy_of: np.ndarray | None
        self.rough, self.copy_of = rough.merged or (rough, None)
        self.X = self.rough.X  # Each of these rows stands for so many `copies` among the examples.
        self.copies = None if self.copy_of is None else np.bincount(self.copy_of).astype(float)
        self.idx = np.zeros((n_runs, len(self.X)), np.min_scalar_type(self.K))
        self.sums, self.counts = np.zeros(starts.shape), np.zeros((n_runs, self.K))
        self.active, self.n_iter = np.ones(n_runs, bool), np.zeros(n_runs, int)
        # An example is safe until its run's `travelled` reaches its `safe_until`.
        self.travelled = np.zeros(n_runs, np.float32)
        self.safe_until = np.zeros(self.idx.shape, np.float32)

    def iterations(self, limits: Limits) -> Iterator[None]:
        self._assign()
        for _ in range(limits.max_iter):
            movement = self._move_to(self._means())
            changed = self._assign()
            self.n_iter += self.active
            self.active &= ~limits.converged(changed, movement, self.counts)
            yield
            if not self.active.any():
                return

    def end(self, run: int) -> Clustering:
        centroids, idx = self.centroids[run].copy(), self.idx[run]
        idx = idx if self.copy_of is None else idx.take(self.copy_of)
        n_iter, converged = int(self.n_iter[run]), not self.active[run]
        J = distortion.unchecked(self.examples, idx, centroids)
        return Clustering(centroids, self.counts[run], J, self.examples, idx, n_iter, converged)

    def _assign(self) -> np.ndarray:
        """Step 1, with the new sums and counts. Returns whether each run had a change."""
        m = len(self.X)
        unsafe = self.safe_until <= np.where(self.active, self.travelled, -np.inf)[:, None]
        # Picking rows out takes time as well: if most of a run's are due, take them all.
        unsafe[unsafe[:, :: m // 256 + 1].mean(axis=1) > 0.75] = True
        due = np.flatnonzero(unsafe)
        runs = due // m
        rows = due - runs * m
        new, margin = self.rough.closest(self.centroids, rows, runs)
        self.safe_until.ravel()[due] = margin + self.travelled.take(runs)
        old = self.idx.take(due)
        moved = np.flatnonzero(new != old)
        self.idx.ravel()[due[moved]] = new[moved]
        if self.counts.any():
            self._transfer(runs[moved], rows[moved], old[moved], new[moved])
        else:
            self._recount(self.active)
        return np.bincount(runs[moved], minlength=len(self.active)) > 0

    def _means(self) -> np.ndarray:
        """Step 2 in the runs that are still going."""
        means = self.origin + self.sums / np.maximum(self.counts, 1)[..., None]
        for run in np.flatnonzero(self.active & ~self.counts.all(axis=1)):  # A cluster is empty.
            means[run] = restart_empty_clusters.unchecked(self.X, self.idx[run], means[run])
        return np.where(self.active[:, None, None], means, self.centroids)

    def _move_to(self, centroids: np.ndarray) -> np.ndarray:
        """Returns the sum of the centroids' squared movements in each run."""
        movements = ((centroids - self.centroids) ** 2).sum(axis=2)
        travelled = self.travelled + worst_approach(movements) * self.rough.scale
        self.travelled = (travelled * (1 + 1e-6)).astype(np.float32)  # Rounded up.
        self.centroids = centroids
        return movements.sum(axis=1)

    def _transfer(
        self, runs: np.ndarray, rows: np.ndarray, old: np.ndarray, new: np.ndarray
    ) -> None:
        """Take examples out of their old sums and into their new."""
        sums, counts = self.sums.reshape(-1, self.X.shape[1]), self.counts.ravel()
        old, new = runs * self.K + old, runs * self.K + new
        copies = None if self.copies is None else self.copies[rows]
        counts += np.bincount(new, copies, len(counts)) - np.bincount(old, copies, len(counts))
        before = np.abs(self.sums).max(axis=2)
        for block in blocks(len(rows), self.X.shape[1] // 4 + 1):
            x = self._with_copies(self.X.take(rows[block], axis=0) - self.origin, rows[block])
            sums += cluster_sums.unchecked(x, new[block], len(sums))
            sums -= cluster_sums.unchecked(x, old[block], len(sums))
        # When a huge outlier leaves a sum, it takes the other members' digits with it.
        cancelled = (before > 1e4 * np.abs(self.sums).max(axis=2)).any(axis=1)
        if cancelled.any():
            self._recount(cancelled)

    def _recount(self, which: np.ndarray) -> None:
        self.sums[which] = 0
        self.counts[which] = [np.bincount(idx, self.copies, self.K) for idx in self.idx[which]]
        for rows, x in shifted_blocks(self.X, self.origin, at_least=self.K):
            x = self._with_copies(x, rows)
            for run in np.flatnonzero(which):
                self.sums[run] += cluster_sums.unchecked(x, self.idx[run, rows], self.K)

    def _with_copies(self, x: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        return x if self.copies is None else x * self.copies[rows, None]


def worst_approach(movements: np.ndarray) -> np.ndarray:
    """The most that an example's margin can shrink, from the centroids' squared movements (…, K).

    At worst its own centroid backs away while another comes straight at it.
    """
    return np.sqrt(np.sort(movements)[..., -2:]).sum(axis=-1)
