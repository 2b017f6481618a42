"""Naive Bayes as an estimator."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.utils import column_or_1d

from tfml._base.estimator import Estimator
from tfml._base.validation import check_integer, check_number, listed
from tfml.probability.naive_bayes import (
    LogJoint,
    as_features,
    count_words,
    log_normalize,
    smoothed,
    word_probabilities,
)


class NaiveBayes(ClassifierMixin, Estimator):
    """A classifier that takes the features to be independent within each class.

    Parameters
    ----------
    alpha : the pseudocount added to every count. 1 is Laplace smoothing, 0 maximum likelihood.
    features : "binary", where any value above 0 means present, or "counts".
    class_alpha : the pseudocount for the classes. None means ``alpha``, as in the slides;
        scikit-learn uses 0.

    Attributes
    ----------
    classes_ : the K labels, sorted.
    class_count_, feature_count_ : N_k (K,) and N_kd (K, D).
    prior_, phi_ : the probabilities of the classes (K,) and of their features (K, D).
    """

    classes_: np.ndarray
    class_count_: np.ndarray
    feature_count_: np.ndarray
    _features: str

    def __init__(
        self, alpha: float = 1.0, *, features: str = "binary", class_alpha: float | None = None
    ) -> None:
        self.alpha = alpha
        self.features = features
        self.class_alpha = class_alpha

    def fit(self, X: Any, y: Any) -> Self:
        values = as_features(X, self.features)
        classes, codes = _encoded(y)
        self._learn(classes, *count_words(values, codes, len(classes)))
        self._note_columns(X, values.shape[1])
        if self.features == "binary" and not sparse.issparse(values) and values.all():
            warnings.warn(
                "X has no zeros, so every feature is always present and tells nothing. Turn "
                "measurements into 0 and 1 (such as X > X.median()), or use features='counts'.",
                stacklevel=2,
            )
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Add a batch to the counts. The result is that of one ``fit`` on all the batches.

        A class may first appear in any batch. ``classes`` lists some ahead of their examples.
        """
        fitted = self.__sklearn_is_fitted__()
        if fitted and self.features != self._features:
            raise ValueError(f"The counts so far are for features={self._features!r}: call fit.")
        values = self._new_features(X) if fitted else as_features(X, self.features)
        present, codes = _encoded(y)
        known = [self.classes_] if fitted else []
        labels = _united([present, *known, *([] if classes is None else [_encoded(classes)[0]])])
        counts = count_words(values, np.searchsorted(labels, present)[codes], len(labels))
        if fitted:
            rows = np.searchsorted(labels, self.classes_)
            counts[0][rows] += self.class_count_
            counts[1][rows] += self.feature_count_
        self._learn(labels, *counts)
        if not fitted:
            self._note_columns(X, values.shape[1])
        return self

    def predict_log_proba(self, X: Any) -> np.ndarray:
        values = self._new_features(X)
        return log_normalize(self._log_joint(values))

    def predict_proba(self, X: Any) -> np.ndarray:
        """p(class | x), with one column for each of ``classes_``."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> np.ndarray:
        values = self._new_features(X)
        return self.classes_[self._log_joint(values).argmax(axis=1)]

    def most_telling(self, n: int = 10, names: Any = None) -> pd.DataFrame:
        """For each class, up to n features that favour it most: ``class``, ``feature``, ``ratio``.

        The ratio is p(feature | class) / p(feature | another class). ``names`` are the features'
        names, such as a vectoriser's ``get_feature_names_out()``; a frame's columns need none.
        """
        self._check_fitted()
        n, K = check_integer("n", n), len(self.classes_)
        names = np.asarray(
            (self._columns or range(self.n_features_in_)) if names is None else names
        )
        if names.shape != (self.n_features_in_,):
            raise ValueError(
                f"names must list {self.n_features_in_:,} features; got {names.shape}."
            )
        if K < 2:
            raise ValueError("Only one class has been seen, so no feature tells classes apart.")
        others = (1 - np.eye(K)) * self.prior_
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = self.phi_ / (others @ self.phi_ / others.sum(axis=1, keepdims=True))
        # Smoothing alone would make a word that was never seen look typical of the smaller class.
        ratios[self.feature_count_ == 0] = np.nan
        best = np.argsort(-ratios, axis=1, kind="stable")[:, :n]
        telling = pd.DataFrame(
            {
                "class": np.repeat(self.classes_, best.shape[1]),
                "feature": names[best.ravel()],
                "ratio": np.take_along_axis(ratios, best, axis=1).ravel(),
            }
        )
        return telling[telling["ratio"] > 1].reset_index(drop=True)

    def _learn(self, classes: np.ndarray, class_count: np.ndarray, word_count: np.ndarray) -> None:
        phi = word_probabilities(class_count, word_count, self.alpha, self.features)
        class_alpha = self.alpha if self.class_alpha is None else self.class_alpha
        prior = smoothed(class_count, check_number("class_alpha", class_alpha))
        self._log_joint, self._features = LogJoint(prior, phi, self.features), self.features
        self.classes_, self.class_count_, self.feature_count_ = classes, class_count, word_count
        self.prior_, self.phi_ = prior, phi

    def _new_features(self, X: Any) -> Any:
        values = as_features(self._in_fitted_order(X), self._features)
        self._check_width(values.shape[1])
        return values

    def _state(self) -> dict[str, Any]:
        return {name: value for name, value in super()._state().items() if name != "_log_joint"}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if self.__sklearn_is_fitted__():
            self._log_joint = LogJoint(self.prior_, self.phi_, self._features)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # The checks score it on measurements, not counts.
        return tags


def _encoded(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The sorted labels, and each example's position among them."""
    if y is None:
        raise ValueError("NaiveBayes requires y to be passed, but the target y is None.")
    # NumPy would turn a NaN in a list of text into the label "nan".
    labels = np.asarray(pd.Series(y) if isinstance(y, list) and np.ndim(y[:1]) == 1 else y)
    labels = labels if labels.ndim == 1 else column_or_1d(labels, warn=True)
    if labels.dtype.kind == "U":
        classes = np.unique(labels)
        return classes, np.searchsorted(classes, labels)
    codes, classes = pd.factorize(labels, sort=True)
    if (codes < 0).any():
        raise ValueError(f"y has no label (NaN) at row {codes.argmin()}. Drop such rows.")
    classes = _united([classes])
    if (
        classes.dtype.kind == "f"
        and not (np.isfinite(classes) & (classes == classes.round())).all()
    ):
        raise ValueError(
            f"Unknown label type: y is continuous or holds infinity ({listed(list(classes))}). "
            "Naive Bayes predicts classes."
        )
    return classes, codes


def _united(groups: list[np.ndarray]) -> np.ndarray:
    """The sorted labels of all the groups, which are either all text or all numbers."""
    labels = [label for group in groups for label in group.tolist()]
    if len({isinstance(label, str) for label in labels}) > 1:
        raise ValueError(f"The labels mix text and numbers: {listed(labels, most=10)}.")
    united = np.unique(np.concatenate(groups))
    return united if labels and isinstance(labels[0], str) else np.array(united.tolist())
