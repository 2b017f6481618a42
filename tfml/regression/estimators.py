"""Least squares, ridge and the LASSO as estimators. Each fits an intercept, unpenalised."""

from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d

from tfml._base.estimator import Estimator
from tfml._base.labels import paired_rows
from tfml._base.validation import as_matrix, as_vector, check_number, check_option
from tfml.regression.lasso import lasso_weights
from tfml.regression.linear import ridge_weights
from tfml.regression.squared_error import SquaredError


class Regressor(RegressorMixin, Estimator):
    """What the five estimators share: y is one number for each row of X."""

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R²: 1 for perfect predictions, and 0 for those as good as the mean of y."""
        predicted = self.predict(X)
        y = as_vector(paired_rows(y, X), length=len(predicted))
        mean = partial(np.average, weights=paired_rows(sample_weight, X, "sample_weight"))
        error, spread = mean((y - predicted) ** 2), mean((y - mean(y)) ** 2)
        return float(1 - error / spread if y.min() < y.max() else error == 0)

    @staticmethod
    def _training_data(X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        inputs = as_matrix(X, keep_float32=True)
        target = as_vector(paired_rows(y, X), length=len(inputs))
        if np.asarray(y).ndim == 2:
            column_or_1d(target[:, None], warn=True)  # scikit-learn's convention is to say so.
        return inputs, target


class LinearModel(Regressor):
    """y = X · coef_ + intercept_. A subclass says how the weights are found."""

    fit_intercept: bool
    coef_: np.ndarray
    intercept_: float

    def fit(self, X: Any, y: Any) -> Self:
        check_option("fit_intercept", self.fit_intercept, [True, False, np.True_, np.False_])
        error = SquaredError(*self._training_data(X, y), center=self.fit_intercept)
        with error.suitable_threads():
            self.coef_ = self._weights(error, X)
        self.intercept_ = float(error.intercept(self.coef_))
        self._note_columns(X, error.D)
        return self

    def predict(self, X: Any) -> Any:
        return self._line(self._new_matrix(X, keep_float32=True))

    def _line(self, X: np.ndarray) -> np.ndarray:
        # Unlike X @ w, einsum widens float32 without a whole copy.
        return np.einsum("nd,d->n", X, self.coef_) + self.intercept_

    def _weights(self, error: SquaredError, X: Any) -> np.ndarray:
        """w. X is the user's own input, for the names of its columns."""
        raise NotImplementedError


class LinearRegression(LinearModel):
    """Minimises ‖Xw + b - y‖². If columns are collinear, ``coef_`` is the shortest such w."""

    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def _weights(self, error: SquaredError, X: Any) -> np.ndarray:
        return ridge_weights(error, 0)


class Ridge(LinearModel):
    """Minimises ‖Xw + b - y‖² / N + λ‖w‖². scikit-learn's ``alpha`` is Nλ.

    The penalty depends on the columns' units, so standardise them first.
    """

    def __init__(self, lambda_: float = 0.01, *, fit_intercept: bool = True) -> None:
        self.lambda_ = lambda_
        self.fit_intercept = fit_intercept

    def _weights(self, error: SquaredError, X: Any) -> np.ndarray:
        return ridge_weights(error, self.lambda_)


class Lasso(LinearModel):
    """Minimises ‖Xw + b - y‖² / N + λ‖w‖₁. scikit-learn's ``alpha`` is λ / 2.

    The penalty depends on the columns' units, so standardise them first.
    """

    def __init__(self, lambda_: float = 0.01, *, fit_intercept: bool = True) -> None:
        self.lambda_ = lambda_
        self.fit_intercept = fit_intercept

    def _weights(self, error: SquaredError, X: Any) -> np.ndarray:
        return lasso_weights(error, np.array([check_number("lambda_", self.lambda_)]))[0]
