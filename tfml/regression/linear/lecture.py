"""Basis functions, least squares, ridge and the LASSO's step.

As in the slides, these functions add no intercept: a column of ones is a feature like any other.
"""

from collections.abc import Iterator

import numpy as np

from tfml._base.checked import Array, checked, floats, matrix, number, vector, whole_number
from tfml.regression.linear.checks import (
    examples,
    plain_zeros,
    threshold,
    well_conditioned,
)


@checked(x=vector, M=whole_number(0))
def polynomial_features(x: Array, M: int) -> Array:
    """φ(x) = (1, x, x², …, x^M), for each value of one variable.

    Parameters
    ----------
    x : array of shape (N,)
        The values.
    M : int
        The highest power.

    Returns
    -------
    Phi : array of shape (N, M + 1)
        One φ(x) in each row.

    Examples
    --------
    >>> polynomial_features([2, 3], M=2)
    array([[1., 2., 4.],
           [1., 3., 9.]])
    """
    powers = [np.ones(len(x))]
    for _ in range(M):
        powers.append(powers[-1] * x)
    return np.array(powers).T


@checked(x=vector, centers=vector, width=number(above_low=True))
def gaussian_features(x: Array, centers: Array, width: float) -> Array:
    """φ_c(x) = exp(-(x - c)² / (2 width²)): one bump around each centre c.

    Parameters
    ----------
    x : array of shape (N,)
        The values of one variable.
    centers : array of shape (D,)
        Where the bumps are.
    width : float
        How far a bump reaches.

    Returns
    -------
    Phi : array of shape (N, D)
        The height of each bump at each x.

    Examples
    --------
    A bump is 1 at its centre, and e^(-½) = 0.61 one width away.

    >>> gaussian_features([1], centers=[1, 3], width=2).round(2)
    array([[1.  , 0.61]])
    """
    return np.exp((x[:, None] - centers) ** 2 / (-2 * width**2))


@checked()
@well_conditioned
def least_squares(X: Array, y: Array) -> Array:
    """w = (XᵀX)⁻¹ Xᵀy, which minimises ‖Xw - y‖².

    ``@well_conditioned`` steps in where this line would not do. It uses the SVD if XᵀX is singular
    or nearly so, and for a large X it solves the same equations by Cholesky's factor. Where
    rounding has cost digits, it corrects w from the residuals.

    Parameters
    ----------
    X : array of shape (N, D)
        One example in each row.
    y : array of shape (N,)
        The targets.

    Returns
    -------
    w : array of shape (D,)
        The weights. If several are equally good, these are the shortest.

    Examples
    --------
    These points lie on y = 1 + 2x. The column of ones provides the intercept.

    >>> least_squares([[1, 0], [1, 1], [1, 2]], [1, 3, 5]).round(6)
    array([1., 2.])
    """
    return np.linalg.solve(X.T @ X, X.T @ y)


@checked(lambda_=number())
@well_conditioned
def ridge_fit(X: Array, y: Array, lambda_: float) -> Array:
    """w = (XᵀX + NλI)⁻¹ Xᵀy, which minimises ‖Xw - y‖² / N + λ‖w‖².

    As in ``least_squares``, ``@well_conditioned`` steps in if X is large or nearly collinear.

    Parameters
    ----------
    X : array of shape (N, D)
        One example in each row.
    y : array of shape (N,)
        The targets.
    lambda_ : float
        The strength of the penalty. With 0, this is least squares.

    Returns
    -------
    w : array of shape (D,)
        The weights.

    Examples
    --------
    Here XᵀX = 2, Xᵀy = 4 and Nλ = 3, so w = 4 / (2 + 3).

    >>> ridge_fit([[-1], [0], [1]], [-2, 0, 2], lambda_=1)
    array([0.8])
    """
    N, D = X.shape
    return np.linalg.solve(X.T @ X + N * lambda_ * np.eye(D), X.T @ y)


@checked(z=floats, t=threshold, result=plain_zeros)
def soft_threshold(z: Array, t: Array) -> Array:
    """S(z, t) = sign(z) max(|z| - t, 0): z moves towards 0 by t, and stops there.

    Parameters
    ----------
    z : float or array
        The values to shrink.
    t : float or array
        How far to move them. It cannot be negative.

    Returns
    -------
    shrunk : array of z's shape
        It is exactly 0 wherever |z| ≤ t.

    Examples
    --------
    >>> soft_threshold([-3, -0.5, 2], t=1)
    array([-2.,  0.,  1.])
    """
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)


@checked(examples, X=matrix, lambda_=number(), sweeps=whole_number())
def lasso_steps(X: Array, y: Array, lambda_: float, sweeps: int = 100) -> Iterator[Array]:
    """Minimise ‖Xw - y‖² / N + λ‖w‖₁ by soft-thresholding one weight at a time.

    This is coordinate descent. It nears the minimum slowly if columns are alike, so ``lasso_fit``
    solves for all the non-zero weights at once.

    Parameters
    ----------
    X : array of shape (N, D)
        One example in each row.
    y : array of shape (N,)
        The targets.
    lambda_ : float
        The strength of the penalty.
    sweeps : int
        How many times to go through the weights.

    Yields
    ------
    w : array of shape (D,)
        The weights after each sweep.

    Examples
    --------
    One feature needs one sweep: w = S(4, 3/2) / 2.

    >>> list(lasso_steps([[-1], [0], [1]], [-2, 0, 2], lambda_=1, sweeps=1))
    [array([1.25])]
    """
    N, D = X.shape
    squares = np.sum(X**2, axis=0)
    w, residual = np.zeros(D), y
    for _ in range(sweeps):
        for d in np.flatnonzero(squares):  # A column of zeros keeps its weight of 0.
            residual = residual + X[:, d] * w[d]  # What the other features leave unexplained.
            w[d] = soft_threshold(X[:, d] @ residual, N * lambda_ / 2) / squares[d]
            residual = residual - X[:, d] * w[d]
        yield w.copy()
