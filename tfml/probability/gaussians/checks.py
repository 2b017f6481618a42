"""Checks of means and covariances, and the matching of their labels."""

from typing import Any

import numpy as np
import scipy

from tfml._base.blocks import blocks, shifted_blocks
from tfml._base.checked import long_matrix
from tfml._base.labels import aligned, aligned_covariance, is_frame
from tfml._base.rounding import rounding_of, with_exact_constants
from tfml._base.validation import as_matrix, as_vector, column_names


def column_means(X: np.ndarray) -> np.ndarray:
    """Exact for a constant column, which would otherwise get a variance of rounding errors."""
    mu = sum(np.ones(len(X[rows])) @ X[rows] for rows in blocks(*X.shape)) / len(X)
    if np.isclose(mu, X[0], rtol=1e-6, atol=0).any():  # Counting from the first row keeps digits.
        mu = X[0] + sum(np.ones(len(z)) @ z for _, z in shifted_blocks(X, X[0])) / len(X)
    return np.asarray(mu)


def check_room_for_covariances(copies: int, D: int, advice: str = "Use fewer columns.") -> None:
    """Refuse at once a job that holds this many (D, D) matrices, if they cannot fit in memory."""
    if (needed := 8 * copies * D**2) < 1e8:  # Asking the system would slow down small jobs.
        return
    import psutil

    if needed > (room := psutil.virtual_memory().available):
        raise ValueError(
            f"Full covariances of {D:,} columns need {needed / 1e9:,.1f} GB of memory here, and "
            f"{room / 1e9:,.1f} GB is free. {advice}"
        )


def rows_and_their_mean(X: Any, mu: Any) -> dict[str, Any]:
    """Every block of rows must be centred on the mean of the whole."""
    mu, X = aligned(mu, X, "mu", "X"), with_exact_constants(long_matrix(X, "X"), rounding_of(X))
    check_room_for_covariances(3, X.shape[1])
    return {"X": X, "mu": column_means(X) if mu is None else as_vector(mu, "mu", length=X.shape[1])}


def covariance_width(X: np.ndarray) -> int:
    """Each block makes a (D, D) table, so a wide X is given more rows to pay for it."""
    return min(X.shape[1], max(4096 // X.shape[1], 8))


def square_matrix(Sigma: Any, name: str) -> np.ndarray:
    Sigma = as_matrix(aligned_covariance(Sigma, None, name, name), name)
    if Sigma.shape[0] != Sigma.shape[1] or (Sigma.diagonal() < 0).any():
        raise ValueError(f"{name} must be square, with no negative variance on its diagonal.")
    return Sigma


def as_covariance(Sigma: Any, name: str, size: int) -> np.ndarray:
    """``Sigma`` as a symmetric, positive semi-definite (size, size) array."""
    Sigma = _as_symmetric(Sigma, name, size)
    padded = Sigma + np.diag(1e-8 * size * _deviations(Sigma) ** 2)
    if _cholesky(padded)[1]:
        raise ValueError(
            f"{name} is not positive semi-definite: it gives some direction a negative variance."
        )
    return Sigma


def check_has_density(Sigma: np.ndarray, names: list[str] | None) -> None:
    if Sigma.ndim == 1:
        failed_at, varies = 0, Sigma > 0
    else:
        L, failed_at = _cholesky(Sigma)
        # L[d, d]² is the variance of variable d that the earlier ones leave unexplained.
        varies = L.diagonal() ** 2 > 4 * len(L) * np.finfo(float).eps * Sigma.diagonal()
    if failed_at or not varies.all():
        d = failed_at - 1 if failed_at else int(varies.argmin())
        raise ValueError(
            "Sigma is not positive definite, so there is no density: variable "
            f"{names[d] if names else d!r} is constant, or follows from the earlier ones. Drop it, "
            "or add a little to Sigma's diagonal."
        )


def aligned_gaussian(mu: Any, Sigma: Any, X: Any, mu_name: str, Sigma_name: str) -> tuple[Any, Any]:
    """A pandas mean and covariance in the order of X's columns, or else in the mean's order."""
    if is_frame(X):
        return aligned(mu, X, mu_name, "X"), aligned_covariance(Sigma, X, Sigma_name, "X")
    return mu, aligned_covariance(Sigma, mu, Sigma_name, mu_name)


def density_arguments(X: Any, mu: Any, Sigma: Any) -> dict[str, Any]:
    mu, Sigma = aligned_gaussian(mu, Sigma, X, "mu", "Sigma")
    names, X = column_names(X), long_matrix(X, "X")
    D = X.shape[1]
    mu, diagonal = as_vector(mu, "mu", length=D), np.ndim(Sigma) == 1
    Sigma = as_vector(Sigma, "Sigma", length=D) if diagonal else _as_symmetric(Sigma, "Sigma", D)
    check_has_density(Sigma, names)
    return {"X": X, "mu": mu, "Sigma": Sigma}


def density_width(Sigma: np.ndarray) -> int:
    """Each block factorises a full Sigma again, so a wide one is given more rows to pay for it."""
    D = len(Sigma)
    return max(D if Sigma.ndim == 1 else min(D, 16 if 16 <= D < 500 else 8), 4)


def matching_mean(mu: Any, Sigma: Any) -> dict[str, Any]:
    return {"Sigma": aligned_covariance(Sigma, mu, "Sigma", "mu")}


def mean_sized_covariance(mu: np.ndarray, Sigma: Any) -> dict[str, Any]:
    return {"Sigma": as_covariance(Sigma, "Sigma", len(mu))}


def matching_parts(a: Any, b: Any, A: Any, B: Any, C: Any, y: Any) -> dict[str, Any]:
    of_x, of_y = _first_labelled(a, A), _first_labelled(b, B, y, C)
    A, B = aligned_covariance(A, of_x, "A", "a"), aligned_covariance(B, of_y, "B", "b")
    C = aligned(C, of_y, "C", "b")
    C = aligned(C.T, of_x, "the rows of C", "a").T if is_frame(C) else C
    return {"A": A, "B": B, "C": C, "y": aligned(y, of_y, "y", "b")}


def fitting_parts(
    a: np.ndarray, b: np.ndarray, A: Any, B: Any, C: np.ndarray, y: Any
) -> dict[str, Any]:
    if C.shape != (len(a), len(b)):
        raise ValueError(f"C is Cov[x, y], so its shape is {len(a), len(b)}; got {C.shape}.")
    A = as_vector(A, "A", length=len(a)) if np.ndim(A) == 1 else as_covariance(A, "A", len(a))
    # The formula factorises B, and so finds out for itself if B is not positive semi-definite.
    return {"A": A, "B": _as_symmetric(B, "B", len(b)), "y": as_vector(y, length=len(b))}


def _cholesky(Sigma: np.ndarray) -> tuple[np.ndarray, int]:
    """The factor, and 0 or else the number of the variable at which it fails."""
    try:  # NumPy's first, since SciPy's threads would spin on while the formula runs.
        return np.linalg.cholesky(Sigma), 0
    except np.linalg.LinAlgError:
        return scipy.linalg.lapack.dpotrf(Sigma, lower=True)


def _first_labelled(*arguments: Any) -> Any:
    return next((each for each in arguments if hasattr(each, "axes")), None)


def _deviations(Sigma: np.ndarray) -> np.ndarray:
    """Each variable's scale, so that no tolerance depends on the units."""
    deviations = np.sqrt(np.abs(Sigma.diagonal()))
    return np.where(deviations > 0, deviations, 1.0)


def _as_symmetric(Sigma: Any, name: str, size: int) -> np.ndarray:
    if np.shape(Sigma) != (size, size):
        raise ValueError(f"{name} must have shape {size, size}; got {np.shape(Sigma)}.")
    Sigma = as_matrix(Sigma, name)
    deviations = _deviations(Sigma)
    for rows in blocks(size, size):  # A band of one triangle at a time stays in the cache.
        gaps = Sigma[rows.start :, rows] - Sigma[rows, rows.start :].T
        gaps /= deviations[rows]
        if (np.abs(gaps, out=gaps) > 1e-6 * deviations[rows.start :, None]).any():
            raise ValueError(f"{name} must be symmetric, as every covariance matrix is.")
    return Sigma
