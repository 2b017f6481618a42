"""The multivariate Gaussian's formulas: estimates, density, sampling and conditioning."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack, solve_triangular

from tfml._base.blocks import shifted_blocks
from tfml._base.labels import aligned, aligned_covariance, is_frame
from tfml._base.moments import moments
from tfml._base.threads import one_blas_thread
from tfml._base.validation import Seed, as_matrix, as_vector, check_integer, column_names, generator

# Shares of each variance that are added, in turn, until a singular covariance has a factor.
JITTERS = (0.0, 1e-13, 1e-11, 1e-9, 1e-7)
# Below this many rows, work on a matrix is over before a second thread would pay for itself.
SMALL = 600


def covariance(X: ArrayLike) -> np.ndarray:
    """Σ = X̃ᵀX̃ / N, where X̃ is X less its column means. X is (N, D) and Σ is (D, D)."""
    return mean_and_covariance(X)[1]


def mean_and_covariance(X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    found = moments(as_matrix(X, keep_float32=True), full=True)
    return found.mean, found.squares / found.m


def mvn_logpdf(X: ArrayLike, mu: ArrayLike, Sigma: ArrayLike) -> np.ndarray:
    """log p(x) = -½ [(x - μ)ᵀ Σ⁻¹ (x - μ) + log |Σ| + D log 2π] for each row x of X.

    X is (N, D), mu is (D,), Sigma is (D, D) and the result is (N,).
    """
    mu, Sigma = aligned_gaussian(mu, Sigma, X, "mu", "Sigma")
    names, X = column_names(X), as_matrix(X, keep_float32=True)
    mu = as_vector(mu, "mu", length=X.shape[1])
    return log_densities(X, mu, _as_symmetric(Sigma, "Sigma", len(mu)), names)


def log_densities(
    X: np.ndarray, mu: np.ndarray, Sigma: np.ndarray, names: list[str] | None
) -> np.ndarray:
    """``mvn_logpdf``, for arrays that need no checking."""
    with one_blas_thread(when=50 < len(mu) < SMALL):
        L, failed_at = lapack.dpotrf(Sigma, lower=True)
        whiten = lapack.dtrtri(L, lower=True)[0]
    # L[d, d]² is the variance of variable d that the earlier ones leave unexplained.
    unexplained = L.diagonal() ** 2 > 4 * len(mu) * np.finfo(float).eps * Sigma.diagonal()
    if failed_at or not unexplained.all():
        d = failed_at - 1 if failed_at else int(unexplained.argmin())
        raise ValueError(
            "Sigma is not positive definite, so there is no density: variable "
            f"{names[d] if names else d!r} is constant, or follows from the earlier ones. Drop it, "
            "or add a little to Sigma's diagonal."
        )
    squared_distance = np.empty(len(X))
    with one_blas_thread(when=len(X) > 50_000 and len(mu) < 50):  # Many brief products.
        for rows, centered in shifted_blocks(X, mu, at_least=256):
            z = whiten @ centered.T  # z = L⁻¹ (x - μ) is standard normal.
            np.einsum("dn,dn->n", z, z, out=squared_distance[rows])
    return _log_density(squared_distance, L)


def _log_density(squared_distance: Any, L: np.ndarray) -> Any:
    log_determinant = 2 * np.log(L.diagonal()).sum()
    return -0.5 * (squared_distance + (log_determinant + len(L) * np.log(2 * np.pi)))


def mvn_sample(mu: ArrayLike, Sigma: ArrayLike, n: int, random_state: Seed = None) -> np.ndarray:
    """n rows x = μ + Lz, where LLᵀ = Σ and z is standard normal. Σ may be singular."""
    mu, Sigma = as_vector(mu, "mu"), aligned_covariance(Sigma, mu, "Sigma", "mu")
    return draws(mu, as_covariance(Sigma, "Sigma", len(mu)), n, random_state)


def draws(mu: np.ndarray | float, Sigma: np.ndarray, n: int, random_state: Seed) -> np.ndarray:
    """``mvn_sample``, for a Σ that needs no checking."""
    z = generator(random_state).standard_normal((check_integer("n", n), len(Sigma)))
    x = z @ covariance_root(Sigma).T
    x += mu
    return x


def condition_gaussian(
    a: ArrayLike, b: ArrayLike, A: ArrayLike, B: ArrayLike, C: ArrayLike, y: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and covariance of x | y ~ N(a + C B⁻¹ (y - b), A - C B⁻¹ Cᵀ).

    x has mean a (P,) and covariance A (P, P); y has mean b (Q,) and covariance B (Q, Q); and
    C (P, Q) is Cov[x, y]. If A is only the (P,) variances, so is the second result.
    """
    of_x, of_y = _first_labelled(a, A), _first_labelled(b, B, y, C)
    A, B = aligned_covariance(A, of_x, "A", "a"), aligned_covariance(B, of_y, "B", "b")
    C = aligned(C, of_y, "C", "b")
    C = aligned(C.T, of_x, "the rows of C", "a").T if is_frame(C) else C
    y = aligned(y, of_y, "y", "b")
    a, b, C = as_vector(a, "a"), as_vector(b, "b"), as_matrix(C, "C")
    if C.shape != (len(a), len(b)):
        raise ValueError(f"C is Cov[x, y], so its shape is {len(a), len(b)}; got {C.shape}.")
    A = as_vector(A, "A", length=len(a)) if np.ndim(A) == 1 else as_covariance(A, "A", len(a))
    seen = Observation(b, as_covariance(B, "B", len(b)), as_vector(y, length=len(b)))
    return seen.mean(a, C), seen.covariance(A, C)


def aligned_gaussian(mu: Any, Sigma: Any, X: Any, mu_name: str, Sigma_name: str) -> tuple[Any, Any]:
    """A pandas mean and covariance in the order of X's columns, or else in the mean's order."""
    if is_frame(X):
        return aligned(mu, X, mu_name, "X"), aligned_covariance(Sigma, X, Sigma_name, "X")
    return mu, aligned_covariance(Sigma, mu, Sigma_name, mu_name)


def _first_labelled(*arguments: Any) -> Any:
    return next((each for each in arguments if hasattr(each, "axes")), None)


class Observation:
    """A value y of N(b, B), with B factorised once for all that is then conditioned on it.

    Only the lower triangle of B is read.
    """

    def __init__(self, b: np.ndarray | float, B: np.ndarray, y: np.ndarray) -> None:
        with one_blas_thread(when=50 < len(B) < SMALL):
            self.L = _jittered_cholesky(B)
        self.surprise = y - b
        self.weights = self.solve(self.surprise)

    def solve(self, right_side: np.ndarray) -> np.ndarray:
        """B⁻¹ times ``right_side``."""
        return lapack.dpotrs(self.L, right_side, lower=True)[0]

    def inverse(self) -> np.ndarray:
        """The lower triangle of B⁻¹."""
        with one_blas_thread(when=len(self.L) < SMALL):
            return lapack.dpotri(self.L, lower=True)[0]

    def mean(self, a: np.ndarray | float, C: np.ndarray) -> np.ndarray:
        """a + C B⁻¹ (y - b)"""
        return a + C @ self.weights

    def covariance(self, A: np.ndarray, C: np.ndarray) -> np.ndarray:
        """A - C B⁻¹ Cᵀ, or only its diagonal if A is only a diagonal."""
        with one_blas_thread(when=len(self.L) < SMALL):
            V = solve_triangular(self.L, C.T, lower=True, check_finite=False)
        # Rounding can take a variance of zero just below it.
        if A.ndim == 1:
            return np.maximum(A - np.einsum("qp,qp->p", V, V), 0)
        remaining = A - V.T @ V
        np.fill_diagonal(remaining, np.maximum(np.diag(remaining), 0))
        return remaining

    def log_density(self) -> float:
        """log N(y; b, B)"""
        return float(_log_density(self.surprise @ self.weights, self.L))


def _jittered_cholesky(B: np.ndarray) -> np.ndarray:
    variances = np.diag(B)
    scale = np.where(variances > 0, variances, variances.max() or 1.0)
    for jitter in JITTERS:
        padded = np.array(B, order="F")
        np.fill_diagonal(padded, variances + jitter * scale)
        L, failed = lapack.dpotrf(padded, lower=True, overwrite_a=True)
        # A pivot that is all rounding error is as bad as a negative one.
        if not failed and (L.diagonal() ** 2 > 1e-14 * scale).all():
            return L
    raise ValueError("The covariance of the observed values is not positive semi-definite.")


def covariance_root(Sigma: np.ndarray) -> np.ndarray:
    """A matrix L with LLᵀ = Σ. Unlike Cholesky's factor, it exists when Σ is singular."""
    with one_blas_thread(when=25 < len(Sigma) < SMALL):
        values, vectors = np.linalg.eigh(_correlations(Sigma))
        # The symmetric root does not depend on the signs that LAPACK gives the eigenvectors.
        root = (vectors * np.sqrt(values.clip(min=0))) @ vectors.T
    return np.sqrt(Sigma.diagonal())[:, None] * root


def _correlations(Sigma: np.ndarray) -> np.ndarray:
    deviations = np.sqrt(np.abs(Sigma.diagonal()))
    scale = np.where(deviations > 0, deviations, 1.0)
    return Sigma / np.outer(scale, scale)


def as_covariance(Sigma: ArrayLike, name: str, size: int) -> np.ndarray:
    """``Sigma`` as a symmetric, positive semi-definite (size, size) array."""
    Sigma = _as_symmetric(Sigma, name, size)
    _, failed = lapack.dpotrf(_correlations(Sigma) + 1e-8 * size * np.eye(size))
    if failed:
        raise ValueError(
            f"{name} is not positive semi-definite: it gives some direction a negative variance."
        )
    return Sigma


def _as_symmetric(Sigma: ArrayLike, name: str, size: int) -> np.ndarray:
    if np.shape(Sigma) != (size, size):
        raise ValueError(f"{name} must have shape {size, size}; got {np.shape(Sigma)}.")
    Sigma = as_matrix(Sigma, name)
    correlations = _correlations(Sigma)
    if np.abs(correlations - correlations.T).max() > 1e-6:
        raise ValueError(f"{name} must be symmetric, as every covariance matrix is.")
    return Sigma
