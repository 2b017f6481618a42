"""The scalings as estimators: fitted on training data, applied to any, and invertible."""

import math
from typing import Any, Self

import numpy as np
from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from tfml._base.estimator import Estimator
from tfml._base.rounding import constant_columns, rounding_of, snapped
from tfml._base.validation import as_matrix, check_number
from tfml.similarity._fast import extreme_rows
from tfml.similarity.lecture import rescale, scale


class _Scaler(OneToOneFeatureMixin, TransformerMixin, Estimator):
    _method: str
    # The constant columns, their values, and each column's rounding. Older files lack them.
    _constants: tuple[np.ndarray, np.ndarray, Any] = (np.empty(0, int), np.empty(0), 0.0)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn ``shift_`` and ``spread_``, one number for each column.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            The training data.
        y : ignored

        Returns
        -------
        self
        """
        self._range()
        values, rounding = as_matrix(X, keep_float32=True), rounding_of(X)
        constant = np.flatnonzero(constant_columns(values, rounding))
        constants = constant, values[0, constant].astype(float), rounding
        values = snapped(values, *constants)
        train = values if self._method == "z-score" else extreme_rows(values)
        found = scale.unchecked(train, train[:1], self._method, with_statistics=True)
        _, self.shift_, self.spread_ = found
        self._constants = constants
        self._note_columns(X, values.shape[1])
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Scale X by the statistics of the training data.

        Parameters
        ----------
        X : array or frame of shape (p, n)
            It may fall outside the range of the training data, and is not clipped.

        Returns
        -------
        scaled : array of shape (p, n)
        """
        values, (a, b) = self._new_matrix(X, keep_float32=True), self._range()
        constant, levels, rounding = self._constants
        if len(constant):
            rounding = np.maximum(rounding, rounding_of(self._in_fitted_order(X)))
            values = snapped(values, constant, levels, rounding)
        scaled = rescale.unchecked(values, self.shift_, self.spread_)
        if (a, b) != (0, 1):
            scaled *= b - a
            scaled += a
        return scaled

    def inverse_transform(self, X: Any) -> np.ndarray:
        """Put scaled data back in its own units.

        Parameters
        ----------
        X : array or frame of shape (p, n)
            Data as ``transform`` gives it.

        Returns
        -------
        original : array of shape (p, n)
        """
        values, (a, b) = self._new_matrix(X, keep_float32=True), self._range()
        original = np.subtract(values, a, dtype=float)
        original *= self.spread_ / (b - a)
        original += self.shift_
        return original

    def _range(self) -> tuple[float, float]:
        """Where 0 and 1 are moved to, after the scaling."""
        return 0, 1


class ZScoreScaler(_Scaler):
    """(X − μ) / σ, which gives each training column a mean of 0 and a deviation of 1.

    Attributes
    ----------
    shift_, spread_ : arrays of shape (n,)
        μ and σ. A constant column has a ``spread_`` of 1.

    Examples
    --------
    >>> ZScoreScaler().fit([[1], [5]]).transform([[7]])
    array([[2.]])
    """

    _method = "z-score"


class MaxScaler(_Scaler):
    """X / max |X|, which keeps zeros and signs.

    Attributes
    ----------
    shift_, spread_ : arrays of shape (n,)
        Zeros, and max |X|. A column of zeros has a ``spread_`` of 1.

    Examples
    --------
    >>> MaxScaler().fit([[1], [-4]]).transform([[2]])
    array([[0.5]])
    """

    _method = "max"


class MinMaxScaler(_Scaler):
    """a + (X − X_min)(b − a) / (X_max − X_min), which puts the training data between a and b.

    Parameters
    ----------
    feature_range : pair of floats
        (a, b). A constant column becomes a.

    Attributes
    ----------
    shift_, spread_ : arrays of shape (n,)
        X_min and X_max − X_min. A constant column has a ``spread_`` of 1.

    Examples
    --------
    >>> MinMaxScaler().fit([[10], [30]]).transform([[15]])
    array([[0.25]])
    """

    _method = "min-max"

    def __init__(self, feature_range: tuple[float, float] = (0, 1)) -> None:
        self.feature_range = feature_range

    def _range(self) -> tuple[float, float]:
        if np.shape(self.feature_range) != (2,):
            raise ValueError(f"feature_range must be a pair (a, b); got {self.feature_range!r}.")
        a = check_number("The start of feature_range", self.feature_range[0], -math.inf)
        return a, check_number("The end of feature_range", self.feature_range[1], a, above_low=True)
