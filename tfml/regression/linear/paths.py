"""Whole jobs: the LASSO's minimum, and the weights for many λ. They add no intercept."""

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import as_vector, check_number
from tfml.regression.linear._fast import lasso_weights, ridge_weights
from tfml.regression.linear.checks import squared_error
from tfml.regression.linear.lecture import ridge_fit


def lasso_fit(X: ArrayLike, y: ArrayLike, lambda_: float) -> np.ndarray:
    """The w that minimises ‖Xw - y‖² / N + λ‖w‖₁, which is where ``lasso_steps`` leads.

    Parameters
    ----------
    X : array of shape (N, D)
        One example in each row.
    y : array of shape (N,)
        The targets.
    lambda_ : float
        The strength of the penalty.

    Returns
    -------
    w : array of shape (D,)
        The weights. Those of unused features are exactly 0.

    Examples
    --------
    Least squares would give 3 and 0.5. Here each weight moves towards 0 by λ.

    >>> lasso_fit([[1, 0], [0, 1]], [3, 0.5], lambda_=1)
    array([2., 0.])
    """
    return lasso_path(X, y, [check_number("lambda_", lambda_)])[0]


def lasso_path(X: ArrayLike, y: ArrayLike, lambdas: ArrayLike) -> np.ndarray:
    """``lasso_fit`` for each λ. From λ = 2 max|Xᵀy| / N upwards, all the weights are 0.

    Parameters
    ----------
    X : array of shape (N, D)
        One example in each row.
    y : array of shape (N,)
        The targets.
    lambdas : array of shape (L,)
        The strengths of the penalty, in any order.

    Returns
    -------
    path : array of shape (L, D)
        The weights for each λ, as a row.

    Examples
    --------
    >>> lasso_path([[1, 0], [0, 1]], [3, 0.5], lambdas=[0, 1, 3])
    array([[3. , 0.5],
           [2. , 0. ],
           [0. , 0. ]])
    """
    return lasso_weights(squared_error(X, y), _as_lambdas(lambdas))


def ridge_path(X: ArrayLike, y: ArrayLike, lambdas: ArrayLike) -> np.ndarray:
    """``ridge_fit`` for each λ.

    Parameters
    ----------
    X : array of shape (N, D)
        One example in each row.
    y : array of shape (N,)
        The targets.
    lambdas : array of shape (L,)
        The strengths of the penalty, in any order.

    Returns
    -------
    path : array of shape (L, D)
        The weights for each λ, as a row.

    Examples
    --------
    With this one example, w = 4 / (1 + λ).

    >>> ridge_path([[1]], [4], lambdas=[0, 1, 3])
    array([[4.],
           [2.],
           [1.]])
    """
    error, lambdas = squared_error(X, y), _as_lambdas(lambdas)
    if len(lambdas) > 10:  # Only then does an SVD pay for itself.
        return np.array([ridge_weights(error, lambda_) for lambda_ in lambdas])
    return np.array([error.minimize(ridge_fit, lambda_) for lambda_ in lambdas])


def _as_lambdas(lambdas: ArrayLike) -> np.ndarray:
    lambdas = as_vector(lambdas, "lambdas")
    if len(lambdas) == 0 or lambdas.min() < 0:
        raise ValueError(f"lambdas must list one or more numbers, none negative; got {lambdas}.")
    return lambdas
