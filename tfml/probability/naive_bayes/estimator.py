"""Naive Bayes as an estimator."""

import warnings
from dataclasses import fields
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import log_softmax
from sklearn.base import ClassifierMixin

from tfml._base.columns import ColumnKinds, Columns, read_columns
from tfml._base.estimator import Estimator
from tfml._base.labels import paired_rows, row_weights
from tfml._base.rounding import constant_columns, rounding_of, snapped
from tfml._base.tables import as_table, has_gaps, without_repeats
from tfml._base.validation import check_integer, check_number, check_option, column_names, listed
from tfml.probability.naive_bayes._fast import MeasurementEvidence, WordEvidence, word_counts
from tfml.probability.naive_bayes.class_labels import encoded, united
from tfml.probability.naive_bayes.features import (
    as_examples,
    as_words,
    deviations,
    filled,
    only,
    origin_for,
    padded,
)
from tfml.probability.naive_bayes.frequencies import Frequencies
from tfml.probability.naive_bayes.lecture import (
    class_gaussians,
    class_sums,
    fit_naive_bayes,
    laplace_smoothing,
)
from tfml.probability.naive_bayes.roles import (
    JUDGED_ROWS,
    often_zero,
    some_rows,
    words_and_gaussians,
)

_KIND_OF = {"binary": "flag", "counts": "count", "gaussian": "measurement"}


class NaiveBayes(ClassifierMixin, Estimator):
    """p(y | x) ∝ p(y) Π_d p(x_d | y): the features are taken to be independent within each class.

    Parameters
    ----------
    alpha : float
        The pseudocount added to every count. 1 is Laplace smoothing, and 0 maximum likelihood.
    features : "auto", "binary", "counts" or "gaussian"
        "auto" gives each column the model that suits its kind, and leaves out any gaps. The others
        give all columns one model: words that are present if above 0, counted words, or Gaussians.
    class_alpha : float or None
        The pseudocount for the classes. None means ``alpha``, as in the slides; scikit-learn
        uses 0.
    column_kinds : str, list or dict, optional
        "measurement", "count", "flag" or "category": one for all columns, one for each, or a dict
        by name or position. The others are judged from their values. It needs ``features="auto"``.

    Attributes
    ----------
    classes_ : array of shape (K,)
        The labels, sorted.
    column_kinds_ : array of shape (D,)
        The kind of each column.
    class_count_, feature_count_ : arrays of shapes (K,) and (K, D)
        The counts N_k and N_kd. They are dense, even if X is sparse.
    prior_, phi_ : arrays of shapes (K,) and (K, D)
        The probabilities of the classes, and of their words. Any column that is often 0 is a word,
        and the others' ``phi_`` is NaN.
    measured_ : array of shape (M,)
        The positions of the columns that have Gaussians.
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
    _words: np.ndarray
    # These are for features="auto". A model without them has only words and Gaussians.
    _reading: Columns | None = None
    _frequencies: Frequencies | None = None
    _gap_count: np.ndarray | None = None  # (K, D), once there has been a gap.
    # The file of a model of words alone may lack these.
    measured_: np.ndarray = np.empty(0, dtype=int)
    _origin: np.ndarray = np.empty(0)
    _sums: np.ndarray = np.empty(0)
    _gaussians: tuple[np.ndarray, np.ndarray] = (np.empty((0, 0)), np.empty((0, 0)))

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        features: str = "auto",
        class_alpha: float | None = None,
        column_kinds: ColumnKinds = None,
    ) -> None:
        self.alpha = alpha
        self.features = features
        self.class_alpha = class_alpha
        self.column_kinds = column_kinds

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
        """Add a batch to the counts. It may bring new classes, values and levels.

        The first batch settles ``column_kinds_``, and which columns are words and Gaussians.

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
        weights = row_weights(sample_weight, X, len(predicted))
        return float(np.average(given[codes] == known[predicted], weights=weights))

    @property
    def column_kinds_(self) -> np.ndarray:
        self._check_fitted()
        if self._reading:
            return self._reading.kinds
        kinds = np.full(self.n_features_in_, _KIND_OF.get(self._features, "flag"), dtype=object)
        kinds[self.measured_] = "measurement"
        return kinds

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
        reading, values = self._read(X, to_earlier)
        (N, D), names = values.shape, self._columns if to_earlier else column_names(X)
        present, codes = encoded(paired_rows(y, X), N)
        classes = united([present, *known]) if known else present
        codes, K = np.searchsorted(classes, present)[codes], len(classes)
        some = some_rows(N) if reading else slice(0)
        sample = values[some] if reading else None
        if to_earlier:
            words, measured = self._words, self.measured_
        elif reading:
            words, measured = words_and_gaussians(reading, sample, codes[some])
        else:
            measured, words = np.split(np.arange(D), [D if self.features == "gaussian" else 0])

        origin, sums = self._summed(X, only(values, measured), measured, codes, K, to_earlier)
        N_k = np.bincount(codes, minlength=K).astype(float)
        x = as_words(filled(only(values, words), 0), self.features, names or range(D))
        N_kd = word_counts(x, codes, K)
        gaps = word_counts(1.0 * np.isnan(values), codes, K) if has_gaps(values) else None
        if self.features == "binary" and not to_earlier:
            _warn_of_measurements(values, N_kd.sum(axis=0) > N / 2, names or range(D))
        frequencies = Frequencies.empty(reading, words, K) if reading else None
        if to_earlier:
            rows = np.searchsorted(classes, self.classes_)
            N_k[rows] += self.class_count_
            N_kd[rows] += only(self.feature_count_, words)
            sums[rows] += self._sums
            if self._gap_count is not None:
                gaps = np.zeros((K, D)) if gaps is None else gaps
                gaps[rows] += self._gap_count
            if reading and self._reading and self._frequencies:
                frequencies = self._frequencies.with_classes(rows, K)
        counts = padded(N_kd, words, D, 0)
        if reading and frequencies:
            frequencies = frequencies.with_levels(self._reading if to_earlier else None, reading)
            frequencies = frequencies.with_values(sample, N, reading, measured)
            frequencies = frequencies.with_examples(values, codes, counts, alpha)

        prior, phi = laplace_smoothing.unchecked(N_k, class_alpha), N_kd
        if len(words):  # One row of totals stands for all of a class's examples.
            _, phi = fit_naive_bayes.unchecked(
                N_kd, np.arange(K), alpha, features=self.features, sizes=N_k
            )
        self._gaussians = class_gaussians.unchecked(N_k, *np.hsplit(sums, 2), alpha)
        self.classes_, self.class_count_, self.prior_ = classes, N_k, prior
        self.feature_count_, self.phi_ = counts, padded(phi, words, D, np.nan)
        self._words, self.measured_, self._origin, self._sums = words, measured, origin, sums
        self._features, self._reading, self._frequencies = self.features, reading, frequencies
        self._gap_count = gaps
        if gaps is not None:
            self._leave_out(gaps, alpha)
        self._prepare_predictions()
        if not to_earlier:
            self._note_columns(X, D)
        return self

    def _leave_out(self, gaps: np.ndarray, alpha: float) -> None:
        """Fit each column that has gaps again, with N_k counting only the examples that have it."""
        N_k = self.class_count_[:, None] - gaps  # (K, D)
        has_some = gaps.any(axis=0) & N_k.any(axis=0)
        words = self._words[has_some[self._words]]
        present = self.feature_count_[:, words]
        outcomes = np.dstack([present, N_k[:, words] - present])
        self.phi_[:, words] = laplace_smoothing.unchecked(outcomes, alpha)[..., 0]
        (mu, var), (sums, squares) = self._gaussians, np.hsplit(self._sums, 2)
        for j in np.flatnonzero(has_some[self.measured_]):
            column = N_k[:, self.measured_[j]], sums[:, [j]], squares[:, [j]]
            mu[:, [j]], var[:, [j]] = class_gaussians.unchecked(*column, alpha)

    def _summed(
        self, X: Any, x: Any, measured: np.ndarray, y: np.ndarray, K: int, to_earlier: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """An origin, and each class's Σz and Σz². Taking z = x - origin keeps their digits."""
        origin = self._origin if to_earlier else origin_for(x)
        x = filled(x, origin)  # A gap then adds nothing to either sum.
        if len(measured) and not sparse.issparse(x):
            rounding = rounding_of(self._in_fitted_order(X) if to_earlier else X)
            rounding = rounding[measured] if np.ndim(rounding) else rounding
            constant = np.flatnonzero(constant_columns(x, rounding))
            x = snapped(x, constant, origin[constant], rounding)
        sums, squares = np.zeros((2, K, len(origin)))
        for rows, z in deviations(x, origin, at_least=512) if len(origin) else ():
            sums += class_sums.unchecked(z, y[rows], K)
            squares += class_sums.unchecked(z * z, y[rows], K)
        return origin, np.hstack([sums, squares])

    def _read(self, X: Any, to_earlier: bool) -> tuple[Columns | None, Any]:
        """The reading of the columns, if they are of mixed kinds, and a batch as numbers."""
        if to_earlier:
            reading = self._reading and self._reading.with_levels_of(self._in_fitted_order(X))
            return reading, self._new_examples(X, reading)
        check_option("features", self.features, ["auto", *_KIND_OF])
        if self.features == "auto":
            table = without_repeats(as_table(X))
            names = column_names(X)
            reading = read_columns(table, self.column_kinds, names=names, most_rows=JUDGED_ROWS)
            return reading, reading.encode(table)
        if self.column_kinds is not None:
            raise ValueError(
                f"features={self.features!r} gives all columns one model, so column_kinds would do "
                "nothing. Leave out one of the two."
            )
        return None, as_examples(X, self.features)

    def _log_joint(self, X: Any) -> np.ndarray:
        """log p(x, class), but for a number that is added to each row."""
        values = self._new_examples(X, self._reading)
        names = self._columns or range(values.shape[1])
        if has_gaps(words := only(values, self._words)):
            log_joint = self._word_evidence.scores_with_gaps(words)
        else:
            log_joint = self._word_evidence.scores(as_words(words, self._features, names))
        if len(self.measured_):
            log_joint += self._measurement_evidence.scores(only(values, self.measured_))
        if self._frequencies:
            self._frequencies.add_scores(values, log_joint)
        return log_joint

    def _prepare_predictions(self) -> None:
        phi = only(self.phi_, self._words)
        extra = self._frequencies.of_presence() if self._frequencies else None
        if self._reading and not (seen := self.feature_count_.sum(axis=0)[self._words] > 0).all():
            # Smoothing makes such a word likelier in a smaller class. Thousands would rule it out.
            phi = np.where(seen, phi, phi.min(axis=0))
        self._word_evidence = WordEvidence(self.prior_, phi, self._features, extra)
        if len(self.measured_):
            self._measurement_evidence = MeasurementEvidence(self._origin, *self._gaussians)

    def _new_examples(self, X: Any, reading: Columns | None) -> Any:
        table = as_table(self._in_fitted_order(X))
        self._check_width(table.shape[1])
        return reading.encode(table) if reading else as_examples(table, self._features)

    def _state(self) -> dict[str, Any]:
        state = {name: each for name, each in super()._state().items() if "evidence" not in name}
        for name in "_reading", "_frequencies":
            if part := state.get(name):
                state[name] = {each.name: getattr(part, each.name) for each in fields(part)}
        return state

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if state.get("_reading"):
            self._reading = Columns(**state["_reading"])
            self._frequencies = Frequencies(**state["_frequencies"])
        if self.__sklearn_is_fitted__():
            others = np.delete(np.arange(self.n_features_in_), self.measured_)
            self._words = state.get("_words", others)
            self._prepare_predictions()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        words_only = self.features in ("binary", "counts")
        tags.input_tags.sparse, tags.input_tags.positive_only = True, words_only
        tags.input_tags.allow_nan = self.features == "auto"
        tags.classifier_tags.poor_score = words_only  # The checks score it on measurements.
        return tags


def _warn_of_measurements(X: Any, common: np.ndarray, names: Any) -> None:
    if not common.any():
        return
    sample = X[:: 1 + X.shape[0] // 200][:, common]
    sample = sample.toarray() if sparse.issparse(sample) else sample
    measured = (((sample > 9) | (sample % 1 != 0)).mean(axis=0) > 0.5) & ~often_zero(sample)
    if found := [names[d] for d in np.flatnonzero(common)[measured]]:
        warnings.warn(
            f"Column {listed(found)} of X is seldom 0, so as a binary word it tells next to "
            "nothing. Use features='auto'.",
            stacklevel=4,
        )
