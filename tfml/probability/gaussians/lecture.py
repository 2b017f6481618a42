"""The multivariate Gaussian: its covariance, its density, conditioning and sampling."""

from typing import Any

import numpy as np
import scipy  # It loads scipy.linalg only when that is used.

from tfml._base.checked import Array, Rows, checked, matrix, seed, vector, whole_number
from tfml.probability.gaussians.checks import (
    covariance_width,
    density_arguments,
    density_width,
    fitting_parts,
    matching_mean,
    matching_parts,
    mean_sized_covariance,
    rows_and_their_mean,
    square_matrix,
)


@checked(
    rows_and_their_mean, in_blocks=Rows("X", width=covariance_width, join="mean", by_columns=True)
)
def covariance(X: Array, *, mu: Array | None = None) -> Array:
    """The maximum-likelihood covariance, Σ = X̃ᵀX̃ / N, where X̃ is X less its column means.

    Parameters
    ----------
    X : array of shape (N, D)
        One example in each row.
    mu : array of shape (D,), optional
        The column means, if they are already known.

    Returns
    -------
    Sigma : array of shape (D, D)
        The variances are on its diagonal.

    Examples
    --------
    >>> covariance([[0, 4], [2, 0]])
    array([[ 1., -2.],
           [-2.,  4.]])
    """
    mu = np.mean(X, axis=0) if mu is None else mu
    centered = X - mu  # (N, D)
    return centered.T @ centered / len(X)


@checked(density_arguments, in_blocks=Rows("X", width=density_width, by_columns=True))
def mvn_logpdf(X: Array, mu: Array, Sigma: Array) -> Array:
    """log p(x) = -½ [(x - μ)ᵀ Σ⁻¹ (x - μ) + log |Σ| + D log 2π], for each row x of X.

    Parameters
    ----------
    X : array of shape (N, D)
        One point in each row.
    mu : array of shape (D,)
        The mean.
    Sigma : array of shape (D, D) or (D,)
        A positive definite covariance, or only the variances if the features are independent.

    Returns
    -------
    log_p : array of shape (N,)
        The log of the density at each point.

    Examples
    --------
    The standard normal's density is 1 / √(2π) = 0.399 at 0, and e^(-½) times that at 1.

    >>> np.exp(mvn_logpdf([[0], [1]], mu=[0], Sigma=[[1]])).round(3)
    array([0.399, 0.242])
    """
    gaps = X - mu  # (N, D)
    if Sigma.ndim == 1:  # Only the diagonal was given.
        squared_distances = gaps**2 @ (1 / Sigma)
        log_det = np.sum(np.log(Sigma))
    else:
        # With Sigma = L @ L.T, gap @ inv(Sigma) @ gap is the squared length of z = inv(L) @ gap.
        L = np.linalg.cholesky(Sigma)
        z = np.linalg.inv(L) @ gaps.T  # (D, N)
        squared_distances = np.einsum("dn,dn->n", z, z)  # The sum of z**2 down each column.
        log_det = 2 * np.sum(np.log(np.diag(L)))
    return -(squared_distances + log_det + len(mu) * np.log(2 * np.pi)) / 2


@checked(B=square_matrix)
def cholesky_factor(B: Array) -> Array:
    """The lower-triangular L with LLᵀ = B.

    A singular B has no such factor, so it is given *jitter*: the least extra variance that works.

    Parameters
    ----------
    B : array of shape (Q, Q)
        A covariance. It is taken to be symmetric.

    Returns
    -------
    L : array of shape (Q, Q)

    Examples
    --------
    >>> cholesky_factor([[4, 2], [2, 10]])
    array([[2., 0.],
           [1., 3.]])
    """
    variances = np.diag(B)
    scale = np.where(variances > 0, variances, variances.max() or 1.0)
    for jitter in 0, 1e-13, 1e-11, 1e-9, 1e-7:
        padded = B.copy()
        np.fill_diagonal(padded, variances + jitter * scale)
        L, failed = scipy.linalg.lapack.dpotrf(padded.T, lower=True, overwrite_a=True)
        # A pivot that is all rounding error is as bad as a negative one.
        if not failed and np.all(np.diag(L) ** 2 > 1e-14 * scale):
            return L
    raise ValueError("B is not positive semi-definite: some direction has a negative variance.")


@checked(matching_parts, a=vector, b=vector, C=matrix, then=fitting_parts)
def condition_gaussian(
    a: Array, b: Array, A: Array, B: Array, C: Array, y: Array
) -> tuple[Array, Array]:
    """The distribution of x given y: N(a + C B⁻¹ (y - b), A - C B⁻¹ Cᵀ).

    Parameters
    ----------
    a, b : arrays of shapes (P,) and (Q,)
        The means of x and of y.
    A : array of shape (P, P) or (P,)
        The covariance of x, or only its variances.
    B : array of shape (Q, Q)
        The covariance of y. If it is singular, a trace of each variance is added to it.
    C : array of shape (P, Q)
        Cov[x, y].
    y : array of shape (Q,)
        The observed value.

    Returns
    -------
    mean : array of shape (P,)
        The mean of x given y.
    covariance : array of A's shape
        The covariance of x given y, or only its variances.

    Examples
    --------
    >>> condition_gaussian(a=[1], b=[2], A=[[5]], B=[[4]], C=[[2]], y=[6])
    (array([3.]), array([[4.]]))
    """
    # With B = L @ L.T, C @ inv(B) is V.T @ inv(L). Solving is more exact than inverting.
    L = cholesky_factor(B)
    V = scipy.linalg.solve_triangular(L, C.T, lower=True)  # inv(L) @ C.T, (Q, P)
    surprise = scipy.linalg.solve_triangular(L, y - b, lower=True)  # inv(L) @ (y - b), (Q,)
    mean = a + V.T @ surprise
    # Rounding can take a variance of 0 just below it, which np.maximum undoes.
    if A.ndim == 1:  # Only the diagonal is wanted.
        return mean, np.maximum(A - np.einsum("qp,qp->p", V, V), 0)
    remaining = A - V.T @ V
    np.fill_diagonal(remaining, np.maximum(np.diag(remaining), 0))
    return mean, remaining


@checked(Sigma=square_matrix)
def covariance_root(Sigma: Array) -> Array:
    """A matrix L with LLᵀ = Σ. Unlike Cholesky's factor, it exists when Σ is singular.

    Parameters
    ----------
    Sigma : array of shape (D, D)
        A covariance.

    Returns
    -------
    L : array of shape (D, D)
        It turns independent standard normal numbers z into Lz, which has covariance Σ.

    Examples
    --------
    >>> covariance_root([[4, 0], [0, 9]])
    array([[2., 0.],
           [0., 3.]])
    """
    # Working on the correlations keeps a feature in large units from drowning the others.
    std = np.sqrt(np.diag(Sigma))
    scale = np.where(std > 0, std, 1)
    values, vectors = np.linalg.eigh(Sigma / np.outer(scale, scale))
    root = vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T
    return std[:, None] * root


@checked(matching_mean, mu=vector, n=whole_number(), random_state=seed, then=mean_sized_covariance)
def mvn_sample(mu: Array, Sigma: Array, n: int, random_state: Any = None) -> Array:
    """Draw x = μ + Lz, where LLᵀ = Σ and z is standard normal.

    Parameters
    ----------
    mu : array of shape (D,)
        The mean.
    Sigma : array of shape (D, D)
        The covariance, which may be singular.
    n : int
        How many points to draw.
    random_state : int, Generator or None
        The same number gives the same points.

    Returns
    -------
    X : array of shape (n, D)
        One point in each row.

    Examples
    --------
    >>> X = mvn_sample([0, 7], [[1, 0], [0, 0]], n=3, random_state=0)
    >>> X[:, 1]  # This feature has no variance.
    array([7., 7., 7.])
    """
    z = np.random.default_rng(random_state).standard_normal((n, len(Sigma)))
    L = covariance_root(Sigma)
    return z @ L.T + mu
