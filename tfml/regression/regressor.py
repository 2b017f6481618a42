"""What the five estimators share: y is one number for each row of X."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d

from tfml._base.estimator import Estimator
from tfml._base.labels import paired_rows, row_weights
from tfml._base.validation import as_matrix, as_vector


class Regressor(RegressorMixin, Estimator):
    """The base of an estimator that predicts a number."""

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² = 1 - Σ (y - prediction)² / Σ (y - mean of y)².

        Parameters
        ----------
        X : array or frame of shape (N, D)
            One example in each row.
        y : array of shape (N,)
            The true values.
        sample_weight : array of shape (N,), optional
            How much each row counts.

        Returns
        -------
        r_squared : float
            It is 1 for perfect predictions, and 0 for those as good as the mean of y.
        """
        predicted = self.predict(X)
        y = as_vector(paired_rows(y, X), length=len(predicted))
        mean = partial(np.average, weights=row_weights(sample_weight, X, len(y)))
        error, spread = mean((y - predicted) ** 2), mean((y - mean(y)) ** 2)
        return float(1 - error / spread if y.min() < y.max() else error == 0)

    @staticmethod
    def _training_data(X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        inputs = as_matrix(X, keep_float32=True)
        target = as_vector(paired_rows(y, X), length=len(inputs))
        if np.asarray(y).ndim == 2:
            column_or_1d(target[:, None], warn=True)  # scikit-learn's convention is to say so.
        return inputs, target
