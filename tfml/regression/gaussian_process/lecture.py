"""The slides' three kernels, a Gaussian process's predictions, and its marginal likelihood.

Points are the rows of an array. One variable may also be given as a plain list of its values.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import cho_solve, lapack, solve_triangular
from scipy.spatial.distance import cdist

from tfml._base.checked import Array, Rows, checked, matrix, number, vector
from tfml.probability.gaussians.lecture import cholesky_factor, condition_gaussian
from tfml.regression.checks import NEW_POINTS, new_points, observed_points, points
from tfml.regression.gaussian_process.checks import (
    centres,
    from_the_middle,
    kernel_for_new_points,
    kernel_for_points,
    lengths,
    periods,
    two_sets,
)


@checked(
    lengths,
    two_sets,
    sigma_f=number(),
    then=from_the_middle,
    in_blocks=Rows("A", width=lambda B: len(B)),
)
def se_kernel(A: Array, B: Array, ell: Any = 1.0, sigma_f: float = 1.0) -> Array:
    """k(x, x') = σ_f² exp(-‖x - x'‖² / (2ℓ²)): smooth functions that vary over a distance ℓ.

    Parameters
    ----------
    A, B : arrays of shapes (N, D) and (P, D)
        Two sets of points.
    ell : float or array of shape (D,)
        The length ℓ, or one for each column. A Series is matched to a frame's columns by name.
    sigma_f : float
        The typical height of the functions.

    Returns
    -------
    K : array of shape (N, P)
        k between each row of A and each row of B.

    Examples
    --------
    One length away, the covariance has fallen to e^(-½) = 0.61.

    >>> se_kernel([0], [0, 2], ell=2).round(2)
    array([[1.  , 0.61]])
    """
    squared_distances = cdist(A / ell, B / ell, "sqeuclidean")  # (N, P), in units of ell.
    return sigma_f**2 * np.exp(-0.5 * squared_distances)


@checked(lengths, periods, two_sets, sigma_f=number(), in_blocks="A")
def periodic_kernel(
    A: Array, B: Array, ell: Any = 1.0, period: Any = 1.0, sigma_f: float = 1.0
) -> Array:
    """k(x, x') = σ_f² exp(-2 Σ_d sin²(π (x_d - x'_d) / p) / ℓ²): functions that repeat.

    Each column has its own sine. The sine of ‖x - x'‖ would give no valid covariance.

    Parameters
    ----------
    A, B : arrays of shapes (N, D) and (P, D)
        Two sets of points.
    ell, period : floats or arrays of shape (D,)
        The length ℓ and the period p, or one of each for each column.
    sigma_f : float
        The typical height of the functions.

    Returns
    -------
    K : array of shape (N, P)
        k between each row of A and each row of B.

    Examples
    --------
    Half a period away the covariance is at its lowest, and after a whole one it is 1 again.

    >>> periodic_kernel([0], [2, 4], ell=2, period=4).round(2)
    array([[0.61, 1.  ]])
    """
    gaps = A[:, None] - B  # (N, P, D)
    sines = np.sin(np.pi * gaps / period)
    return sigma_f**2 * np.exp(-2 * np.sum(sines**2 / ell**2, axis=2))


@checked(centres, two_sets, sigma_f=number())
def linear_kernel(A: Array, B: Array, c: Any = 0.0, sigma_f: float = 1.0) -> Array:
    """k(x, x') = σ_f² (x - c) · (x' - c): straight lines that are 0 at c.

    Parameters
    ----------
    A, B : arrays of shapes (N, D) and (P, D)
        Two sets of points.
    c : float or array of shape (D,)
        The point through which every line passes.
    sigma_f : float
        The typical slope of the lines.

    Returns
    -------
    K : array of shape (N, P)
        k between each row of A and each row of B.

    Examples
    --------
    >>> linear_kernel([3], [1, 5], c=1)
    array([[0., 8.]])
    """
    return sigma_f**2 * (A - c) @ (B - c).T


@checked(X=points, in_blocks=Rows("X", width=lambda: 512))
def kernel_diagonal(kernel: Callable[..., Any], X: Array) -> Array:
    """k(x, x), the prior variance of the function at each point.

    Parameters
    ----------
    kernel : Kernel or function
        ``kernel(A, B)`` is the matrix of k between the rows of A and those of B.
    X : array of shape (N, D)
        The points.

    Returns
    -------
    variances : array of shape (N,)
        One for each point.

    Examples
    --------
    >>> kernel_diagonal(lambda A, B: A @ B.T, [2, 3])
    array([4., 9.])
    """
    return np.diag(kernel(X, X))


@checked(
    kernel_for_new_points,
    new_points,
    observed_points,
    noise_var=number(),
    in_blocks=Rows("X_new", at_least=NEW_POINTS),
)
def gp_predict(
    kernel: Callable[..., Any], X: Array, y: Array, X_new: Array, noise_var: float
) -> tuple[Array, Array]:
    """The distribution of new values y* given y, under a Gaussian process of mean 0.

    The new values and the observed ones are jointly Gaussian, so we condition on the observed ones.

    Parameters
    ----------
    kernel : Kernel or function
        ``kernel(A, B)`` is the matrix of k between the rows of A and those of B.
    X : array of shape (N, D)
        One example in each row. The limit is 10,000 rows.
    y : array of shape (N,)
        The observed values.
    X_new : array of shape (P, D)
        The points at which to predict.
    noise_var : float
        σ², the variance of the noise.

    Returns
    -------
    mean, variance : arrays of shape (P,)
        Those of each new value. The variance includes the noise.

    Examples
    --------
    The prior is as sure as the one observation, so the mean there is halfway between 0 and 4. Far
    away, the prior is all that is left.

    >>> from tfml.regression import se_kernel
    >>> gp_predict(se_kernel, X=[0], y=[4], X_new=[0, 100], noise_var=1)
    (array([2., 0.]), array([1.5, 2. ]))
    """
    a, b = np.zeros(len(X_new)), np.zeros(len(X))
    A = kernel_diagonal(kernel, X_new) + noise_var  # Only the diagonal is needed.
    B = kernel(X, X) + noise_var * np.eye(len(X))
    C = kernel(X_new, X)
    mean, variance = condition_gaussian(a, b, A, B, C, y)
    return mean, variance


@checked(L=matrix, y=vector)
def log_evidence(L: Array, y: Array) -> float:
    """log N(y; 0, B) = -½ yᵀB⁻¹y - ½ log |B| - (N / 2) log 2π, where B = LLᵀ.

    Parameters
    ----------
    L : array of shape (N, N)
        The Cholesky factor of y's covariance.
    y : array of shape (N,)
        The observed values.

    Returns
    -------
    log_p : float
        The marginal likelihood's logarithm, which is also called the log evidence.

    Examples
    --------
    The standard normal's density at 0 is 1 / √(2π).

    >>> print(np.exp(log_evidence([[1]], [0])).round(3))
    0.399
    """
    z = solve_triangular(L, y, lower=True, check_finite=False)  # z @ z is y @ inv(B) @ y.
    fit = -z @ z / 2
    simplicity = -np.sum(np.log(np.diag(L)))  # The determinant of B is that of L, squared.
    return float(fit + simplicity - len(y) / 2 * np.log(2 * np.pi))


@checked(kernel_for_points, observed_points, noise_var=number())
def log_marginal_likelihood(
    kernel: Any, X: Array, y: Array, noise_var: float
) -> tuple[float, Array]:
    """log p(y), and its gradient ½ Σ (ααᵀ - B⁻¹) ∂B/∂θ, where B = k(X, X) + σ²I and α = B⁻¹y.

    Parameters
    ----------
    kernel : Kernel
        The covariance of the function's values.
    X : array of shape (N, D)
        One example in each row. The limit is 10,000 rows.
    y : array of shape (N,)
        The observed values.
    noise_var : float
        σ², the variance of the noise.

    Returns
    -------
    log_p : float
        log N(y; 0, B).
    gradient : array
        Its derivatives by each of ``kernel.theta`` and, last, by log σ².

    Examples
    --------
    With one point, ℓ changes nothing. A value of 0 asks for less signal and less noise.

    >>> from tfml.regression import SquaredExponential
    >>> log_p, gradient = log_marginal_likelihood(SquaredExponential(), [0], [0], noise_var=1)
    >>> round(log_p, 3), gradient + 0
    (-1.266, array([ 0.  , -0.5 , -0.25]))
    """
    K, gradient_of = kernel.with_gradient(X, X)  # gradient_of(W) is the sum of W * dK/dtheta.
    L = cholesky_factor(K + noise_var * np.eye(len(X)))
    log_p, alpha = log_evidence(L, y), cho_solve((L, True), y, check_finite=False)
    B_inverse = lapack.dpotri(L, lower=True, overwrite_c=True)[0].T  # Only its upper half.
    B_inverse += np.triu(B_inverse, 1).T
    W = np.outer(alpha, alpha) - B_inverse
    return log_p, np.append(gradient_of(W), noise_var * np.trace(W)) / 2
