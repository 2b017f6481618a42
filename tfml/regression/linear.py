"""Least squares and ridge regression. X is (N, D), y is (N,) and w is (D,).

As in the slides, these functions add no intercept: a column of ones is a feature like any other.
"""

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.labels import paired_rows
from tfml._base.validation import as_matrix, as_vector, check_number
from tfml.regression.squared_error import SquaredError


def least_squares(X: ArrayLike, y: ArrayLike) -> np.ndarray:
    """w = (XᵀX)⁻¹ Xᵀy, which minimises ‖Xw - y‖². If several do, the shortest."""
    return ridge_fit(X, y, 0)


def ridge_fit(X: ArrayLike, y: ArrayLike, lambda_: float) -> np.ndarray:
    """w = (XᵀX + NλI)⁻¹ Xᵀy, which minimises ‖Xw - y‖² / N + λ‖w‖²."""
    return ridge_weights(squared_error_of(X, y), lambda_)


def ridge_path(X: ArrayLike, y: ArrayLike, lambdas: ArrayLike) -> np.ndarray:
    """The ridge weights for each λ, as the rows of a (len(lambdas), D) array."""
    error = squared_error_of(X, y)
    return np.array([ridge_weights(error, lambda_) for lambda_ in as_lambdas(lambdas)])


def ridge_weights(error: SquaredError, lambda_: float) -> np.ndarray:
    return error.minimize(penalty=error.N * check_number("lambda_", lambda_))


def squared_error_of(X: ArrayLike, y: ArrayLike) -> SquaredError:
    y, X = paired_rows(y, X), as_matrix(X, keep_float32=True)
    return SquaredError(X, as_vector(y, length=len(X)), center=False)


def as_lambdas(lambdas: ArrayLike) -> np.ndarray:
    lambdas = as_vector(lambdas, "lambdas")
    if len(lambdas) == 0 or lambdas.min() < 0:
        raise ValueError(f"lambdas must list one or more numbers, none negative; got {lambdas}.")
    return lambdas
