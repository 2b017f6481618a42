"""``kmeans_steps`` with less work. The jobs are a fit on many rows, and a hundred restarts.

There are four savings, and the iterations stay those of the lecture.

- An example is looked at again only when the centroids have travelled far enough to use up its
  margin (the triangle inequality).
- Step 2 is restated as running sums, which are corrected for the examples that changed cluster.
  An example with the weight w counts w times.
- Restarts go side by side, so that one NumPy call serves them all.
- Threads share the examples.
"""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from itertools import pairwise

import numpy as np

from tfml._base.blocks import blocks
from tfml._base.progress import progress_bar
from tfml.cluster.groups import members_of
from tfml.cluster.kmeans._fast.distances import RoughDistances
from tfml.cluster.kmeans.lecture import (
    cluster_sums,
    compute_centroids,
    distortion,
    restart_empty_clusters,
)
from tfml.cluster.kmeans.runs import Clustering, Limits, better, divisors

_PAIRS = 2**20  # Examples times runs that are in progress at once.
_REMEMBERED = 32  # After so many iterations, the margins are brought up to date.
_WORTH_HALVING = 2**24, 2**28, 2**30


def batch_sizes(m: int, n: int, n_starts: int) -> list[int]:
    """How many runs go side by side, batch after batch."""
    together = max(1, min(_PAIRS // m, 8 * _PAIRS // (m * n)))
    return [min(together, n_starts - done) for done in range(0, n_starts, together)]


def best_by_margins(
    rough: RoughDistances,
    batches: Iterable[np.ndarray],
    limits: Limits,
    weights: np.ndarray | None = None,
) -> Clustering:
    """The best end of all the runs. Each batch of starts is (runs, K, n)."""
    with progress_bar(description="k-means") as bar:

        def best_of(starts: np.ndarray) -> Clustering:
            runs = MarginRuns(rough, starts, weights)
            for _ in runs.iterations(limits):
                bar.update()
            return reduce(better, map(runs.end, range(len(starts))))

        return reduce(better, map(best_of, batches))


class MarginRuns:
    """Several runs on one X. Sums are measured from a point amid the data, to keep their digits."""

    def __init__(
        self, rough: RoughDistances, starts: np.ndarray, weights: np.ndarray | None = None
    ) -> None:
        n_runs, self.K, _ = starts.shape
        self.rough, self.X, self.origin = rough, rough.X, rough.origin
        self.centroids, self.weights = starts.astype(float), weights
        self.idx = np.zeros((n_runs, len(self.X)), np.min_scalar_type(self.K))
        self.sums, self.counts = np.zeros(starts.shape), np.zeros((n_runs, self.K))
        self.peaks = np.zeros((2, n_runs, self.K))  # The largest that those two have been.
        self.active, self.n_iter = np.ones(n_runs, bool), np.zeros(n_runs, int)
        # How far each centroid has travelled since each of the last few iterations, (·, runs, K).
        self.travelled = np.zeros((1, n_runs, self.K))
        # Each example's margin, and the place in `travelled` of when and where it was assigned.
        self.margins = np.zeros(self.idx.shape, np.float32)
        self.places = np.arange(n_runs)[:, None].repeat(len(self.X), axis=1) * self.K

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
        X, centroids, idx = self.X, self.centroids[run].copy(), self.idx[run]

        def total_error(rows: slice) -> float:
            if self.weights is None:
                return distortion.unchecked(X[rows], idx[rows], centroids) * len(idx[rows])
            gaps = X[rows] - centroids.take(idx[rows], axis=0)
            return float((self.weights[rows] @ gaps**2).sum())

        counts, n_iter = self.counts[run], int(self.n_iter[run])
        J = sum(self.rough.share(total_error, self._parts(len(X)))) / float(counts.sum())
        converged, polish = not self.active[run], partial(self._polished, run)
        return Clustering(centroids, counts, J, X, idx, n_iter, converged, self.weights, polish)

    def _polished(self, run: int, end: Clustering) -> Clustering:
        """The running sums gather rounding on the way, so the formula has the last word."""

        def mean(rows: np.ndarray) -> np.ndarray:
            members = self.X.take(rows, axis=0).astype(float, copy=False)
            if self.weights is None:
                return compute_centroids.unchecked(members, np.zeros(len(rows), np.uint8), 1)[0]
            weights = self.weights.take(rows)
            return members[0] + weights @ (members - members[0]) / weights.sum()

        centroids, clusters = self.centroids.copy(), members_of(end.idx, self.K)
        used = [k for k, rows in enumerate(clusters) if len(rows)]
        centroids[run, used] = self.rough.share(mean, [clusters[k] for k in used])
        self.active = np.arange(len(centroids)) == run
        self._move_to(centroids)
        self._assign()
        return end._replace(centroids=centroids[run], idx=self.idx[run], counts=self.counts[run])

    def _assign(self) -> np.ndarray:
        """Step 1, with the new sums and counts. Returns whether each run had a change."""
        m = len(self.X)
        unsafe = self.margins <= self._margins_used()
        unsafe[~self.active] = False
        # Picking rows out takes time as well: if most of a run's are due, take them all.
        sample = unsafe[:, :: m // 256 + 1]
        unsafe[sample.sum(axis=1) > 0.85 * sample.shape[1]] = True
        due, changed = np.flatnonzero(unsafe), np.zeros(len(self.active), bool)
        parts = [due[part] for part in self._parts(len(due))]
        for runs, sums, counts in self.rough.share(self._look_again, parts):
            changed[runs] = True
            self.sums += sums
            self.counts += counts
        # When a huge outlier or weight leaves a sum, it takes the other members' digits with it.
        sizes = np.array([np.abs(self.sums).max(axis=2), self.counts])
        np.maximum(self.peaks, sizes, out=self.peaks)
        for run in np.flatnonzero((self.peaks > 1e4 * sizes).any(axis=(0, 2))):
            self.sums[run], self.counts[run] = self._totals(np.arange(m), self.idx[run], self.K)
            self.peaks[:, run] = np.abs(self.sums[run]).max(axis=1), self.counts[run]
        return changed

    def _look_again(self, due: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Assign these (run, row) pairs. Gives the changed runs, and what the totals gain."""
        runs = due // len(self.X)
        rows = due - runs * len(self.X)
        new, margin = self.rough.closest(self.centroids, rows, runs)
        self.margins.ravel()[due] = margin
        self.places.ravel()[due] = (runs * self.K + self.travelled[:-1].size) + new
        old = None
        if self.peaks.any():  # At first, no example is in any sum.
            old = self.idx.take(due)
            moved = np.flatnonzero(new != old)
            due, runs, rows, new = due[moved], runs[moved], rows[moved], new[moved]
            old = runs * self.K + old[moved]
        self.idx.ravel()[due] = new
        sums, counts = self._totals(rows, runs * self.K + new, self.counts.size, old)
        return runs, sums.reshape(self.sums.shape), counts.reshape(self.counts.shape)

    def _totals(
        self, rows: np.ndarray, new: np.ndarray, size: int, old: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """What ``size`` sums and counts gain, when these rows join ``new`` and leave ``old``."""
        weights = None if self.weights is None else self.weights.take(rows)
        sums, counts = np.zeros((size, self.X.shape[1])), np.bincount(new, weights, size)
        for block in blocks(len(rows), self.X.shape[1], at_least=size):
            x = self.X.take(rows[block], axis=0) - self.origin
            if weights is not None:
                x *= weights[block, None]
            sums += cluster_sums.unchecked(x, new[block], size)
            if old is not None:
                sums -= cluster_sums.unchecked(x, old[block], size)
        return sums, counts if old is None else counts - np.bincount(old, weights, size)

    def _parts(self, m: int) -> list[slice]:
        """Cut m rows' work into 1, 2, 4 or 8 parts, each worth the waking of a thread."""
        work = m * (self.K + 8) * (self.X.shape[1] + 40)
        count = 2 ** sum(work > least for least in _WORTH_HALVING)
        return [slice(*ends) for ends in pairwise(m * part // count for part in range(count + 1))]

    def _means(self) -> np.ndarray:
        """Step 2 in the runs that are still going."""
        means = self.origin + self.sums / divisors(self.counts)
        for run in np.flatnonzero(self.active & ~self.counts.all(axis=1)):  # A cluster is empty.
            means[run] = restart_empty_clusters.unchecked(self.X, self.idx[run], means[run])
        return np.where(self.active[:, None, None], means, self.centroids)

    def _move_to(self, centroids: np.ndarray) -> np.ndarray:
        """Returns the sum of the centroids' squared movements in each run."""
        movements = ((centroids - self.centroids) ** 2).sum(axis=2)
        if len(self.travelled) == _REMEMBERED:
            self.margins = self.margins * np.float32(1 - 1e-6) - self._margins_used()
            self.travelled, self.places = self.travelled[-1:], self.places % self.counts.size
        since = self.travelled + np.sqrt(movements) * self.rough.scale
        self.travelled, self.centroids = np.vstack([since, np.zeros_like(since[:1])]), centroids
        return movements.sum(axis=1)

    def _margins_used(self) -> np.ndarray:
        """At worst an example's own centroid backs away while another comes straight at it."""
        used = self.travelled + self.travelled.max(axis=2, keepdims=True)
        return (used * (1 + 1e-6)).astype(np.float32).take(self.places, mode="clip")  # Rounded up.


def worst_approach(movements: np.ndarray) -> np.ndarray:
    """The most that an example's margin can shrink, from the centroids' squared movements (…, K).

    At worst its own centroid backs away while another comes straight at it.
    """
    return np.sqrt(np.sort(movements)[..., -2:]).sum(axis=-1)
