"""The base of every estimator: scikit-learn's conventions, named columns and ``save``."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from tfml._base.frames import as_pandas
from tfml._base.saving import Saveable
from tfml._base.validation import as_matrix, column_labels, column_names, listed


class Estimator(Saveable, BaseEstimator):
    """``fit`` checks its input, learns, and only then sets attributes, ``_note_columns`` last.

    In that order, a fit that fails or is interrupted leaves the previous model whole.
    """

    n_features_in_: int
    feature_names_in_: np.ndarray
    _columns: list[str] | None

    def __sklearn_is_fitted__(self) -> bool:
        # The usual test, any name that ends in "_", would be fooled by the parameter lambda_.
        return hasattr(self, "n_features_in_")

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")

    def _note_columns(self, X: Any, n_features: int) -> None:
        """Remember the columns of the user's training input, and count as fitted."""
        self._columns = column_names(X)
        self.__dict__.pop("feature_names_in_", None)
        if self._columns and all(isinstance(label, str) for label in column_labels(X)):
            self.feature_names_in_ = np.array(self._columns, dtype=object)
        self.n_features_in_ = n_features

    def _in_fitted_order(self, X: Any, name: str = "X") -> Any:
        """A pandas frame with its columns in the order of training; any other input as it is."""
        self._check_fitted()
        X = as_pandas(X)
        given, fitted = column_names(X), self._columns
        if given is None or fitted is None or given == fitted:
            return X
        position, known = {label: j for j, label in enumerate(given)}, set(fitted)
        faults = {
            "missing": [label for label in fitted if label not in position],
            "new": [label for label in given if label not in known],
            "repeated": [label for j, label in enumerate(given) if position[label] != j],
        }
        if any(faults.values()) or len(given) != len(fitted):
            found = "; ".join(f"{kind}: {listed(which)}" for kind, which in faults.items() if which)
            raise ValueError(
                f"The columns of {name} differ from those that {type(self).__name__} was fitted "
                f"on ({found or 'it had repeated names'}). Pass these: {listed(fitted, most=20)}."
            )
        if hasattr(X, "iloc"):
            return X.iloc[:, [position[label] for label in fitted]]
        return X[fitted]

    def _new_matrix(self, X: Any, name: str = "X", *, keep_float32: bool = False) -> np.ndarray:
        """New examples as a finite float array, with the columns of training."""
        values = as_matrix(self._in_fitted_order(X, name), name, keep_float32=keep_float32)
        self._check_width(values.shape[1], name)
        return values

    def _check_width(self, n_features: int, name: str = "X") -> None:
        if n_features != self.n_features_in_:
            raise ValueError(
                f"{name} has {n_features} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
