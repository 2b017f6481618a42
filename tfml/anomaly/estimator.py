"""Anomaly detection for people with data."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from tfml._base.chunked_estimator import ChunkedEstimator
from tfml._base.chunks import Chunks
from tfml._base.labels import paired_rows
from tfml._base.moments import merged
from tfml._base.validation import as_vector, check_number, check_option, column_names, listed
from tfml.anomaly.checks import Scores, as_labels
from tfml.anomaly.gaussian import Gaussian, estimate_piece, usable_gaussian
from tfml.anomaly.known_anomalies import known_anomalies
from tfml.anomaly.lecture import precision_recall_f1, select_threshold
from tfml.anomaly.threshold import left_out, threshold
from tfml.anomaly.transforms import (
    Log,
    Transform,
    choose_transforms,
    lowest_values,
    representative_rows,
    transformed,
)


class GaussianAnomalyDetector(ChunkedEstimator):
    """Fit a Gaussian to normal examples, and flag the new ones with p(x) < ε.

    Parameters
    ----------
    transforms : "auto", None or dict
        ``"auto"`` picks a log or a power for each feature that needs one, from the training data.
        None takes the features as they are, as in the notes. A dict such as ``{"TSH": Log(0.1)}``
        maps column names, or positions, to transforms, and leaves the others as they are.
    covariance_type : "diag" or "full"
        ``"diag"`` fits one Gaussian to each feature, as in the notes. ``"full"`` also learns how
        the features vary together.
    false_alarm_rate : float
        Without labels, ε is set to flag this share of the training examples, rounded up, when
        each is judged by the Gaussian of the others, as a new example would be.
    epsilon : float or None
        A density to use as ε in its place.

    Attributes
    ----------
    transforms_ : list
        For each feature, its transform or None.
    mu_ : array of shape (n,)
        The means of the transformed features.
    var_ : array of shape (n,) or (n, n)
        Their variances, or their full covariance.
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
        covariance_type: str = "diag",
        false_alarm_rate: float = 0.01,
        epsilon: float | None = None,
    ) -> None:
        self.transforms = transforms
        self.covariance_type = covariance_type
        self.false_alarm_rate = false_alarm_rate
        self.epsilon = epsilon

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn what is normal.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row. It may be a Dask or memory-mapped array.
        y : array of shape (m,), optional
            If it holds 0s and 1s, the examples marked 1 are left out of the fit. Gaps among
            them, or "0" and "1" as text, are an error. Any other ``y`` is ignored.

        Returns
        -------
        self : GaussianAnomalyDetector
            The fitted detector.
        """
        check_option("covariance_type", self.covariance_type, ("diag", "full"))
        rate = check_number("false_alarm_rate", self.false_alarm_rate, high=1)
        if self.epsilon is not None:
            check_number("epsilon", self.epsilon, above_low=True)
        data, full = self._training_chunks(X, min_rows=2), self.covariance_type == "full"
        data = data.without(known_anomalies(y, X, data.shape[0]))
        (m, n), names = data.shape, column_names(X) or range(data.shape[1])
        if full and m < n + 2:
            raise ValueError(
                f"The full covariance of {n} features needs more than {n + 1} examples, and X has "
                f"{m}. Use covariance_type='diag'."
            )
        transforms = self._choose_transforms(data, names)
        summary = data.reduce(lambda x: estimate_piece(transformed(x, transforms), full), merged)
        gaussian = usable_gaussian(summary, names)
        if self.epsilon is None:
            log_epsilon = threshold(data, transforms, gaussian, rate, self._automatic)
        else:
            log_epsilon = float(np.log(self.epsilon))
        self.mu_, self.var_ = gaussian.mu, gaussian.var
        self.transforms_, self.log_epsilon_ = transforms, log_epsilon
        self._note_columns(X, n)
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
        data = self._new_chunks(X)
        transforms, gaussian = self.transforms_, Gaussian(self.mu_, self.var_)
        return data.map(lambda x: gaussian.log_p(transformed(x, transforms)))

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
        return (self.score_samples(X) < self.log_epsilon_).astype(int)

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
        self.fit(X, y)
        data = self._training_chunks(X)
        anomalies, gaussian = known_anomalies(y, X, data.shape[0]), Gaussian(self.mu_, self.var_)
        log_p = left_out(data, anomalies, self.transforms_, gaussian, self._automatic)
        if len(anomalies):
            log_p[anomalies] = self.score_samples(data.take(anomalies))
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

        With the full covariance, what is expected depends on the example's other features.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        table : DataFrame
            It has X's rows and columns. Its largest entries made the example unusual.
        """
        features = transformed(self._new_matrix(X), self.transforms_)
        return self._table(Gaussian(self.mu_, self.var_).z_scores(features), X)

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
        values = self._new_matrix(X)
        log_p = self.score_samples(values)
        missed = as_labels(paired_rows(y, X), "y", len(values)) & (log_p >= self.log_epsilon_)
        table = self._table(values, X)[missed]
        table.insert(table.shape[1], "log_p", log_p[missed], allow_duplicates=True)
        return table.iloc[np.argsort(-log_p[missed], kind="stable")]

    @property
    def _automatic(self) -> bool:
        return self.transforms == "auto"

    def _table(self, values: np.ndarray, X: Any) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            return pd.DataFrame(values, X.index, self._in_fitted_order(X).columns)
        return pd.DataFrame(values, columns=self._columns)

    def _choose_transforms(self, data: Chunks, names: Sequence[Any]) -> list[Transform | None]:
        if not isinstance(self.transforms, Mapping):
            if self.transforms not in ("auto", None):
                raise ValueError(
                    "transforms must be 'auto', None, or a dict from columns to Log or Power; "
                    f"got {self.transforms!r}."
                )
            if self._automatic:
                return choose_transforms(representative_rows(data))
            return [None] * len(names)
        lowest = lowest_values(data)
        chosen: list[Transform | None] = [None] * len(names)
        for key, transform in self.transforms.items():
            j = _position(key, names)
            if not isinstance(transform, Transform | None):
                raise ValueError(
                    f"The transform of column {key!r} must be tfml.anomaly's Log(c) or "
                    f"Power(p, c), or None; got {transform!r}."
                )
            if isinstance(transform, Log) and lowest[j] + transform.c <= 0:
                raise ValueError(
                    f"Column {key!r} goes down to {lowest[j]:g}, where {transform} does not "
                    "exist. Use a larger c."
                )
            chosen[j] = transform
        return chosen


def _position(key: Any, names: Sequence[Any]) -> int:
    if str(key) in names:
        return names.index(str(key))
    if key in range(len(names)):
        return int(key)
    raise ValueError(f"transforms names {key!r}, but the columns are {listed(names, most=20)}.")
