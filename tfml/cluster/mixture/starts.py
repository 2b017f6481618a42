"""Where EM starts.

A mixture does not care about the units of X, but k-means does: left alone, it splits the column
with the largest numbers, and cuts long clusters across. So it is tried on several views of X, and
the likeliest result is kept.
"""

import math
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any

import numpy as np

from tfml.cluster import KMeans, find_closest_centroids
from tfml.cluster.groups import first_distinct_rows
from tfml.cluster.mixture.directions import clumpy_axes
from tfml.cluster.mixture.floors import Limits, deviations
from tfml.cluster.mixture.lecture import Mixture, em_steps, gmm_m_step
from tfml.similarity.lecture import scale

_TRIAL_ROWS = 2000  # Enough to choose a view by.

View = Callable[[np.ndarray], np.ndarray]


def kmeans_labels(
    X: np.ndarray, K: int, limits: Limits, tilted: bool, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """K-means with its local optima mended, and then any number of plain runs, for variety."""
    if K == 1:
        yield from repeat(np.zeros(len(X), np.intp))
    model, trial = KMeans(K, n_init=1, tol=1e-4, random_state=rng), X
    if len(X) > (size := max(_TRIAL_ROWS, 20 * K)):
        sample = X[rng.choice(len(X), size, replace=False)]
        trial = sample if len(first_distinct_rows(sample, K)) == K else X
    views = _scalings(trial)
    handicaps = [0.0] * len(views)
    if tilted and len(limits.measurements) > 1 and _enough_to_tilt(trial, K):
        views += _projections(trial, K, limits.measurements, rng)
        # A direction that was searched for fits a little better by chance alone.
        handicaps += [2 * K * X.shape[1] / len(trial)] * (len(views) - len(handicaps))
    tries = [model.fit(view(trial)).labels_ for view in views]
    best = _likeliest(trial, tries, K, limits, handicaps)
    scaled = views[best](X)
    yield tries[best] if trial is X else model.fit(scaled).labels_
    while True:
        yield model.set_params(refine=False).fit(scaled).labels_


def closest_labels(X: np.ndarray, means: np.ndarray, limits: Limits) -> np.ndarray:
    """Each example's closest mean, under a scaling that leaves no mean without one."""
    tries = [find_closest_centroids(view(X), view(means)) for view in _scalings(X)]
    unused = [np.setdiff1d(range(len(means)), labels) for labels in tries]
    if all(map(len, unused)):
        raise ValueError(f"No example is closest to row {unused[0][0]} of means_init. Move it.")
    tries = [labels for labels, empty in zip(tries, unused, strict=True) if not len(empty)]
    return tries[_likeliest(X, tries, len(means), limits)]


def from_labels(X: np.ndarray, labels: np.ndarray, K: int, covariance_type: str) -> Mixture:
    """The M step, with each example wholly in one component."""
    return gmm_m_step(X, np.eye(K)[labels], covariance_type)


def _scalings(X: np.ndarray) -> list[View]:
    """A unit for each column: its own; its deviation; and one that stresses clumpy columns.

    A z-score shrinks a column whose clusters lie far apart, until noise in the others outweighs it.
    In such a column, the usual gap between quantiles is small next to the deviation.
    """
    sigma = deviations(X)
    ranks = np.linspace(0, len(X) - 1, math.isqrt(len(X)) + 1).astype(np.intp)
    gaps = np.diff(np.sort(X, axis=0)[ranks], axis=0) / sigma
    distinct = gaps > 1e-9  # Ties come from counts, flags and rounding, and show no clusters.
    usual = np.where(distinct, gaps, 1) ** (1 / distinct.sum(axis=0).clip(1))
    clumpy = sigma * usual.prod(axis=0) ** 2  # A geometric mean.
    return [lambda rows: rows, lambda rows: rows / sigma, lambda rows: rows / clumpy]


def _projections(
    X: np.ndarray, K: int, measured: np.ndarray, rng: np.random.Generator
) -> list[View]:
    """The clumpiest direction, for clusters in a row, and the best few, for any others."""
    axes = clumpy_axes(X[:, measured], K, rng)
    views: list[View] = [
        lambda rows: axes(rows[:, measured])[:, :1],
        lambda rows: axes(rows[:, measured]),
    ]
    views = views[: K - 1]
    return [view for view in views if len(first_distinct_rows(view(X), K)) == K]


def _enough_to_tilt(X: np.ndarray, K: int) -> bool:
    """With too few rows for full covariances, the smallest clusters would look the likeliest."""
    return len(X) >= 3 * K * X.shape[1]


def _likeliest(
    X: np.ndarray, tries: list[np.ndarray], K: int, limits: Limits, handicaps: Any = 0
) -> int:
    """Which of these sets of labels gives the mixture with the highest likelihood."""
    # Whole numbers and flags are only known to the nearest step. A cluster that agrees on one of
    # them earns no credit for being narrower than that.
    finest = np.maximum(limits.steps, limits.rounding) / deviations(X)
    Z, floor = scale(X, X), np.maximum(finest.clip(max=len(X)) ** 2, limits.share)

    def log_likelihood(labels: np.ndarray) -> float:
        start = from_labels(Z, labels, K, "full" if _enough_to_tilt(X, K) else "diag")
        return next(em_steps(Z, *start, floor=floor)).log_likelihood

    # Rounding alone must not overrule the columns' own units.
    return int(np.round(np.subtract([*map(log_likelihood, tries)], handicaps), 9).argmax())
