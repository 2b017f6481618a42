"""The Gaussian model of normal examples: its parameters, and its density in log space."""

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.labels import aligned, aligned_covariance
from tfml._base.validation import as_matrix, as_vector


def estimate_gaussian(X: ArrayLike, *, full: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """μⱼ = (1/m) Σᵢ xⱼ⁽ⁱ⁾ and σⱼ² = (1/m) Σᵢ (xⱼ⁽ⁱ⁾ − μⱼ)².

    X is (m, n). Returns ``(mu, var)``, each (n,). With ``full``, ``var`` is the covariance
    matrix Σ = (1/m) Σᵢ (x⁽ⁱ⁾ − μ)(x⁽ⁱ⁾ − μ)ᵀ, of shape (n, n).
    """
    X = as_matrix(X)
    # Measured from the first example, a constant feature has a variance of exactly zero.
    deviations = X - X[0]
    offset = deviations.mean(axis=0)
    deviations -= offset
    squares = deviations.T @ deviations if full else np.einsum("ij,ij->j", deviations, deviations)
    return X[0] + offset, squares / len(X)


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
    z = _standardised(X, mu, variances)
    log_determinant = np.log(variances).sum()
    if full:
        root = _correlation_root(var)
        z = z @ np.linalg.inv(root).T  # Now the features are independent, as in the first formula.
        log_determinant += 2 * np.log(np.diag(root)).sum()
    return -0.5 * (n * np.log(2 * np.pi) + log_determinant + np.einsum("ij,ij->i", z, z))


def left_out_log_density(X: np.ndarray, mu: np.ndarray, var: np.ndarray) -> np.ndarray:
    """log p of the m rows that gave ``mu`` and ``var``, each as far out as the others see it.

    A row pulls the Gaussian towards itself, so it looks more normal than a new one would. Without
    that pull, its squared distance d² becomes m d² / (m − 1 − d²).
    """
    m, peak = len(X), log_density(mu[None], mu, var)[0]
    if var.ndim == 1:
        squares = _standardised(X, mu, var) ** 2
    else:
        squares = 2 * (peak - log_density(X, mu, var))[:, None]
    room = m - 1 - squares
    # A row that alone varies in some direction would be infinitely far, and so might take ε to 0.
    room[room < 1e-6 * m] = m
    return peak - m / 2 * np.einsum("ij->i", squares / room)


def z_scores(X: np.ndarray, mu: np.ndarray, var: np.ndarray) -> np.ndarray:
    """(xⱼ − μⱼ) / σⱼ, (m, n). For a matrix Σ, μⱼ and σⱼ are those given the other features."""
    if var.ndim == 1:
        return _standardised(X, mu, var)
    inverse_root = np.linalg.inv(_correlation_root(var))
    precision = inverse_root.T @ inverse_root
    return _standardised(X, mu, np.diag(var)) @ precision / np.sqrt(np.diag(precision))


def _standardised(X: np.ndarray, mu: np.ndarray, variances: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        z = X - mu
        z /= np.sqrt(variances)
    return z.clip(-1e100, 1e100, out=z)  # Its square must stay finite.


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
