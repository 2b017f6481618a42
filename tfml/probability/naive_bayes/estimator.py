"""Naive Bayes as an estimator."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import log_softmax
from sklearn.base import ClassifierMixin

from tfml._base.blocks import shifted_blocks
from tfml._base.estimator import Estimator
from tfml._base.labels import paired_rows
from tfml._base.validation import check_integer, check_number, check_option, column_names, listed
from tfml.probability.naive_bayes._fast import MeasurementEvidence, WordEvidence, word_counts
from tfml.probability.naive_bayes.class_labels import encoded, united
from tfml.probability.naive_bayes.features import (
    as_examples,
    find_measurements,
    padded,
    split_columns,
    without,
)
from tfml.probability.naive_bayes.lecture import (
    class_gaussians,
    class_sums,
    fit_naive_bayes,
    laplace_smoothing,
)


class NaiveBayes(ClassifierMixin, Estimator):
    """p(y | x) ∝ p(y) Π_d p(x_d | y): the features are taken to be independent within each class.

    Parameters
    ----------
    alpha : float
        The pseudocount added to every count. 1 is Laplace smoothing, and 0 maximum likelihood.
    features : "auto", "binary", "counts" or "gaussian"
        A binary word is present if its value is above 0. "gaussian" is for measurements. "auto"
        is "binary", but for the columns that are plainly measurements.
    class_alpha : float or None
        The pseudocount for the classes. None means ``alpha``, as in the slides; scikit-learn
        uses 0.

    Attributes
    ----------
    classes_ : array of shape (K,)
        The labels, sorted.
    class_count_, feature_count_ : arrays of shapes (K,) and (K, D)
        The counts N_k and N_kd. They are dense, even if X is sparse.
    prior_, phi_ : arrays of shapes (K,) and (K, D)
        The probabilities of the classes, and of their words.
    measured_ : array of shape (M,)
        The positions of the columns that are measurements. Their ``phi_`` is NaN.
    means_, variances_ : arrays of shape (K, M)
        Each class's Gaussians for those columns.

    Examples
    --------
    With one pseudocount, the word has probability 3/4 in spam and 1/4 in ham.

    >>> model = NaiveBayes().fit([[1], [1], [0], [0]], ["spam", "spam", "ham", "ham"])
    >>> model.predict_proba([[1]])
    array([[0.25, 0.75]])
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
        """Count the examples, and forget any earlier ones.

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (N, D)
            One example in each row.
        y : array of shape (N,)
            Their classes: text, whole numbers or categories.

        Returns
        -------
        self : NaiveBayes
        """
        return self._add(X, y, known=[], to_earlier=False)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Add a batch to the counts. The result is that of one ``fit`` on all the batches.

        The first batch decides which columns are measurements.

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (N, D)
            One example in each row.
        y : array of shape (N,)
            Their classes: text, whole numbers or categories.
        classes : list, optional
            Classes to know ahead of their examples. A class may also first appear in any batch.

        Returns
        -------
        self : NaiveBayes
        """
        fitted = self.__sklearn_is_fitted__()
        if fitted and self.features != self._features:
            raise ValueError(f"The counts so far are for features={self._features!r}: call fit.")
        known = [self.classes_] if fitted else []
        known += [] if classes is None else [encoded(classes)[0]]
        return self._add(X, y, known, to_earlier=fitted)

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """log p(class | x).

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (N, D)
            One example in each row.

        Returns
        -------
        log_p : array of shape (N, K)
            One column for each of ``classes_``.
        """
        return log_softmax(self._log_joint(X), axis=1)

    def predict_proba(self, X: Any) -> np.ndarray:
        """p(class | x).

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (N, D)
            One example in each row.

        Returns
        -------
        p : array of shape (N, K)
            One column for each of ``classes_``.
        """
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class of each example.

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (N, D)
            One example in each row.

        Returns
        -------
        labels : array of shape (N,)
        """
        best = self._log_joint(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows whose class is predicted rightly.

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (N, D)
            One example in each row.
        y : array of shape (N,)
            Their classes: text, whole numbers or categories.
        sample_weight : array of shape (N,), optional
            How much each row counts.

        Returns
        -------
        accuracy : float
        """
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
        """The words seen in each class with the highest p(word | class) / p(word | another class).

        Parameters
        ----------
        n : int
            The most words to list for a class.
        names : list, optional
            The features' names, such as a vectoriser's ``get_feature_names_out()``. A frame's
            columns need none.

        Returns
        -------
        telling : DataFrame
            It has the columns ``class``, ``feature`` and ``ratio``.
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
        N_k = np.bincount(codes, minlength=K).astype(float)
        N_kd = word_counts(words, codes, K)
        sums = _sums_and_squares(measurements, origin, codes, K)
        if to_earlier:
            rows = np.searchsorted(classes, self.classes_)
            N_k[rows] += self.class_count_
            N_kd[rows] += without(self.feature_count_, measured)
            sums[rows] += self._sums

        prior, phi = laplace_smoothing.unchecked(N_k, class_alpha), N_kd
        if words.shape[1]:  # One row of totals stands for all of a class's examples.
            _, phi = fit_naive_bayes.unchecked(
                N_kd, np.arange(K), alpha, features=self.features, sizes=N_k
            )
        self._gaussians = class_gaussians.unchecked(N_k, *np.hsplit(sums, 2), alpha)
        self.classes_, self.class_count_, self.prior_ = classes, N_k, prior
        self.feature_count_, self.phi_ = padded(N_kd, measured, 0), padded(phi, measured, np.nan)
        self.measured_, self._origin, self._sums = measured, origin, sums
        self._features = self.features
        self._prepare_predictions()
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
        """log p(x, class), but for a number that is added to each row."""
        values = self._new_examples(X)
        words, measurements = split_columns(values, self.measured_, self._features, self._columns)
        log_joint = self._word_evidence.scores(words)
        if len(self.measured_):
            log_joint += self._measurement_evidence.scores(measurements)
        return log_joint

    def _prepare_predictions(self) -> None:
        phi = without(self.phi_, self.measured_)
        self._word_evidence = WordEvidence(self.prior_, phi, self._features)
        if len(self.measured_):
            self._measurement_evidence = MeasurementEvidence(self._origin, *self._gaussians)

    def _new_examples(self, X: Any) -> Any:
        values = as_examples(self._in_fitted_order(X), self._features)
        self._check_width(values.shape[1])
        return values

    def _state(self) -> dict[str, Any]:
        return {name: each for name, each in super()._state().items() if "evidence" not in name}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if self.__sklearn_is_fitted__():
            self._prepare_predictions()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        words_only = self.features in ("binary", "counts")
        tags.input_tags.sparse, tags.input_tags.positive_only = True, words_only
        tags.classifier_tags.poor_score = words_only  # The checks score it on measurements.
        return tags


def _sums_and_squares(X: np.ndarray, origin: np.ndarray, y: np.ndarray, K: int) -> np.ndarray:
    """Σz and Σz² in each class, side by side, where z = x - origin keeps the squares' digits."""
    sums, squares = np.zeros((2, K, len(origin)))
    for rows, z in shifted_blocks(X, origin, at_least=512) if X.size else ():
        sums += class_sums.unchecked(z, y[rows], K)
        squares += class_sums.unchecked(np.square(z, out=z), y[rows], K)
    return np.hstack([sums, squares])
