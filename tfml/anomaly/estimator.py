"""Anomaly detection for people with data."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import Tags

from tfml._base.chunks import Chunks
from tfml._base.columns import ColumnKinds, read_columns
from tfml._base.estimator import Estimator
from tfml._base.labels import paired_rows
from tfml._base.validation import (
    Seed,
    as_vector,
    check_integer,
    check_number,
    check_option,
    column_names,
    generator,
)
from tfml.anomaly import fitting
from tfml.anomaly.checks import Scores, as_labels
from tfml.anomaly.density import Density, Features
from tfml.anomaly.gaussian import Gaussian
from tfml.anomaly.lecture import precision_recall_f1, select_threshold
from tfml.anomaly.reading import Training, dense_table, encoded_chunks, read_training
from tfml.anomaly.threshold import lowest_scores, threshold
from tfml.anomaly.transforms import Transform


class GaussianAnomalyDetector(Estimator):
    """Fit a Gaussian to normal examples, and flag the new ones with p(x) < ε.

    Flags, counts and categories get smoothed probabilities in the product p(x), and a gap leaves
    its feature out.

    Parameters
    ----------
    transforms : "auto", None or dict
        ``"auto"`` picks a log or a power for each measurement that needs one, from the training
        data. None takes them as they are, as in the notes. A dict such as ``{"TSH": Log(0.1)}``
        maps column names, or positions, to transforms, and leaves the others as they are.
    covariance_type : "auto", "diag" or "full"
        ``"diag"`` fits one Gaussian to each measurement, as in the notes. ``"full"`` also learns
        how measurements and counts vary together. ``"auto"`` is "full" only for a mixture.
    false_alarm_rate : float
        Without labels, ε is set to flag this share of new normal examples.
    epsilon : float or None
        A density to use as ε in its place.
    n_components : int or "auto"
        1 is the notes' model. More make p(x) a mixture of Gaussians, for normal examples that come
        in groups or lie along curves. ``"auto"`` chooses the number on held-out examples.
    column_kinds : str, list, dict or None
        "measurement", "count", "flag" or "category": one for all columns, one for each, or a dict
        by name or position. The other columns are judged from their values.
    random_state : int, Generator or None
        The seed for a mixture's starts.

    Attributes
    ----------
    column_kinds_ : array of shape (n,)
        What each column was read as.
    transforms_ : list
        For each feature, its transform or None.
    mu_ : array of shape (n,)
        The means of the transformed features. A category has NaN.
    var_ : array of shape (n,) or (n, n)
        Their variances, or the full covariance of a single Gaussian, in which a flag stands alone.
    n_components_ : int
        The number of components.
    log_epsilon_ : float
        log ε. ``tune_threshold`` replaces it.

    Examples
    --------
    >>> detector = GaussianAnomalyDetector(epsilon=0.01).fit([[9], [11]])
    >>> detector.mu_, detector.var_
    (array([10.]), array([1.]))
    >>> detector.predict([[10], [15]])
    array([0, 1])
    """

    def __init__(
        self,
        *,
        transforms: str | Mapping[Any, Transform | None] | None = "auto",
        covariance_type: str = "auto",
        false_alarm_rate: float = 0.01,
        epsilon: float | None = None,
        n_components: int | str = 1,
        column_kinds: ColumnKinds = None,
        random_state: Seed = 0,
    ) -> None:
        self.transforms = transforms
        self.covariance_type = covariance_type
        self.false_alarm_rate = false_alarm_rate
        self.epsilon = epsilon
        self.n_components = n_components
        self.column_kinds = column_kinds
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn what is normal.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row, with any text and gaps. It may be Dask or memory-mapped.
        y : array of shape (m,), optional
            The examples marked 1 (or True) are anomalies, and are left out of the fit. With
            classes such as 1, 2 and 3, those outside the majority class are. With no majority, all
            must be of about equal size, and are all normal. ±1, text and gaps are errors.

        Returns
        -------
        self : GaussianAnomalyDetector
            The fitted detector.
        """
        self._fit(X, y)
        return self

    def score_samples(self, X: Any) -> np.ndarray:
        """log p of each example's transformed features.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        log_p : array of shape (m,)
            The lower, the more unusual. It is lazy for a Dask array.
        """
        return self._new_chunks(X).map(self._density.log_p)

    def decision_function(self, X: Any) -> np.ndarray:
        """log ε − log p: positive where ``predict`` gives 1, as for a binary classifier.

        scikit-learn's outlier detectors have the opposite sign, since they predict −1 there.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        margin : array of shape (m,)
            The higher, the more unusual. It is lazy for a Dask array.
        """
        log_p = self.score_samples(X)
        return self.log_epsilon_ - log_p

    def predict(self, X: Any) -> np.ndarray:
        """Flag the examples with p(x) < ε.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        flags : array of shape (m,)
            1 for an anomaly and 0 for a normal example. It is lazy for a Dask array.
        """
        return (self.decision_function(X) > 0).astype(int)

    def fit_predict(self, X: Any, y: Any = None) -> np.ndarray:
        """Fit to X, and flag its own most unusual examples, each judged by the others.

        On a small set ``predict`` flags fewer, because each pulls the Gaussian towards itself.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.
        y : array of shape (m,), optional
            As in ``fit``.

        Returns
        -------
        flags : array of shape (m,)
            1 for an anomaly and 0 for a normal example.
        """
        training, held_out = self._fit(X, y)
        anomalies, data = training.data.skipped, training.data.without(np.empty(0, np.intp))
        log_p = data.map(partial(self._density.log_p, left_out=True))
        if held_out is not None:
            log_p[training.rows] = held_out
        if len(anomalies):
            log_p[anomalies] = self._density.log_p(data.take(anomalies))
        return (log_p < self.log_epsilon_).astype(int)

    def tune_threshold(self, X_val: Any, y_val: Any) -> Self:
        """Set ε to the cut with the best F1, halfway in log p between the examples on either side.

        Parameters
        ----------
        X_val : array or frame of shape (m, n)
            The validation examples.
        y_val : array of shape (m,)
            1 for an anomaly, and 0 for a normal example.

        Returns
        -------
        self : GaussianAnomalyDetector
            The detector, with its new ``log_epsilon_``.
        """
        log_p = as_vector(self.score_samples(X_val), "X_val")
        lowest, _ = select_threshold(paired_rows(y_val, X_val, "y_val"), log_p)
        # Every ε up to the next example has that F1. Halfway leaves room on both sides.
        above = log_p[log_p >= lowest]
        self.log_epsilon_ = float((lowest + above.min()) / 2) if len(above) else lowest
        return self

    def evaluate(self, X: Any, y: Any) -> Scores:
        """Score the detector's flags on labelled examples.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.
        y : array of shape (m,)
            1 for an anomaly, and 0 for a normal example.

        Returns
        -------
        precision, recall, f1 : float
            The named tuple of ``precision_recall_f1``.
        """
        flagged = as_vector(self.predict(X), "X")
        labels = as_labels(paired_rows(y, X), "y", len(flagged))
        return Scores(*precision_recall_f1(labels, flagged))

    def explain(self, X: Any) -> pd.DataFrame:
        """How many standard deviations each feature lies above (+) or below (−) what is expected.

        With the full covariance or a mixture, that depends on the example's other features. A
        flag, count or category gets the distance at which a Gaussian is equally rare. A gap is NaN.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        table : DataFrame
            It has X's rows and columns. Its largest entries made the example unusual.
        """
        table = dense_table(self._in_fitted_order(X))
        return self._table(self._density.z_scores(self._new_chunks(table).whole()), table)

    def missed_anomalies(self, X: Any, y: Any) -> pd.DataFrame:
        """The anomalies that are not flagged, for the notes' error analysis.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.
        y : array of shape (m,)
            1 for an anomaly, and 0 for a normal example.

        Returns
        -------
        table : DataFrame
            Their features and ``log_p``, the most normal-looking first.
        """
        given = dense_table(self._in_fitted_order(X))
        log_p = self.score_samples(given)
        missed = as_labels(paired_rows(y, X), "y", len(given)) & (log_p >= self.log_epsilon_)
        table = self._table(given, given)[missed]
        table.insert(table.shape[1], "log_p", log_p[missed], allow_duplicates=True)
        return table.iloc[np.argsort(-log_p[missed], kind="stable")]

    def _fit(self, X: Any, y: Any) -> tuple[Training, np.ndarray | None]:
        """Fit. Also give the training data, and its sample's held-out log p if that set ε."""
        check_option("covariance_type", self.covariance_type, ("auto", "diag", "full"))
        rate = check_number("false_alarm_rate", self.false_alarm_rate, high=1, above_low=True)
        if self.epsilon is not None:
            check_number("epsilon", self.epsilon, above_low=True)
        K, rng = None, generator(self.random_state)
        if self.n_components != "auto":
            K = check_integer('n_components, unless it is "auto",', self.n_components)
        training = read_training(X, y, self.column_kinds, self.transforms)
        (m, n), sample = training.data.shape, training.sample
        names = column_names(X) or range(n)
        automatic, full = self.transforms == "auto", self.covariance_type == "full"

        features = fitting.choose_features(training, automatic, full, K != 1, names)
        density = fitting.fit_product(training, features, full and K == 1, names)
        if K == 1:
            parts = fitting.held_out_parts(density, sample, automatic)
        else:
            K, density, parts = fitting.with_mixtures(density, sample, K, self.covariance_type, rng)
        only_measurements = len(training.columns.of_kind("measurement")) == n
        as_in_the_notes = self.epsilon is not None or (only_measurements and not self.transforms)
        density = fitting.with_ceiling(density, parts, None if as_in_the_notes else rate)
        held_out = density.held_back(*parts) if len(sample) == m or density.mixtures else None

        if self.epsilon is not None:
            log_epsilon = float(np.log(self.epsilon))
        elif held_out is not None:
            log_epsilon = threshold(held_out, len(sample), rate)
        else:
            left_out = partial(density.log_p, left_out=True)
            lowest = training.data.reduce(left_out, partial(lowest_scores, m, rate))
            log_epsilon = threshold(lowest, m, rate)

        self._density, self.log_epsilon_, self.n_components_ = density, log_epsilon, K
        self.mu_, self.var_ = density.mean_and_variance(sample)
        self.transforms_, self.column_kinds_ = features.transforms, training.columns.kinds
        self._note_columns(X, n)
        return training, held_out

    def _new_chunks(self, X: Any) -> Chunks:
        X = self._in_fitted_order(X)
        if len(getattr(X, "shape", ())) == 2:
            self._check_width(X.shape[1])
        return encoded_chunks(X, self._density.features.columns)

    def _table(self, values: Any, X: Any) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            return pd.DataFrame(values, X.index, X.columns)
        return pd.DataFrame(values, columns=self._columns)

    def _state(self) -> dict[str, Any]:
        state = super()._state()
        if "_density" in state:
            state["_density"] = self._density.as_arrays()
        return state

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if "_density" in state:
            self._density = Density.from_arrays(state["_density"], self.transforms_)
        elif "mu_" in state:  # Up to format 2, every column was a measurement.
            n = len(self.mu_)
            columns = read_columns(np.zeros((1, n)), "measurement")
            features = Features(columns, self.transforms_, np.arange(n))
            self._density = Density(features, Gaussian(self.mu_, self.var_), np.zeros(n))
            self.column_kinds_, self.n_components_ = columns.kinds, 1
