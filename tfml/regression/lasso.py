"""The LASSO: minimise ‖Xw - y‖² / N + λ‖w‖₁. As in the slides, there is no intercept."""

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.threads import one_blas_thread
from tfml._base.validation import check_number
from tfml.regression.linear import as_lambdas, squared_error_of
from tfml.regression.sign_search import SignSearch
from tfml.regression.squared_error import SquaredError


def lasso_fit(X: ArrayLike, y: ArrayLike, lambda_: float) -> np.ndarray:
    """The w (D,) that minimises ‖Xw - y‖² / N + λ‖w‖₁. Unused features get exactly 0."""
    return lasso_path(X, y, [check_number("lambda_", lambda_)])[0]


def lasso_path(X: ArrayLike, y: ArrayLike, lambdas: ArrayLike) -> np.ndarray:
    """The LASSO weights for each λ, as rows. From λ = 2 max|Xᵀy| / N upwards, all are 0."""
    return lasso_weights(squared_error_of(X, y), as_lambdas(lambdas))


def lasso_weights(error: SquaredError, lambdas: np.ndarray) -> np.ndarray:
    levels, order = np.unique(lambdas, return_inverse=True)
    path = np.zeros((len(levels), error.D))
    with error.suitable_threads():
        search = SignSearch(error, by_columns=error.wide or _few_will_enter(error, levels[0]))
    for i in reversed(range(len(levels))):
        if levels[i] == 0:
            path[i] = error.minimize(penalty=0)
            continue
        start = path[min(i + 1, len(path) - 1)]
        if i + 2 < len(levels):
            # Until a sign changes, w is linear in λ: the last two answers often give the next.
            ahead = (levels[i] - levels[i + 1]) / (levels[i + 1] - levels[i + 2])
            guess = start + ahead * (start - path[i + 2])
            start = guess * (guess * start > 0)
        with one_blas_thread(when=error.D > 50):
            path[i] = search.minimize(levels[i], start)
    return path[order]


def _few_will_enter(error: SquaredError, lambda_: float) -> bool:
    """Under a strong penalty, most of a large XᵀX would never be read."""
    if error.D < 150:
        return False
    all_zero_from = 2 * np.abs((error.y - error.y_mean) @ error.X).max() / error.N
    return bool(lambda_ > all_zero_from / 10)
