"""Anomaly detection for people with data."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from tfml._base.blocks import blocks
from tfml._base.estimator import Estimator
from tfml._base.validation import as_matrix, check_number, check_option, column_names, listed
from tfml.anomaly.evaluation import Scores, as_labels, precision_recall_f1, select_threshold
from tfml.anomaly.gaussian import estimate_gaussian, left_out_log_density, log_density, z_scores
from tfml.anomaly.transforms import Log, Transform, choose_transform


class GaussianAnomalyDetector(Estimator):
    """Fit a Gaussian to normal examples, and flag the new ones whose density is below ε.

    Parameters
    ----------
    transforms : ``"auto"`` picks a log or a power for each feature that needs one, from the
        training data. None takes the features as they are. A dict such as ``{"TSH": Log(0.1)}``
        maps column names, or positions, to transforms, and leaves the others as they are.
    covariance_type : ``"diag"``, one Gaussian for each feature as in the notes, or ``"full"``,
        which also learns how the features vary together.
    false_alarm_rate : without labels, ε is set to flag this share of the training examples,
        rounded up, when each is judged by the Gaussian of the others, as a new example would be.
    epsilon : a density to use as ε in its place.

    Attributes
    ----------
    transforms_ : for each feature, its transform or None.
    mu_, var_ : the Gaussian of the transformed features. ``var_`` is (n,), or (n, n) if full.
    log_epsilon_ : log ε. ``tune_threshold`` replaces it.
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
        """Learn what is normal from X (m, n). If ``y`` holds 0s and 1s, its 1s are left out."""
        check_option("covariance_type", self.covariance_type, ("diag", "full"))
        rate = check_number("false_alarm_rate", self.false_alarm_rate, high=1)
        if self.epsilon is not None:
            check_number("epsilon", self.epsilon, above_low=True)
        values = as_matrix(X, min_rows=2)
        values = values[_normal_rows(y, len(values))]
        names = column_names(X) or range(values.shape[1])
        transforms = self._choose_transforms(values, names)
        features = _transformed(values, transforms)
        mu, var = _usable_gaussian(features, names, full=self.covariance_type == "full")
        if self.epsilon is None:
            log_p = left_out_log_density(features, mu, var)
            log_epsilon = np.quantile(log_p, rate, method="higher")
            log_epsilon -= 1e-12 * (abs(log_epsilon) + len(mu))  # Rounding must not flag its ties.
        else:
            log_epsilon = np.log(self.epsilon)
        self.transforms_, self.mu_, self.var_ = transforms, mu, var
        self.log_epsilon_ = float(log_epsilon)
        self._note_columns(X, values.shape[1])
        return self

    def score_samples(self, X: Any) -> np.ndarray:
        """log p of each example's transformed features, (m,). The lower, the more unusual."""
        values = self._new_matrix(X)
        log_p = np.empty(len(values))
        for rows in blocks(len(values), values.shape[1], at_least=8192):
            features = _transformed(values[rows], self.transforms_)
            log_p[rows] = log_density(features, self.mu_, self.var_)
        return log_p

    def predict(self, X: Any) -> np.ndarray:
        """1 for an anomaly (p < ε) and 0 for a normal example, (m,)."""
        return (self.score_samples(X) < self.log_epsilon_).astype(int)

    def fit_predict(self, X: Any, y: Any = None) -> np.ndarray:
        """Fit to X, and flag its own most unusual examples, each judged by the others."""
        values = self.fit(X, y)._new_matrix(X)
        log_p, normal = self.score_samples(values), _normal_rows(y, len(values))
        features = _transformed(values[normal], self.transforms_)
        log_p[normal] = left_out_log_density(features, self.mu_, self.var_)
        return (log_p < self.log_epsilon_).astype(int)

    def tune_threshold(self, X_val: Any, y_val: Any) -> Self:
        """Set ε to the cut with the best F1 on a validation set, in which 1 marks an anomaly."""
        log_p = self.score_samples(X_val)
        lowest, _ = select_threshold(y_val, log_p)
        # Every ε up to the next example has that F1. Halfway leaves room on both sides.
        above = log_p[log_p >= lowest]
        self.log_epsilon_ = float((lowest + above.min()) / 2) if len(above) else lowest
        return self

    def evaluate(self, X: Any, y: Any) -> Scores:
        """Precision, recall and F1 on labelled examples."""
        flagged = self.predict(X)
        return precision_recall_f1(as_labels(y, "y", len(flagged)), flagged)

    def explain(self, X: Any) -> pd.DataFrame:
        """How many standard deviations each feature lies above (+) or below (−) what is expected.

        The table has X's rows and columns, and its largest entries made the example unusual. With
        the full covariance, what is expected of a feature depends on the example's other features.
        """
        features = _transformed(self._new_matrix(X), self.transforms_)
        return self._table(z_scores(features, self.mu_, self.var_), X)

    def missed_anomalies(self, X: Any, y: Any) -> pd.DataFrame:
        """The anomalies that are not flagged, with ``log_p``, the most normal-looking first."""
        values = self._new_matrix(X)
        log_p = self.score_samples(values)
        missed = as_labels(y, "y", len(values)) & (log_p >= self.log_epsilon_)
        table = self._table(values, X)[missed]
        table.insert(table.shape[1], "log_p", log_p[missed], allow_duplicates=True)
        return table.iloc[np.argsort(-log_p[missed], kind="stable")]

    def _table(self, values: np.ndarray, X: Any) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            return pd.DataFrame(values, X.index, self._in_fitted_order(X).columns)
        return pd.DataFrame(values, columns=self._columns)

    def _choose_transforms(self, X: np.ndarray, names: Sequence[Any]) -> list[Transform | None]:
        if not isinstance(self.transforms, Mapping):
            if self.transforms not in ("auto", None):
                raise ValueError(
                    "transforms must be 'auto', None, or a dict from columns to Log or Power; "
                    f"got {self.transforms!r}."
                )
            return [choose_transform(x) if self.transforms else None for x in X.T]
        chosen: list[Transform | None] = [None] * len(names)
        for key, transform in self.transforms.items():
            j = _position(key, names)
            if not isinstance(transform, Transform | None):
                raise ValueError(
                    f"The transform of column {key!r} must be tfml.anomaly's Log(c) or "
                    f"Power(p, c), or None; got {transform!r}."
                )
            if isinstance(transform, Log) and X[:, j].min() + transform.c <= 0:
                raise ValueError(
                    f"Column {key!r} goes down to {X[:, j].min():g}, where {transform} does not "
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


def _normal_rows(y: Any, m: int) -> np.ndarray | slice:
    # Other labels mean nothing here, and are ignored as by scikit-learn's unsupervised models.
    # Labels of 0 and 1 with gaps are not ignored, or the known anomalies would be learnt as normal.
    labels = np.asarray(y)
    known = labels[~pd.isna(labels)]
    if not known.size or not np.isin(known, (0, 1)).all():
        return slice(None)
    normal = np.flatnonzero(~as_labels(y, "y", m))
    if len(normal) < 2:
        raise ValueError(f"y marks {len(normal)} sample(s) as normal (0); at least 2 are needed.")
    return normal


def _transformed(X: np.ndarray, transforms: list[Transform | None]) -> np.ndarray:
    features = np.array(X, order="F")  # Feature by feature is the order of all the work.
    for j, transform in enumerate(transforms):
        if transform is not None:
            features[:, j] = transform(features[:, j])
    return features


def _usable_gaussian(
    X: np.ndarray, names: Sequence[Any], *, full: bool
) -> tuple[np.ndarray, np.ndarray]:
    """``estimate_gaussian``, with a density even if features are constant or repeat each other."""
    m, n = X.shape
    if full and m < n + 2:
        raise ValueError(
            f"The full covariance of {n} features needs more than {n + 1} examples, and X has "
            f"{m}. Use covariance_type='diag'."
        )
    with np.errstate(over="ignore", invalid="ignore"):
        mu, var = estimate_gaussian(X, full=full)
    variances, constant = np.diag(var) if full else var, (X[0] == X).all(axis=0)
    extreme = ~(variances < 1e280) | (np.abs(mu) > 1e140) | ((variances < 1e-280) & ~constant)
    if extreme.any():
        raise ValueError(
            f"Column {names[extreme.argmax()]!r} of X is too large or too small to be squared in "
            "floating point. Rescale it to between 1e-130 and 1e130."
        )
    # A constant feature gets a bell just wider than rounding, so that any other value stands out.
    variances = np.maximum(variances, np.maximum((1e-14 * mu) ** 2, 1e-60 * constant))
    if not full:
        return mu, variances
    np.fill_diagonal(var, variances * (1 + 1e-9))  # Likewise for one that follows from others.
    return mu, var
