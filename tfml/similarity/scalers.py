"""The scalings as estimators: fitted on training data, applied to any, and invertible."""

import math
from typing import Any, Self

import numpy as np
from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from tfml._base.estimator import Estimator
from tfml._base.validation import as_matrix, check_number
from tfml.similarity.scalings import METHODS, rescale, restore


class _Scaler(OneToOneFeatureMixin, TransformerMixin, Estimator):
    _method: str

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn ``shift_`` and ``spread_``, one number for each column."""
        values = as_matrix(X, keep_float32=True)
        self.shift_, self.spread_ = METHODS[self._method](values)
        self._note_columns(X, values.shape[1])
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Scale X. New data can fall outside the range of the training data, and is not clipped."""
        return rescale(self._new_matrix(X, keep_float32=True), self.shift_, self.spread_)

    def inverse_transform(self, X: Any) -> np.ndarray:
        """Scaled data back in its own units."""
        return restore(self._new_matrix(X, keep_float32=True), self.shift_, self.spread_)


class ZScoreScaler(_Scaler):
    """(X − μ) / σ. ``shift_`` is μ and ``spread_`` is σ, or 1 for a constant column."""

    _method = "z-score"


class MaxScaler(_Scaler):
    """X / max |X|, which keeps zeros and signs. ``spread_`` is the maximum, or 1 if that is 0."""

    _method = "max"


class MinMaxScaler(_Scaler):
    """a + (X − X_min)(b − a) / (X_max − X_min), where ``feature_range`` is (a, b).

    ``shift_`` is X_min and ``spread_`` is X_max − X_min. A constant column becomes a.
    """

    _method = "min-max"

    def __init__(self, feature_range: tuple[float, float] = (0, 1)) -> None:
        self.feature_range = feature_range

    def fit(self, X: Any, y: Any = None) -> Self:
        self._ends()
        return super().fit(X)

    def transform(self, X: Any) -> np.ndarray:
        scaled, (a, b) = super().transform(X), self._ends()
        if (a, b) != (0, 1):
            scaled *= b - a
            scaled += a
        return scaled

    def inverse_transform(self, X: Any) -> np.ndarray:
        a, b = self._ends()
        return super().inverse_transform(
            X if (a, b) == (0, 1) else (self._new_matrix(X) - a) / (b - a)
        )

    def _ends(self) -> tuple[float, float]:
        if np.shape(self.feature_range) != (2,):
            raise ValueError(f"feature_range must be a pair (a, b); got {self.feature_range!r}.")
        a = check_number("The start of feature_range", self.feature_range[0], -math.inf)
        return a, check_number("The end of feature_range", self.feature_range[1], a, above_low=True)
