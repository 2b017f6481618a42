"""The Gaussian model of normal examples: its parameters, and its density in log space."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.blocks import shifted_blocks
from tfml._base.labels import aligned, aligned_covariance
from tfml._base.moments import Moments, moments
from tfml._base.validation import as_matrix, as_vector


def estimate_gaussian(X: ArrayLike, *, full: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """μⱼ = (1/m) Σᵢ xⱼ⁽ⁱ⁾ and σⱼ² = (1/m) Σᵢ (xⱼ⁽ⁱ⁾ − μⱼ)².

    X is (m, n). Returns ``(mu, var)``, each (n,). With ``full``, ``var`` is the covariance
    matrix Σ = (1/m) Σᵢ (x⁽ⁱ⁾ − μ)(x⁽ⁱ⁾ − μ)ᵀ, of shape (n, n).
    """
    summary = moments(as_matrix(X), full=full)
    return summary.mean, summary.squares / summary.m


def log_density(X: ArrayLike, mu: ArrayLike, var: ArrayLike) -> np.ndarray:
    """log p(x) = −½ Σⱼ [log(2π σⱼ²) + (xⱼ − μⱼ)² / σⱼ²], for each row of X (m, n). Returns (m,).

    ``mu`` and ``var`` are (n,). If ``var`` is a covariance matrix Σ (n, n), this is
    −½ [log det(2π Σ) + (x − μ)ᵀ Σ⁻¹ (x − μ)]. The product p(x) itself would underflow.
    """
    mu, var = aligned(mu, X, "mu", "X"), aligned_covariance(var, X, "var", "X")
    X = as_matrix(X)
    n = X.shape[1]
    mu = as_vector(mu, "mu", length=n)
    full = np.shape(var) == (n, n)
    var = as_matrix(var, "var") if full else as_vector(var, "var", length=n)
    variances = np.diag(var) if full else var
    if (variances <= 0).any():
        raise ValueError(
            f"Feature {variances.argmin()} has variance {variances.min():g}, and a Gaussian needs "
            "a positive one. Drop a constant feature, or use GaussianAnomalyDetector."
        )
    return Gaussian(mu, var).log_density(X)


class Gaussian:
    """``mu`` and a positive ``var``, with the work that is the same for every X done once."""

    def __init__(self, mu: np.ndarray, var: np.ndarray) -> None:
        variances = np.diag(var) if var.ndim == 2 else var
        self.mu, self.sigma = mu, np.sqrt(variances)
        self.peak = -0.5 * float(np.log(2 * np.pi * variances).sum())  # log p(μ).
        self.inverse_root = None
        if var.ndim == 2:
            root = _correlation_root(var)
            self.inverse_root = np.linalg.inv(root)
            self.peak -= float(np.log(np.diag(root)).sum())

    def log_density(self, X: np.ndarray) -> np.ndarray:
        """log p of each row of X (m, n). It stays finite, however far out a row is."""
        with np.errstate(over="ignore", invalid="ignore"):
            distances = [squares @ weights for squares, weights in self._squares(X)]
        return self.peak - 0.5 * np.fmin(np.concatenate(distances), 1e200)

    @np.errstate(over="ignore", invalid="ignore")
    def left_out_distance(self, X: np.ndarray, m: int) -> np.ndarray:
        """For some of the m rows that gave this Gaussian, d² as the others' Gaussian measures it.

        A row pulls the Gaussian towards itself, so it looks more normal than a new one would.
        Without that pull, its squared distance d² becomes m d² / (m − 1 − d²).
        """
        distances = []
        for squares, weights in self._squares(X):
            # Each feature has a Gaussian of its own, unless they share a full covariance.
            squares = squares * weights if self.inverse_root is None else squares @ weights[:, None]
            room = m - 1 - squares
            # A row that alone varies in some direction would be infinitely far, and take ε to 0.
            room[room < 1e-6 * m] = m
            distances.append(m * np.einsum("ij->i", squares / room))
        return np.concatenate(distances)

    def z_scores(self, X: np.ndarray) -> np.ndarray:
        """(xⱼ − μⱼ) / σⱼ, (m, n). For a matrix Σ, μⱼ and σⱼ are those given the other features."""
        with np.errstate(over="ignore"):
            z = ((X - self.mu) / self.sigma).clip(-1e100, 1e100)
        if self.inverse_root is None:
            return z
        precision = self.inverse_root.T @ self.inverse_root
        return z @ precision / np.sqrt(np.diag(precision))

    def _squares(self, X: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """X in pieces: the squares of independent deviations, and 1/σ² for each."""
        if self.inverse_root is None:
            weights = self.sigma**-2
            return ((np.square(x, out=x), weights) for _, x in shifted_blocks(X, self.mu))
        whitening, weights = (self.inverse_root / self.sigma).T, np.ones(len(self.mu))
        return ((np.square(x @ whitening), weights) for _, x in shifted_blocks(X, self.mu, 1024))


def usable_gaussian(summary: Moments, names: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
    """``(mu, var)``, with a density even if features are constant or repeat each other."""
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
        return mu, variances
    np.fill_diagonal(var, variances * (1 + 1e-9))  # Likewise for one that follows from others.
    return mu, var


def _correlation_root(covariance: np.ndarray) -> np.ndarray:
    """The Cholesky factor of Σ with its features scaled alike, so that units cannot upset it."""
    sigma = np.sqrt(np.diag(covariance))
    try:
        return np.linalg.cholesky(covariance / sigma / sigma[:, None])
    except np.linalg.LinAlgError:
        raise ValueError(
            "The covariance matrix has no inverse: one feature follows from the others, or there "
            "are too few examples. Drop that feature, or use GaussianAnomalyDetector."
        ) from None
