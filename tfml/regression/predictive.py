"""Predictive distributions. New and observed values are jointly Gaussian, so: condition."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.blocks import blocks
from tfml._base.labels import aligned_points, paired_rows
from tfml._base.threads import one_blas_thread
from tfml._base.validation import as_vector, check_number
from tfml.probability.gaussian import Observation, aligned_gaussian, as_covariance
from tfml.regression.basis import as_points
from tfml.regression.kernel_algebra import Kernel
from tfml.regression.limits import check_size


def bayes_predict(
    X: ArrayLike, y: ArrayLike, X_new: ArrayLike, m0: ArrayLike, S0: ArrayLike, noise_var: float
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance, each (P,), of new values y* when w ~ N(m0, S0) and y = Xw + noise.

    It conditions x = y* on y, with a = X* m0, b = X m0, A = X* S0 X*ᵀ + σ²I, B = X S0 Xᵀ + σ²I
    and C = X* S0 Xᵀ. X is (N, D), X_new is (P, D), m0 is (D,) and S0 is (D, D).
    """
    m0, S0 = aligned_gaussian(m0, S0, X, "m0", "S0")
    X, y, X_new = _checked(X, y, X_new)
    m0, S0 = as_vector(m0, "m0", length=X.shape[1]), as_covariance(S0, "S0", X.shape[1])
    mean, variance = gp_predict(lambda A, B: A @ S0 @ B.T, X, y - X @ m0, X_new, noise_var)
    return X_new @ m0 + mean, variance


def gp_predict(
    kernel: Callable[[np.ndarray, np.ndarray], Any],
    X: ArrayLike,
    y: ArrayLike,
    X_new: ArrayLike,
    noise_var: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance, each (P,), of new values y* under a Gaussian process of mean 0.

    It conditions x = y* on y, with A = k(X*, X*) + σ²I, B = k(X, X) + σ²I and C = k(X*, X).
    ``kernel(A, B)`` returns the matrix of k between the rows of A and those of B.
    """
    kernel = kernel._matched_to(X, X_new) if isinstance(kernel, Kernel) else kernel
    X, y, X_new = _checked(X, y, X_new)
    noise_var = check_number("noise_var", noise_var)
    with one_blas_thread():  # A kernel's products are brief. The cores are for SciPy's solves.
        B = kernel(X, X) + noise_var * np.eye(len(X))
    seen, means, variances = Observation(0.0, B, y), [], []
    for rows in blocks(len(X_new), width=256):
        new = X_new[rows]
        with one_blas_thread():
            C = kernel(new, X)
            means.append(seen.mean(0.0, C))
            A = kernel.diagonal(new) if hasattr(kernel, "diagonal") else np.diag(kernel(new, new))
        variances.append(seen.covariance(A + noise_var, C))
    return np.concatenate(means), np.concatenate(variances)


def _checked(X: Any, y: Any, X_new: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    y, X_new = paired_rows(y, X), aligned_points(X_new, X, "X_new", "X")
    X, X_new = as_points(X, "X"), as_points(X_new, "X_new")
    check_size(len(X), "X", "Use a sample of them, or BayesianLinearRegression on basis functions.")
    if X_new.shape[1] != X.shape[1]:
        raise ValueError(f"X_new has {X_new.shape[1]} columns, but X has {X.shape[1]}.")
    return X, as_vector(y, length=len(X)), X_new
