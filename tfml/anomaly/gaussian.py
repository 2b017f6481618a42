"""The detector's Gaussian: fitted a piece at a time, and with a density whatever the features."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from tfml._base.blocks import blocks
from tfml._base.moments import Moments, merged
from tfml._base.tables import has_gaps
from tfml.anomaly.checks import kept_finite, moments_by
from tfml.anomaly.lecture import estimate_gaussian, log_density
from tfml.probability.gaussians.lecture import mvn_logpdf


@dataclass(frozen=True, eq=False)
class Gaussian:
    """The means (n,), and positive variances (n,) or a covariance matrix (n, n)."""

    mu: np.ndarray
    var: np.ndarray

    @property
    def full(self) -> bool:
        return self.var.ndim == 2

    @property
    def variances(self) -> np.ndarray:
        return np.diag(self.var) if self.full else self.var

    @cached_property
    def peak(self) -> float:
        """log p(μ)."""
        return self.log_p(self.mu[None])[0]

    def of(self, features: np.ndarray) -> Self:
        """The Gaussian of these features alone."""
        var = self.var[np.ix_(features, features)] if self.full else self.var[features]
        return type(self)(self.mu[features], var)

    @np.errstate(over="ignore", invalid="ignore")
    def log_p(self, X: np.ndarray) -> np.ndarray:
        """A gap counts as an average value, whose log p is ½ below that of the likeliest one.

        To count it as log p = 0 would make it good news or bad, depending on the feature's unit.
        """
        if not len(self.mu):
            return np.zeros(len(X))
        if has_gaps(X):
            return self.log_p(self.completed(X)[0]) - np.isnan(X).sum(axis=1) / 2
        # log_density would have mvn_logpdf check a full covariance again for every piece of X.
        formula = mvn_logpdf if self.full else log_density
        return kept_finite(formula.unchecked(X, self.mu, self.var))

    @np.errstate(over="ignore", invalid="ignore")
    def left_out(self, X: np.ndarray, m: np.ndarray) -> np.ndarray:
        """``log_p`` of training rows, as far out as the others see them. Feature j had mⱼ values.

        A row pulls the Gaussian towards itself, so it looks more normal than a new one would.
        Without that pull, its squared distance d² becomes m d² / (m − 1 − d²).
        """
        filled, gaps = (self.completed(X)[0], np.isnan(X).sum(axis=1)) if has_gaps(X) else (X, 0)
        if self.full and len(m):
            squares, m = 2 * (self.peak - self.log_p(filled))[:, None], m.mean()
        else:  # Each feature has a Gaussian, and so a distance, of its own.
            squares = (filled - self.mu) ** 2 / self.variances
        squares *= m / np.maximum(m - 1 - squares, 1e-4)  # 0 if the others all agree.
        return self.peak - (np.einsum("ij->i", squares) + gaps) / 2

    def completed(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """X with the likeliest value in each gap, and the sum of those guesses' (co)variances."""
        gaps = np.isnan(X)
        filled = np.where(gaps, self.mu, X)
        if not self.full:
            return filled, gaps.sum(axis=0) * self.var
        sigma, precision = np.sqrt(self.variances), self.precision()
        pull, doubt = self._standardised(filled) @ precision, np.zeros_like(self.var)
        n_gaps = gaps.sum(axis=1)
        for k in np.unique(n_gaps[n_gaps > 0]):  # Rows with k gaps each can be solved together.
            alike = np.flatnonzero(n_gaps == k)
            for some in blocks(len(alike), k * k):
                i, j = alike[some, None], np.nonzero(gaps[alike[some]])[1].reshape(-1, k)
                pairs = j[:, :, None], j[:, None, :]
                given_the_rest = np.linalg.inv(precision[pairs])  # The gaps' covariance.
                filled[i, j] -= sigma[j] * np.einsum("iab,ib->ia", given_the_rest, pull[i, j])
                np.add.at(doubt, pairs, given_the_rest)
        return filled, doubt * np.outer(sigma, sigma)

    def z_scores(self, X: np.ndarray) -> np.ndarray:
        """(xⱼ − μⱼ) / σⱼ, (m, n). For a matrix Σ, μⱼ and σⱼ are those given the other features."""
        z = self._standardised(X)
        if self.full and len(self.mu):
            patterns, pattern_of = np.unique(~np.isnan(X), axis=0, return_inverse=True)
            for i, known in enumerate(patterns):
                cells, precision = np.ix_(pattern_of == i, known), self.of(known).precision()
                z[cells] = z[cells] @ precision / np.sqrt(np.diag(precision))
        return z

    @np.errstate(over="ignore")
    def _standardised(self, X: np.ndarray) -> np.ndarray:
        return ((X - self.mu) / np.sqrt(self.variances)).clip(-1e100, 1e100)

    def precision(self) -> np.ndarray:
        """The inverse of the correlation matrix."""
        sigma = np.sqrt(self.variances)
        return np.linalg.inv(self.var / sigma / sigma[:, None])


class Summary(NamedTuple):
    """The moments of some rows, and how many values each feature has among them."""

    moments: Moments
    known: np.ndarray


def summarise(X: np.ndarray, full: bool, guide: Gaussian | None) -> Summary:
    """``estimate_gaussian`` for some rows, in a form that merges. ``guide`` fills in the gaps."""
    known, doubt = np.full(X.shape[1], len(X)), np.zeros(1)
    if guide and has_gaps(X):
        known, (X, doubt) = known - np.isnan(X).sum(axis=0), guide.completed(X)
    if not X.shape[1]:
        return Summary(Moments(len(X), X[0], X[0], np.empty((0, 0) if full else 0)), known)
    found = moments_by(inspect.unwrap(estimate_gaussian), X, full)
    return Summary(found._replace(squares=found.squares + doubt), known)


def both_summaries(a: Summary, b: Summary) -> Summary:
    return Summary(merged(a.moments, b.moments), a.known + b.known)


def fit_gaussian(X: np.ndarray, full: bool, steps: np.ndarray, names: Sequence[Any]) -> Gaussian:
    """The Gaussian of rows in memory. With gaps it takes EM: fill them in, fit, and go round."""
    if not has_gaps(X):
        return usable_gaussian(summarise(X, full, None), steps, names)
    if (empty := np.isnan(X).all(axis=0)).any():
        raise ValueError(f"Column {names[empty.argmax()]!r} of X has only gaps (NaN). Drop it.")
    with np.errstate(over="ignore", invalid="ignore"):
        origin = np.nanmin(X, axis=0)
        apart = Moments(1, origin, np.nanmean(X - origin, axis=0), np.nanvar(X - origin, axis=0))
    gaussian = usable_gaussian(Summary(apart, np.ones(len(origin))), steps, names)
    if full:
        gaussian = Gaussian(gaussian.mu, np.diag(gaussian.var))
        for _ in range(100):
            before = gaussian.peak
            gaussian = usable_gaussian(summarise(X, full, gaussian), steps, names)
            if abs(gaussian.peak - before) < 1e-3 * len(origin):
                break
    return gaussian


def usable_gaussian(summary: Summary, steps: np.ndarray, names: Sequence[Any]) -> Gaussian:
    """A Gaussian that has a density even if features are constant or repeat each other.

    A count is only known to the nearest of its ``steps``, which adds step² / 12 to its variance.
    """
    moments, m = summary.moments, summary.moments.m
    mu, var = moments.mean, moments.squares / m
    variances = np.diag(var) if var.ndim == 2 else var
    extreme = ~(variances < 1e280) | (np.abs(mu) > 1e140)
    # Too small a spread has a square of zero, but still shows in the mean.
    extreme |= (variances < 1e-280) & ((variances > 0) | (moments.offset != 0))
    if extreme.any():
        raise ValueError(
            f"Column {names[extreme.argmax()]!r} of X is too large or too small to be squared in "
            "floating point. Rescale it to between 1e-130 and 1e130."
        )
    # A constant gets a bell just wider than rounding, so that any other value stands out.
    narrowest = np.maximum((1e-14 * mu) ** 2, 1e-60 * (variances == 0))
    variances = np.maximum(variances + steps**2 / 12, narrowest)
    if var.ndim == 1:
        return Gaussian(mu, variances)
    # Likewise for a feature that follows from others, as it may seem to if gaps leave few rows.
    np.fill_diagonal(var, variances * (1 + 1e-9 + (1 - summary.known / m) * len(mu) / m))
    return Gaussian(mu, var)
