"""K-means on an X that is read a piece at a time."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from operator import add
from typing import NamedTuple

import numpy as np

from tfml._base.chunks import Chunks
from tfml._base.progress import progress_bar
from tfml.cluster.groups import first_distinct_rows
from tfml.cluster.kmeans._fast.distances import RoughDistances, closest
from tfml.cluster.kmeans._fast.margins import worst_approach
from tfml.cluster.kmeans.lecture import cluster_sums, distortion
from tfml.cluster.kmeans.runs import Clustering, Limits

HELD = 2**21  # Numbers held in memory at once, as a sample or as the examples near a border.


def sample_to_start_from(data: Chunks, K: int, size: int, rng: np.random.Generator) -> np.ndarray:
    """Random rows, among them K distinct ones if X has that many."""
    sample = data.sample(size, rng)
    if len(first_distinct_rows(sample, K)) == K:
        return sample
    distinct = partial(first_distinct_rows, K=K)
    return np.vstack([sample, data.reduce(distinct, lambda *two: distinct(np.vstack(two)))])


def sample_size(K: int, n: int) -> int:
    return max(min(100_000, HELD // n), 30 * K)


def labels(data: Chunks, centroids: np.ndarray, dtype: type = np.intp) -> np.ndarray:
    return data.map(partial(closest, centroids=centroids), dtype=dtype)


def mean_error(data: Chunks, centroids: np.ndarray) -> float:
    """J, with each example at its closest centroid."""

    def total(X: np.ndarray) -> np.ndarray:
        return len(X) * np.array([distortion.unchecked(X, closest(X, centroids), centroids), 1])

    error, m = data.reduce(total, add)
    return float(error / m)


def run_in_chunks(
    data: Chunks, origin: np.ndarray, limits: Limits, start: np.ndarray
) -> Clustering:
    """``kmeans_steps`` in few passes over the data. The job is a fit on more than memory holds.

    A pass adds up the examples that lie well inside their clusters, and brings back those near a
    border. Until the centroids have moved far enough to reach the rest, iterations need only these.
    Step 2 is restated as sums measured from ``origin``, a point amid the data, and
    ``restart_empty_clusters`` as a pass for each empty cluster.
    """
    (m, n), steps, n_iter = data.shape, _iterations(data, origin, start), 0
    centroids, sums, counts = next(steps)
    for step in progress_bar(islice(steps, limits.max_iter), description="k-means"):
        # There are no labels to compare. A change shows in the counts or, if two swap, the sums.
        same = (step[2] == counts).all() and np.allclose(step[1], sums, 1e-12, 0)
        movement, n_iter = np.sum((step[0] - centroids) ** 2), n_iter + 1
        centroids, sums, counts = step
        if converged := bool(limits.converged(not same, movement, counts)):
            break
    total, _, X = worst_served(data, centroids, centroids, max(HELD // 32 // n, 64))
    return Clustering(centroids, counts, total / m, X, closest(X, centroids), n_iter, converged)


def _iterations(
    data: Chunks, origin: np.ndarray, centroids: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The centroids, and their clusters' sums and counts, after each assignment."""
    (m, n), K = data.shape, len(centroids)
    most = max(min(HELD // (n + 2), m // 10), 1)
    while True:
        surveyed, both = centroids, partial(_both_surveys, origin, most)
        settled, slack, border = data.reduce(partial(_survey, centroids, origin, most / m), both)
        X = np.concatenate([X for X, _, _ in border])
        terms = _terms(X, origin)
        while worst_approach(((centroids - surveyed) ** 2).sum(axis=1)) <= slack:
            totals = settled + cluster_sums.unchecked(terms, closest(X, centroids), K)
            sums, counts = totals[:, :-1], totals[:, -1]
            yield centroids, sums, counts
            before, centroids = centroids, origin + sums / np.maximum(counts, 1)[:, None]
            empty = np.flatnonzero(counts == 0)
            for done, k in enumerate(empty):
                centroids[k] = worst_served(data, before, centroids.copy(), 1, empty[:done]).X[0]
        del X, terms, border  # They make room for the next pass.


def _terms(X: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """Rows of x − origin and a 1, whose total over a cluster is its sum and its count."""
    rows = np.ones((len(X), X.shape[1] + 1))
    np.subtract(X, origin, out=rows[:, :-1])
    return rows


class _Survey(NamedTuple):
    settled: np.ndarray  # The ``_terms`` of the examples that were not kept, summed by cluster.
    slack: float  # The thinnest margin among those.
    border: list[tuple[np.ndarray, np.ndarray, np.ndarray]]  # The rest: X, idx and margins.


def _survey(centroids: np.ndarray, origin: np.ndarray, share: float, X: np.ndarray) -> _Survey:
    rough, (K, n) = RoughDistances(X, centroids), centroids.shape
    idx, margin = rough.closest(centroids[None], np.arange(len(X)), np.zeros(len(X), np.intp))
    every = _Survey(np.zeros((K, n + 1)), math.inf, [(X, idx, margin / np.float64(rough.scale))])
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
        totals = cluster_sums.unchecked(_terms(X, origin), np.where(kept, K, idx), K + 1)
        settled = settled + totals[:K]
        border.append((X[kept], idx[kept], margin[kept]))
    X, idx, margin = map(np.concatenate, zip(*border, strict=True))
    return _Survey(settled, min(survey.slack, max(cut, 0)), [(X, idx, margin)])


class _Errors(NamedTuple):
    total: float
    errors: np.ndarray
    X: np.ndarray


def worst_served(
    data: Chunks, assigned: np.ndarray, centroids: np.ndarray, most: int, spare: Iterable[int] = ()
) -> _Errors:
    """The clusters of ``assigned``, measured from ``centroids``, or a ``spare`` one if nearer."""

    def work(X: np.ndarray) -> _Errors:
        gaps = X - centroids.take(closest(X, assigned), axis=0)
        errors = np.einsum("ij,ij->i", gaps, gaps)
        for k in spare:
            errors = np.minimum(errors, ((X - centroids[k]) ** 2).sum(axis=1))
        return _largest(most, _Errors(float(errors.sum()), errors, X))

    return data.reduce(work, partial(_largest, most))


def _largest(most: int, *parts: _Errors) -> _Errors:
    """The parts as one, with only the ``most`` largest errors and their rows."""
    errors = np.concatenate([part.errors for part in parts])
    if most == 1:
        rows = errors.argmax(axis=0, keepdims=True)  # The first of a tie, as in memory.
    else:
        rows = errors.argpartition(-min(most, len(errors)))[-most:]
    X = parts[0].X if len(parts) == 1 else np.concatenate([part.X for part in parts])
    return _Errors(sum(part.total for part in parts), errors[rows], X.take(rows, axis=0))
