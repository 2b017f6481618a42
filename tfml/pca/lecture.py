"""PCA as the notes have it: find the axes, project onto them, and reconstruct.

X is (m, n), one row for each example. U is (n, k), one column for each axis. Z is (m, k).
"""

import numpy as np

from tfml._base.checked import Array, Rows, checked, long_matrix, matrix, whole_number
from tfml.pca.checks import (
    enough_axes,
    examples,
    oriented,
    projectable,
    reconstructable,
    resolving_weak_axes,
    squarable,
    unless_wide_or_drowned,
)


@checked(Sigma=matrix, result=oriented)
@resolving_weak_axes
def principal_axes(Sigma: Array) -> tuple[Array, Array]:
    """Σu = λu: each eigenvector u of the covariance is an axis, and λ is the variance along it.

    Parameters
    ----------
    Sigma : array of shape (n, n)
        A covariance.

    Returns
    -------
    U : array of shape (n, n)
        One axis in each column, the one with most variance first.
    variances : array of shape (n,)
        The eigenvalues, in the same order.

    Examples
    --------
    >>> principal_axes([[1, 0], [0, 4]])
    (array([[0., 1.],
           [1., 0.]]), array([4., 1.]))
    """
    variances, U = np.linalg.eigh(Sigma)
    return U[:, ::-1], variances[::-1]  # eigh lists the smallest first.


@checked(centred=matrix, k=whole_number(), then=enough_axes, result=oriented)
def wide_principal_axes(centred: Array, k: int) -> tuple[Array, Array]:
    """The first k axes, without the (n, n) covariance: if X̃X̃ᵀv / m = λv, then Σ(X̃ᵀv) = λ(X̃ᵀv).

    Parameters
    ----------
    centred : array of shape (m, n)
        X̃, the examples less their mean. There are fewer of them than features.
    k : int
        How many axes to find.

    Returns
    -------
    U : array of shape (n, k)
        One axis in each column, the one with most variance first.
    variances : array of shape (k,)
        The variance along each.

    Examples
    --------
    >>> wide_principal_axes([[3, 4, 0], [-3, -4, 0]], k=1)
    (array([[0.6],
           [0.8],
           [0. ]]), array([25.]))
    """
    m = len(centred)
    V, variances = principal_axes(centred @ centred.T / m)
    rank = min(k, m - 1)  # Centred, m examples span only m - 1 directions.
    if variances[rank - 1] <= 1e-9 * variances[0]:
        # The dot products have drowned the weakest axes. The slower SVD does not square X.
        _, singular_values, Ut = np.linalg.svd(centred, full_matrices=False)
        return Ut[:k].T, singular_values[:k] ** 2 / m
    U = (V[:, :rank].T @ centred).T / np.sqrt(m * variances[:rank])
    if k > rank:  # One more axis has no variance. Any direction at right angles will do.
        feature = np.argmin(np.sum(U**2, axis=1))
        u = (np.arange(len(U)) == feature) - U @ U[feature]
        U = np.column_stack([U, u / np.linalg.norm(u)])
    return U, np.append(variances[:rank], [0] * (k - rank))


@checked(X=examples, k=whole_number(), then=squarable, result=oriented)
@unless_wide_or_drowned(principal_axes, wide_principal_axes)
def pca_fit(X: Array, k: int) -> tuple[Array, Array]:
    """The k axes that keep most variance: the top eigenvectors of Σ = X̃ᵀX̃ / m, X̃ = X - mean.

    With more features than examples, ``wide_principal_axes`` runs instead, to save memory. If
    rounding has drowned a faint axis, it is measured again from X.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    k : int
        How many axes to find.

    Returns
    -------
    U : array of shape (n, k)
        One axis in each column. It has length 1, and its largest entry is positive.
    mean : array of shape (n,)
        The mean example, through which the axes pass.

    Examples
    --------
    From one point to the next, these move by (3, 4), which has length 5.

    >>> pca_fit([[7, 6], [10, 10], [13, 14]], k=1)
    (array([[0.6],
           [0.8]]), array([10., 10.]))
    """
    m = len(X)
    mean = np.mean(X, axis=0)
    centred = X - mean
    Sigma = centred.T @ centred / m
    _, eigenvectors = np.linalg.eigh(Sigma)
    U = eigenvectors[:, ::-1]  # eigh lists the smallest eigenvalue first.
    return U[:, :k], mean


@checked(X=long_matrix, U=matrix, then=projectable, in_blocks=Rows("X", at_least=256))
def pca_project(X: Array, U: Array, mean: Array) -> Array:
    """z = Uᵀ(x - mean), for each row x of X.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    U, mean : arrays of shapes (n, k) and (n,)
        The axes and the mean, from ``pca_fit``.

    Returns
    -------
    Z : array of shape (m, k)
        Each example's place along each axis.

    Examples
    --------
    >>> pca_project([[13, 14]], U=[[0.6], [0.8]], mean=[10, 10])
    array([[5.]])
    """
    return (X - mean) @ U


@checked(Z=matrix, U=matrix, then=reconstructable)
def pca_reconstruct(Z: Array, U: Array, mean: Array) -> Array:
    """x ≈ Uz + mean, for each row z of Z.

    Parameters
    ----------
    Z : array of shape (m, k)
        Each example's place along each axis.
    U, mean : arrays of shapes (n, k) and (n,)
        The axes and the mean, from ``pca_fit``.

    Returns
    -------
    X : array of shape (m, n)
        It is the original only if no axis along which the data varies was dropped.

    Examples
    --------
    >>> pca_reconstruct([[5]], U=[[0.6], [0.8]], mean=[10, 10])
    array([[13., 14.]])
    """
    X = Z @ U.T
    X += mean
    return X
