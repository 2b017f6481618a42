"""K-means on more examples than memory holds: the same iterations, in few passes over the data.

A pass adds up the examples that lie well inside their clusters, and brings back those near a
border. Until the centroids have moved far enough to reach the rest, iterations need only these.
"""

import math
from collections.abc import Iterable
from functools import partial
from operator import add
from typing import NamedTuple

import numpy as np

from tfml._base.chunks import Chunks
from tfml._base.moments import merged, moments
from tfml.cluster.kmeans.runs import Clustering, Runs, terms, worst_approach
from tfml.cluster.kmeans.screen import Screen
from tfml.cluster.kmeans.seeding import distinct_rows
from tfml.cluster.kmeans.steps import (
    assign,
    closest,
    cluster_sums,
    squared_distance,
    squared_errors,
)

_HELD = 2**21  # Numbers held in memory at once, as a sample or as the examples near a border.


def sample_to_start_from(data: Chunks, K: int, size: int, rng: np.random.Generator) -> np.ndarray:
    """Random rows, among them K distinct ones if X has that many."""
    sample = data.sample(size, rng)
    if len(distinct_rows(sample, K)) == K:
        return sample
    rare = data.reduce(partial(distinct_rows, K=K), lambda *two: distinct_rows(np.vstack(two), K))
    return np.vstack([sample, rare])


def sample_size(K: int, n: int) -> int:
    return max(min(100_000, _HELD // n), 30 * K)


def labels(data: Chunks, centroids: np.ndarray, dtype: type = np.intp) -> np.ndarray:
    return data.map(partial(closest, centroids=centroids), dtype=dtype)


def mean_error(data: Chunks, centroids: np.ndarray) -> float:
    """J, with each example at its closest centroid."""

    def total(X: np.ndarray) -> np.ndarray:
        return np.array([squared_errors(X, closest(X, centroids), centroids).sum(), len(X)])

    error, m = data.reduce(total, add)
    return float(error / m)


class ChunkedRun(Runs):
    """One run, from ``centroids`` (K, n). Its ``X`` holds only the examples near a border."""

    def __init__(self, data: Chunks, origin: np.ndarray, centroids: np.ndarray) -> None:
        super().__init__(centroids[:0], origin, centroids[None])
        self.data, self.surveyed, self.slack = data, centroids, -math.inf

    def best(self) -> Clustering:
        (m, n), centroids = self.data.shape, self.centroids[0]
        total, _, X = self._worst_served(centroids, most=max(_HELD // 32 // n, 64))
        ending = int(self.n_iter[0]), not self.active[0]
        return Clustering(centroids, self.counts[0], total / m, X, closest(X, centroids), *ending)

    def _assign(self) -> np.ndarray:
        centroids, before = self.centroids[0], (self.sums, self.counts)
        if worst_approach(squared_distance(centroids, self.surveyed)) > self.slack:
            self._survey(centroids)
        idx = closest(self.X, centroids)
        totals = self.settled + cluster_sums(self._terms, idx, len(centroids))
        self.sums, self.counts = totals[None, :, :-1], totals[None, :, -1]
        # There are no labels to compare. A change shows in the counts or, if two swap, the sums.
        same = (self.counts == before[1]).all() and np.allclose(self.sums, before[0], 1e-12, 0)
        return np.array([not same])

    def _survey(self, centroids: np.ndarray) -> None:
        m, n = self.data.shape
        most = max(min(_HELD // (n + 2), m // 10), 1)
        self.X = self._terms = centroids[:0]  # Free the last pass's rows.
        found = self.data.reduce(
            partial(_survey, centroids, self.origin, most / m),
            partial(_both_surveys, self.origin, most),
        )
        self.settled, self.slack, self.surveyed = found.settled, found.slack, centroids
        self.X = np.concatenate([X for X, _, _ in found.border])
        self._terms = terms(self.X, self.origin)

    def _repair(self, run: int, moved: np.ndarray) -> None:
        empty = np.flatnonzero(self.counts[0] == 0)
        for done, k in enumerate(empty):
            moved[k] = self._worst_served(moved.copy(), most=1, spare=empty[:done]).X[0]

    def _worst_served(
        self, centroids: np.ndarray, most: int, spare: Iterable[int] = ()
    ) -> "_Errors":
        """Of the present clusters, measured from ``centroids``, or a ``spare`` one if nearer."""
        present = self.centroids[0]

        def work(X: np.ndarray) -> _Errors:
            errors = squared_errors(X, closest(X, present), centroids)
            for k in spare:
                errors = np.minimum(errors, squared_distance(X, centroids[k]))
            return _largest(most, _Errors(float(errors.sum()), errors, X))

        return self.data.reduce(work, partial(_largest, most))

    def _mean_variance(self) -> float:
        return float(self.data.reduce(moments, merged).squares.mean() / self.data.shape[0])


class _Survey(NamedTuple):
    settled: np.ndarray  # The ``terms`` of the examples that were not kept, summed by cluster.
    slack: float  # The thinnest margin among those.
    border: list[tuple[np.ndarray, np.ndarray, np.ndarray]]  # The rest: X, idx and margins.


def _survey(centroids: np.ndarray, origin: np.ndarray, share: float, X: np.ndarray) -> _Survey:
    screen, (K, n) = Screen(X, centroids), centroids.shape
    idx, margin = assign(screen, centroids[None], np.arange(len(X)), np.zeros(len(X), np.intp))
    every = _Survey(np.zeros((K, n + 1)), math.inf, [(X, idx, margin / np.float64(screen.scale))])
    return _thinned(every, origin, int(1.5 * share * len(X)) + 32)  # Some pieces have more.


def _both_surveys(origin: np.ndarray, most: int, a: _Survey, b: _Survey) -> _Survey:
    both = _Survey(a.settled + b.settled, min(a.slack, b.slack), a.border + b.border)
    crowded = sum(len(idx) for _, idx, _ in both.border) > 1.5 * most
    return _thinned(both, origin, most) if crowded else both


def _thinned(survey: _Survey, origin: np.ndarray, most: int) -> _Survey:
    """Settle all but the ``most`` examples that have the thinnest margins."""
    margins = np.concatenate([margin for _, _, margin in survey.border])
    cut = np.partition(margins, most)[most] if len(margins) > most else math.inf
    settled, border, K = survey.settled, [], len(survey.settled)
    for X, idx, margin in survey.border:
        kept = margin < cut
        # Those that are kept go to a spare cluster, which is left out.
        settled = settled + cluster_sums(terms(X, origin), np.where(kept, K, idx), K + 1)[:K]
        border.append((X[kept], idx[kept], margin[kept]))
    X, idx, margin = map(np.concatenate, zip(*border, strict=True))
    return _Survey(settled, min(survey.slack, max(cut, 0)), [(X, idx, margin)])


class _Errors(NamedTuple):
    total: float
    errors: np.ndarray
    X: np.ndarray


def _largest(most: int, *parts: _Errors) -> _Errors:
    """The parts as one, with only the ``most`` largest errors and their rows."""
    errors = np.concatenate([part.errors for part in parts])
    if most == 1:
        rows = errors.argmax(axis=0, keepdims=True)  # The first of a tie, as in memory.
    else:
        rows = errors.argpartition(-min(most, len(errors)))[-most:]
    X = parts[0].X if len(parts) == 1 else np.concatenate([part.X for part in parts])
    return _Errors(sum(part.total for part in parts), errors[rows], X.take(rows, axis=0))
