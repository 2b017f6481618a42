"""Where EM starts.

A mixture does not care about the units of X, but k-means does: left alone, it splits the column
with the largest numbers. So it is tried under three scalings, and the likeliest result is kept.
"""

import math
from collections.abc import Iterator
from itertools import repeat

import numpy as np

from tfml.cluster import KMeans, find_closest_centroids
from tfml.cluster.groups import first_distinct_rows
from tfml.cluster.mixture.floors import deviations, finest_steps
from tfml.cluster.mixture.lecture import Mixture, em_steps, gmm_m_step
from tfml.similarity.lecture import scale

_TRIAL_ROWS = 2000  # Enough to choose a scaling by.


def kmeans_labels(X: np.ndarray, K: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """K-means with its local optima mended, and then any number of plain runs, for variety."""
    if K == 1:
        yield from repeat(np.zeros(len(X), np.intp))
    model, trial = KMeans(K, n_init=1, tol=1e-4, random_state=rng), X
    if len(X) > (size := max(_TRIAL_ROWS, 20 * K)):
        sample = X[rng.choice(len(X), size, replace=False)]
        trial = sample if len(first_distinct_rows(sample, K)) == K else X
    scalings = _scalings(trial)
    tries = [model.fit(trial / units).labels_ for units in scalings]
    best = _likeliest(trial, tries, K)
    scaled = X / scalings[best]
    yield tries[best] if trial is X else model.fit(scaled).labels_
    while True:
        yield model.set_params(refine=False).fit(scaled).labels_


def closest_labels(X: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Each example's closest mean, under a scaling that leaves no mean without one."""
    tries = [find_closest_centroids(X / units, means / units) for units in _scalings(X)]
    unused = [np.setdiff1d(range(len(means)), labels) for labels in tries]
    if all(map(len, unused)):
        raise ValueError(f"No example is closest to row {unused[0][0]} of means_init. Move it.")
    tries = [labels for labels, empty in zip(tries, unused, strict=True) if not len(empty)]
    return tries[_likeliest(X, tries, len(means))]


def from_labels(X: np.ndarray, labels: np.ndarray, K: int, covariance_type: str) -> Mixture:
    """The M step, with each example wholly in one component."""
    return gmm_m_step(X, np.eye(K)[labels], covariance_type)


def _scalings(X: np.ndarray) -> list[np.ndarray]:
    """A unit for each column: its own; its deviation; and one that stresses clumpy columns.

    A z-score shrinks a column whose clusters lie far apart, until noise in the others outweighs it.
    In such a column, the usual gap between quantiles is small next to the deviation.
    """
    sigma = deviations(X)
    ranks = np.linspace(0, len(X) - 1, math.isqrt(len(X)) + 1).astype(np.intp)
    gaps = np.diff(np.sort(X, axis=0)[ranks], axis=0) / sigma
    distinct = gaps > 1e-9  # Ties come from counts, flags and rounding, and show no clusters.
    usual = np.where(distinct, gaps, 1) ** (1 / distinct.sum(axis=0).clip(1))
    return [np.ones_like(sigma), sigma, sigma * usual.prod(axis=0) ** 2]  # A geometric mean.


def _likeliest(X: np.ndarray, tries: list[np.ndarray], K: int) -> int:
    """Which of these sets of labels gives the mixture with the highest likelihood."""
    (m, n), Z = X.shape, scale(X, X)
    # Whole numbers and flags are only known to the nearest step. A cluster that agrees on one of
    # them earns no credit for being narrower than that.
    floor = finest_steps(Z.T)[0].clip(1e-3, m) ** 2

    def log_likelihood(labels: np.ndarray) -> float:
        # With too few rows for full covariances, the smallest clusters would win.
        start = from_labels(Z, labels, K, "diag" if m < 3 * K * n else "full")
        return next(em_steps(Z, *start, floor=floor)).log_likelihood

    # Rounding alone must not overrule the columns' own units.
    return int(np.round([*map(log_likelihood, tries)], 9).argmax())
