"""Naive Bayes as an estimator."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin

from tfml._base.estimator import Estimator
from tfml._base.labels import paired_rows
from tfml._base.validation import check_integer, check_number, check_option, column_names, listed
from tfml.probability.class_labels import encoded, united
from tfml.probability.features import as_examples, find_measurements, split_columns, without
from tfml.probability.measurements import class_gaussians, class_sums, log_likelihood
from tfml.probability.naive_bayes import (
    LogJoint,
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
    features : "binary", where any value above 0 means present; "counts"; or "gaussian", for
        measurements. "auto" is "binary", but for the columns that are plainly measurements.
    class_alpha : the pseudocount for the classes. None means ``alpha``, as in the slides;
        scikit-learn uses 0.

    Attributes
    ----------
    classes_ : the K labels, sorted.
    class_count_, feature_count_ : N_k (K,) and N_kd (K, D).
    prior_, phi_ : the probabilities of the classes (K,) and of their words (K, D).
    measured_ : the positions of the M columns that are measurements. Their ``phi_`` is NaN.
    means_, variances_ : each class's Gaussians for those columns, (K, M).
    """

    classes_: np.ndarray
    class_count_: np.ndarray
    feature_count_: np.ndarray
    _features: str
    # The file of a model of words alone may lack these.
    measured_: np.ndarray = np.empty(0, dtype=int)
    _origin: np.ndarray = np.empty(0)
    _sums: np.ndarray = np.empty(0)
    _gaussians: tuple[np.ndarray, np.ndarray] = (np.empty((0, 0)), np.empty((0, 0)))

    def __init__(
        self, alpha: float = 1.0, *, features: str = "auto", class_alpha: float | None = None
    ) -> None:
        self.alpha = alpha
        self.features = features
        self.class_alpha = class_alpha

    def fit(self, X: Any, y: Any) -> Self:
        return self._add(X, y, known=[], to_earlier=False)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Add a batch to the counts. The result is that of one ``fit`` on all the batches.

        A class may first appear in any batch. ``classes`` lists some ahead of their examples.
        The first batch decides which columns are measurements.
        """
        fitted = self.__sklearn_is_fitted__()
        if fitted and self.features != self._features:
            raise ValueError(f"The counts so far are for features={self._features!r}: call fit.")
        known = [self.classes_] if fitted else []
        known += [] if classes is None else [encoded(classes)[0]]
        return self._add(X, y, known, to_earlier=fitted)

    def predict_log_proba(self, X: Any) -> np.ndarray:
        return log_normalize(self._log_joint(X))

    def predict_proba(self, X: Any) -> np.ndarray:
        """p(class | x), with one column for each of ``classes_``."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> np.ndarray:
        best = self._log_joint(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows whose class is predicted rightly."""
        predicted = self._log_joint(X).argmax(axis=1)
        classes, codes = encoded(paired_rows(y, X), len(predicted))
        labels = united([classes, self.classes_])
        given, known = np.searchsorted(labels, classes), np.searchsorted(labels, self.classes_)
        weights = paired_rows(sample_weight, X, "sample_weight")
        return float(np.average(given[codes] == known[predicted], weights=weights))

    @property
    def means_(self) -> np.ndarray:
        self._check_fitted()
        return self._gaussians[0] + self._origin

    @property
    def variances_(self) -> np.ndarray:
        self._check_fitted()
        return self._gaussians[1]

    def most_telling(self, n: int = 10, names: Any = None) -> pd.DataFrame:
        """For each class, up to n words that favour it most: ``class``, ``feature``, ``ratio``.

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

    def _add(self, X: Any, y: Any, known: list[np.ndarray], to_earlier: bool) -> Self:
        """Count this batch, perhaps add the earlier counts, and set all that follows from them."""
        alpha = check_number("alpha", self.alpha)
        class_alpha = alpha if self.class_alpha is None else self.class_alpha
        class_alpha = check_number("class_alpha", class_alpha)
        if to_earlier:
            values, names, measured = self._new_examples(X), self._columns, self.measured_
        else:
            check_option("features", self.features, ["auto", "binary", "counts", "gaussian"])
            values, names = as_examples(X, self.features), column_names(X)
            measured = self._choose_measurements(values, names)
        present, codes = encoded(paired_rows(y, X), values.shape[0])
        classes = united([present, *known]) if known else present
        codes, K, D = np.searchsorted(classes, present)[codes], len(classes), values.shape[1]

        words, measurements = split_columns(values, measured, self.features, names)
        origin = self._origin if to_earlier else measurements[0].astype(float)
        (class_count, word_count), sums = count_words(words, codes, K), np.empty((K, 0))
        if len(measured):
            sums = class_sums(measurements, origin, codes, K)
            # A count of 0 holds each measured column's place.
            word_count = np.insert(word_count, measured - np.arange(len(measured)), 0, axis=1)
        if to_earlier:
            rows = np.searchsorted(classes, self.classes_)
            class_count[rows] += self.class_count_
            word_count[rows] += self.feature_count_
            sums[rows] += self._sums

        prior = smoothed(class_count, class_alpha)
        phi = word_probabilities(class_count, word_count, alpha, self.features)
        phi[:, measured] = np.nan
        gaussians = class_gaussians(class_count, sums, alpha)
        self._word_joint = LogJoint(prior, without(phi, measured), self.features)
        self.classes_, self.class_count_, self.feature_count_ = classes, class_count, word_count
        self.prior_, self.phi_, self._features = prior, phi, self.features
        self.measured_, self._origin = measured, origin
        self._sums, self._gaussians = sums, gaussians
        if not to_earlier:
            self._note_columns(X, D)
        return self

    def _choose_measurements(self, X: Any, names: list[str] | None) -> np.ndarray:
        if self.features in ("counts", "gaussian"):
            return np.arange(X.shape[1] if self.features == "gaussian" else 0)
        found = find_measurements(X)
        if self.features == "binary" and len(found):
            warnings.warn(
                f"Column {listed([names[d] for d in found] if names else found)} of X is seldom 0, "
                "so as a binary word it tells next to nothing. Use features='auto'.",
                stacklevel=4,
            )
        return found if self.features == "auto" else found[:0]

    def _log_joint(self, X: Any) -> np.ndarray:
        values = self._new_examples(X)
        words, measurements = split_columns(values, self.measured_, self._features, self._columns)
        log_joint = self._word_joint(words)
        if len(self.measured_):
            log_joint += log_likelihood(measurements, self._origin, *self._gaussians)
        return log_joint

    def _new_examples(self, X: Any) -> Any:
        values = as_examples(self._in_fitted_order(X), self._features)
        self._check_width(values.shape[1])
        return values

    def _state(self) -> dict[str, Any]:
        return {name: value for name, value in super()._state().items() if name != "_word_joint"}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if self.__sklearn_is_fitted__():
            phi = without(self.phi_, self.measured_)
            self._word_joint = LogJoint(self.prior_, phi, self._features)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        words_only = self.features in ("binary", "counts")
        tags.input_tags.sparse, tags.input_tags.positive_only = True, words_only
        tags.classifier_tags.poor_score = words_only  # The checks score it on measurements.
        return tags
