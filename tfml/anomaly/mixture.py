"""p(x) as a mixture of Gaussians, for normal examples that come in groups or lie along curves.

One run of EM depends on its start, so several are averaged. Each sees two thirds of the examples,
and the other third shows how it does on new ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from tfml._base.blocks import blocks
from tfml._base.tables import has_gaps
from tfml.anomaly.gaussian import Gaussian
from tfml.cluster import KMeans
from tfml.cluster.groups import first_distinct_rows
from tfml.cluster.mixture.directions import clumpy_axes
from tfml.cluster.mixture.lecture import gmm_m_step

_FOLDS = 3
_EM_STEPS = 3
_SIZES = (1, 2, 4, 8, 16, 32)  # What "auto" tries, as far as each component gets a few rows.
_ROWS_EACH = 8
_MOST_NUMBERS = 2**20  # In the covariances of one mixture that "auto" tries.
_BORROWED_ROWS = 0.15  # For each feature, from the other components.
_BLUR = 0.3  # The most that is added in every direction, as a share of the typical variance.
_PRIOR_ROWS = 0.005  # So that a value that a component has not shown stays possible there.


class Mixture(NamedTuple):
    """K components, over n standardised numbers and L common values of flags and categories.

    ``log_lifts`` (L, K) says how much likelier each such value is in a component than overall.
    """

    weights: np.ndarray
    means: np.ndarray
    covs: np.ndarray
    log_lifts: np.ndarray

    def log_joint(self, Z: np.ndarray, levels: np.ndarray) -> np.ndarray:
        """log πₖ p(x | k), (m, K). ``levels`` (m, L) is 1 where a row has that value."""
        bells = [Gaussian(*each).log_p(Z) for each in zip(self.means, self.covs, strict=True)]
        return np.transpose(bells) + np.log(self.weights) + levels @ self.log_lifts

    def log_p(self, Z: np.ndarray, levels: np.ndarray) -> np.ndarray:
        return logsumexp(self.log_joint(Z, levels), axis=1)


def average_log_p(mixtures: Sequence[Mixture], Z: np.ndarray, levels: np.ndarray) -> np.ndarray:
    return _log_mean([each.log_p(Z, levels) for each in mixtures])


def z_scores(
    mixtures: Sequence[Mixture], Z: np.ndarray, levels: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """In each row's likeliest component: its z-scores (m, n), and its values' log lifts (m, L)."""
    weights, means, covs, log_lifts = zip(*mixtures, strict=True)
    every = Mixture(np.hstack(weights), np.vstack(means), np.vstack(covs), np.hstack(log_lifts))
    best, z = every.log_joint(Z, levels).argmax(axis=1), np.empty_like(Z)
    for k in np.unique(best):
        z[best == k] = Gaussian(every.means[k], every.covs[k]).z_scores(Z[best == k])
    return z, levels * every.log_lifts.T[best]


def fit_mixtures(
    Z: np.ndarray,
    levels: np.ndarray,
    floor: np.ndarray,
    n_components: int | None,
    full: bool,
    rng: np.random.Generator,
) -> tuple[int, list[Mixture], np.ndarray]:
    """The number of components, the mixtures, and each row's log p in those that did not see it.

    With no ``n_components``, a larger number is taken whenever it suits held-out rows better.
    """
    (m, n), filled = Z.shape, _filled_from_neighbours(Z, levels)

    record = _records(np.column_stack([filled, levels, np.zeros(m)]))

    def one_round(K: int, view: np.ndarray, folds: np.ndarray) -> tuple[list[Mixture], np.ndarray]:
        points = np.column_stack([view, levels, np.zeros(m)])  # K-means needs at least one column.
        mixtures, log_p = [], np.empty(m)
        for fold in np.unique(folds):
            held = folds[record] == fold
            start = _clusters(points[~held], K, rng)
            mixtures.append(_em(filled[~held], levels[~held], floor, start, full))
            log_p[held] = mixtures[-1].log_p(Z[held], levels[held])
        return mixtures, log_p

    most = min(m / _ROWS_EACH, _MOST_NUMBERS / max(n * n if full else n, 1))
    sizes = [n_components] if n_components else [K for K in _SIZES if max(most, 1) >= K]
    trials = [(K, filled) for K in sizes]
    if full and 1 < n < m / _ROWS_EACH:  # K-means cuts long, tilted groups across.
        clumpy = clumpy_axes(filled[:: m // 2000 + 1], n_components or 4, rng)(filled)
        trials += [(K, clumpy) for K in sizes if n_components or 1 < K <= 8]
    folds = rng.permutation(record.max() + 1) % _FOLDS
    (K, view), first = trials[0], one_round(*trials[0], folds)
    for trial in trials[1:]:
        if _is_clear_gain((found := one_round(*trial, folds))[1] - first[1]):
            (K, view), first = trial, found
    # The choice is rough, and leans towards few components, so the next size up gets a say too.
    more = [one_round(size, view, rng.permutation(folds)) for size in (K, min(2 * K, sizes[-1]))]
    mixtures, log_p = zip(first, *more, strict=True)
    return K, [each for some in mixtures for each in some], _log_mean(log_p)


def _records(X: np.ndarray) -> np.ndarray:
    """A number for each row, which its copies share. Held out apart, they would look familiar.

    Equal rows are copies if their values are too rare to have met by chance.
    """
    m = len(X)
    _, first, which = np.unique(X, axis=0, return_index=True, return_inverse=True)
    by_chance = np.full(m, float(m))
    for column in X.T:
        _, value, times = np.unique(column, return_inverse=True, return_counts=True)
        by_chance *= times[value] / m
    original = np.where(by_chance < 1, first[which], np.arange(m))
    return np.unique(original, return_inverse=True)[1]


def _is_clear_gain(gains: np.ndarray) -> bool:
    """Whether the mean gain in log p is two standard errors. A few wild rows get no veto."""
    gains = gains.clip(*np.quantile(gains, [0.03, 0.97]))
    return bool(gains.mean() > 2 * gains.std() / np.sqrt(len(gains)))


def _log_mean(log_p: Sequence[np.ndarray]) -> np.ndarray:
    return logsumexp(log_p, axis=0) - np.log(len(log_p))


def _clusters(points: np.ndarray, K: int, rng: np.random.Generator) -> np.ndarray:
    """K-means' clusters, as responsibilities (m, K). Of few, each must be right: mend them."""
    K = len(first_distinct_rows(points, K))
    model = KMeans(K, n_init=1, refine=K <= 8, tol=1e-2, random_state=rng)
    return np.eye(K)[model.fit(points).labels_]


def _em(
    Z: np.ndarray, levels: np.ndarray, floor: np.ndarray, gamma: np.ndarray, full: bool
) -> Mixture:
    """A few steps of EM, from the responsibilities gamma."""
    mixture = _m_step(Z, levels, floor, gamma, full)
    for _ in range(_EM_STEPS if gamma.shape[1] > 1 else 0):
        mixture = _m_step(Z, levels, floor, softmax(mixture.log_joint(Z, levels), axis=1), full)
    return mixture


def _m_step(
    Z: np.ndarray, levels: np.ndarray, floor: np.ndarray, gamma: np.ndarray, full: bool
) -> Mixture:
    """``gmm_m_step``, with each component kept from fitting its own few rows too closely."""
    (m, n), gamma = Z.shape, gamma[:, gamma.sum(axis=0) > 1e-6]
    rows = gamma.sum(axis=0)
    seen, expected = levels.T @ gamma, np.outer(levels.mean(axis=0), rows)
    log_lifts = np.log((seen + _PRIOR_ROWS) / (expected + _PRIOR_ROWS))
    if not n:
        return Mixture(rows / m, np.empty((len(rows), 0)), np.empty((len(rows), 0)), log_lifts)
    weights, means, covs = gmm_m_step.unchecked(Z, gamma, "full" if full else "diag")
    pooled, own = np.tensordot(weights, covs, 1), rows / (rows + _BORROWED_ROWS * n)
    covs = (own * covs.T + (1 - own) * pooled.T[..., None]).T
    # A geometric mean over the directions, so that a tight relation between features stays tight.
    spreads = np.linalg.eigvalsh(pooled) if full else pooled
    typical = np.exp(np.log(spreads + 1e-3 * spreads.mean() + 1e-9).mean())
    # The more rows a component has for each feature, the less blur it needs.
    blur = floor + _BLUR * typical * (n / (n + rows))[:, None]
    covs = np.ascontiguousarray(covs + (blur[:, None] * np.eye(n) if full else blur))
    return Mixture(weights, means, covs, log_lifts)


def _filled_from_neighbours(Z: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Z, with each gap filled from the most similar row. The mean could lie between two groups."""
    if not has_gaps(Z):
        return Z
    points = np.column_stack([Z, levels])
    known, points, filled = 1.0 - np.isnan(points), np.nan_to_num(points), Z.copy()
    donors, gappy = slice(None, None, len(Z) // 2000 + 1), np.flatnonzero(np.isnan(Z).any(axis=1))
    theirs, they_know = points[donors], known[donors]
    for some in blocks(len(gappy), len(theirs), at_least=256):
        rows = gappy[some]
        ours, we_know = points[rows], known[rows]
        squares = ours**2 @ they_know.T + we_know @ theirs.T**2 - 2 * ours @ theirs.T
        # The mean over the features that both have. With none, it is that of two strangers, 2.
        distances = (squares + 2) / (we_know @ they_know.T + 1)
        for j in range(Z.shape[1]):
            need = we_know[:, j] == 0
            nearest = np.where(they_know[:, j], distances[need], np.inf).argmin(axis=1)
            filled[rows[need], j] = theirs[nearest, j]
    return filled
