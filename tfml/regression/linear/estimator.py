"""Least squares, ridge and the LASSO as estimators. Each fits an intercept, unpenalised."""

from typing import Any, Self

import numpy as np

from tfml._base.rounding import rounding_of
from tfml._base.validation import check_number, check_option
from tfml.regression.linear._fast import lasso_weights
from tfml.regression.linear.lecture import least_squares, ridge_fit
from tfml.regression.linear.squared_error import SquaredError
from tfml.regression.regressor import Regressor


class LinearModel(Regressor):
    """y = X · coef_ + intercept_. A subclass says how the weights are found."""

    fit_intercept: bool
    coef_: np.ndarray
    intercept_: float

    def fit(self, X: Any, y: Any) -> Self:
        """Find the weights on centred data, and then the intercept b = mean(y) - w · mean(x).

        Parameters
        ----------
        X : array or frame of shape (N, D)
            One example in each row.
        y : array of shape (N,)
            The targets.

        Returns
        -------
        self : the fitted model
        """
        check_option("fit_intercept", self.fit_intercept, [True, False])
        error = SquaredError(*self._training_data(X, y), self.fit_intercept, rounding_of(X))
        self.coef_ = self._weights(error, X)
        self.intercept_ = error.intercept(self.coef_)
        self._note_columns(X, error.D)
        return self

    def predict(self, X: Any) -> Any:
        """y = w · x + b, for each row x.

        Parameters
        ----------
        X : array or frame of shape (P, D)
            New examples.

        Returns
        -------
        y : array of shape (P,)
            The predictions.
        """
        return self._line(self._new_matrix(X, keep_float32=True))

    def _line(self, X: np.ndarray) -> np.ndarray:
        # Unlike X @ w, einsum widens float32 without a whole copy.
        return np.einsum("nd,d->n", X, self.coef_) + self.intercept_

    def _weights(self, error: SquaredError, X: Any) -> np.ndarray:
        """w. X is the user's own input, for the names of its columns."""
        raise NotImplementedError


class LinearRegression(LinearModel):
    """Minimises ‖Xw + b - y‖². If columns are collinear, ``coef_`` is the shortest such w.

    Parameters
    ----------
    fit_intercept : bool
        False leaves b out, as the slides do.

    Attributes
    ----------
    coef_ : array of shape (D,)
        The weights w.
    intercept_ : float
        The intercept b.

    Examples
    --------
    These points lie on y = 2x + 1.

    >>> LinearRegression().fit([[0], [1], [2]], [1, 3, 5]).predict([[10]])
    array([21.])
    """

    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def _weights(self, error: SquaredError, X: Any) -> np.ndarray:
        return error.minimize(least_squares)


class Ridge(LinearModel):
    """Minimises ‖Xw + b - y‖² / N + λ‖w‖². scikit-learn's ``alpha`` is Nλ.

    Parameters
    ----------
    lambda_ : float
        The strength of the penalty. It depends on the columns' units, so standardise them first.
    fit_intercept : bool
        False leaves b out, as the slides do.

    Attributes
    ----------
    coef_ : array of shape (D,)
        The weights w.
    intercept_ : float
        The intercept b.

    Examples
    --------
    The penalty shrinks a slope of 2 to 4 / (2 + 3).

    >>> Ridge(lambda_=1).fit([[0], [1], [2]], [1, 3, 5]).coef_
    array([0.8])
    """

    def __init__(self, lambda_: float = 0.01, *, fit_intercept: bool = True) -> None:
        self.lambda_ = lambda_
        self.fit_intercept = fit_intercept

    def _weights(self, error: SquaredError, X: Any) -> np.ndarray:
        return error.minimize(ridge_fit, check_number("lambda_", self.lambda_))


class Lasso(LinearModel):
    """Minimises ‖Xw + b - y‖² / N + λ‖w‖₁. scikit-learn's ``alpha`` is λ / 2.

    Parameters
    ----------
    lambda_ : float
        The strength of the penalty. It depends on the columns' units, so standardise them first.
    fit_intercept : bool
        False leaves b out, as the slides do.

    Attributes
    ----------
    coef_ : array of shape (D,)
        The weights w.
    intercept_ : float
        The intercept b.

    Examples
    --------
    The penalty shrinks a slope of 2 to (4 - 3/2) / 2.

    >>> Lasso(lambda_=1).fit([[0], [1], [2]], [1, 3, 5]).coef_
    array([1.25])
    """

    def __init__(self, lambda_: float = 0.01, *, fit_intercept: bool = True) -> None:
        self.lambda_ = lambda_
        self.fit_intercept = fit_intercept

    def _weights(self, error: SquaredError, X: Any) -> np.ndarray:
        return lasso_weights(error, np.array([check_number("lambda_", self.lambda_)]))[0]
