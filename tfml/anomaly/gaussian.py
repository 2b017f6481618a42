"""The detector's Gaussian: fitted a piece at a time, and with a density whatever the features."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tfml._base.moments import Moments
from tfml.anomaly.checks import kept_finite, moments_by
from tfml.anomaly.lecture import estimate_gaussian, log_density
from tfml.probability.gaussians.lecture import mvn_logpdf


@dataclass(frozen=True, eq=False)
class Gaussian:
    """The means (n,), and positive variances (n,) or a covariance matrix (n, n)."""

    mu: np.ndarray
    var: np.ndarray

    @np.errstate(over="ignore", invalid="ignore")
    def log_p(self, X: np.ndarray) -> np.ndarray:
        # log_density would have mvn_logpdf check a full covariance again for every piece of X.
        formula = log_density if self.var.ndim == 1 else mvn_logpdf
        return kept_finite(formula.unchecked(X, self.mu, self.var))

    @cached_property
    def peak(self) -> float:
        """log p(μ)."""
        return self.log_p(self.mu[None])[0]

    def z_scores(self, X: np.ndarray) -> np.ndarray:
        """(xⱼ − μⱼ) / σⱼ, (m, n). For a matrix Σ, μⱼ and σⱼ are those given the other features."""
        sigma = np.sqrt(np.diag(self.var) if self.var.ndim == 2 else self.var)
        with np.errstate(over="ignore"):
            z = ((X - self.mu) / sigma).clip(-1e100, 1e100)
        if self.var.ndim == 1:
            return z
        precision = np.linalg.inv(self.var / sigma / sigma[:, None])
        return z @ precision / np.sqrt(np.diag(precision))


def estimate_piece(X: np.ndarray, full: bool) -> Moments:
    """``estimate_gaussian`` for some of the rows, in a form that merges with that of others."""
    return moments_by(inspect.unwrap(estimate_gaussian), X, full)


def usable_gaussian(summary: Moments, names: Sequence[Any]) -> Gaussian:
    """A Gaussian that has a density even if features are constant or repeat each other."""
    mu, var = summary.mean, summary.squares / summary.m
    variances = np.diag(var) if var.ndim == 2 else var
    extreme = ~(variances < 1e280) | (np.abs(mu) > 1e140)
    # Too small a spread has a square of zero, but still shows in the mean.
    extreme |= (variances < 1e-280) & ((variances > 0) | (summary.offset != 0))
    if extreme.any():
        raise ValueError(
            f"Column {names[extreme.argmax()]!r} of X is too large or too small to be squared in "
            "floating point. Rescale it to between 1e-130 and 1e130."
        )
    # A constant feature gets a bell just wider than rounding, so that any other value stands out.
    variances = np.maximum(variances, np.maximum((1e-14 * mu) ** 2, 1e-60 * (variances == 0)))
    if var.ndim == 1:
        return Gaussian(mu, variances)
    np.fill_diagonal(var, variances * (1 + 1e-9))  # Likewise for one that follows from others.
    return Gaussian(mu, var)
