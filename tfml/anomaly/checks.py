"""Checks of the lecture functions' arguments, their blocks of rows, and their results."""

from collections.abc import Callable
from functools import reduce, wraps
from typing import Any, NamedTuple

import numpy as np

from tfml._base.blocks import blocks
from tfml._base.labels import aligned, aligned_covariance, paired_rows
from tfml._base.lazy import check_fits_in_memory
from tfml._base.moments import Moments, merged, middle
from tfml._base.validation import as_matrix, as_vector, column_names


class Scores(NamedTuple):
    """How well the flags match the labels. Each runs from 0 to 1."""

    precision: float
    recall: float
    f1: float


def as_scores(scores: tuple[float, float, float]) -> Scores:
    return Scores(*map(float, scores))


@np.errstate(over="ignore", invalid="ignore")  # The detector names the column at fault.
def moments_by(formula: Callable[..., Any], X: np.ndarray, full: bool) -> Moments:
    """Ask ``formula`` for the mean and variance of each block of rows, and merge its answers.

    The rows are measured from a point amid the data. That keeps the digits of values near 1e9, and
    gives a constant feature a variance of exactly 0.
    """
    (m, n), origin = X.shape, middle(X).astype(float)

    def of_block(rows: slice) -> Moments:
        # NumPy is slow along short rows, so a narrow block is stored column by column.
        x = np.subtract(X[rows], origin, order="F" if n < 24 else "K")
        mu, var = formula(x, full=full)
        return Moments(len(x), origin, mu, len(x) * var)

    return reduce(merged, map(of_block, blocks(m, n, at_least=32 * n if full else 64)))


def in_shifted_blocks(formula: Callable[..., Any]) -> Callable[..., Any]:
    """``moments_by``, put on the formula from outside."""

    @wraps(formula)
    def estimate(X: np.ndarray, *, full: bool = False) -> tuple[np.ndarray, np.ndarray]:
        found = moments_by(formula, X, full)
        return found.mean, found.squares / found.m

    return estimate


def density_arguments(X: Any, mu: Any, var: Any) -> dict[str, Any]:
    mu, var = aligned(mu, X, "mu", "X"), aligned_covariance(var, X, "var", "X")
    X = as_matrix(X)
    n = X.shape[1]
    mu, full = as_vector(mu, "mu", length=n), np.shape(var) == (n, n)
    var = as_matrix(var, "var") if full else as_vector(var, "var", length=n)
    variances = np.diag(var) if full else var
    if (variances <= 0).any():
        raise ValueError(
            f"Feature {variances.argmin()} has variance {variances.min():g}, and a Gaussian needs "
            "a positive one. Drop a constant feature, or use GaussianAnomalyDetector."
        )
    try:
        if full:
            np.linalg.cholesky(var)
    except np.linalg.LinAlgError:
        raise ValueError(
            "The covariance matrix has no inverse: one feature follows from the others, or there "
            "are too few examples. Drop that feature, or use GaussianAnomalyDetector."
        ) from None
    return {"X": X, "mu": mu, "var": var}


def density_width(var: np.ndarray) -> int:
    """With a full covariance, ``mvn_logpdf`` cuts its own blocks."""
    return len(var) if var.ndim == 1 else 1


def kept_finite(log_p: np.ndarray) -> np.ndarray:
    """A row so far out that its squares overflow gets a very low score, and not −∞ or NaN."""
    return np.fmax(log_p, -0.5e200, out=log_p)


def smoothing_arguments(times: Any, m: Any, log_guess: Any, alpha: Any) -> dict[str, Any]:
    times, m, log_guess, alpha = (np.asarray(v, dtype=float) for v in (times, m, log_guess, alpha))
    if not ((times >= 0) & (times <= m) & (log_guess <= 0) & (alpha > 0)).all():
        raise ValueError("times must be from 0 to m, log_guess at most 0, and alpha above 0.")
    return {"times": times, "m": m, "log_guess": log_guess, "alpha": alpha}


def as_labels(y: Any, name: str, length: int | None = None) -> np.ndarray:
    """Labels of 0 and 1, as booleans."""
    rule = f"The labels in {name} must be 1 (or True) for an anomaly and 0 for a normal example"
    try:
        values = as_vector(y, name, length=length)
    except ValueError as error:
        if "holds text" not in str(error):
            raise
        raise ValueError(f"{rule}: pass {name} == 'your word for an anomaly'. {error}") from None
    wrong = (values != 0) & (values != 1)
    if wrong.any():
        # Of ±1, scikit-learn's detectors call -1 the anomaly, and many data sets call it normal.
        raise ValueError(
            f"{rule}, but row {wrong.argmax()} has {values[wrong.argmax()]:g}. Say which label "
            f"marks the anomalies, as in {name} == {values[wrong.argmax()]:g}."
        )
    return values == 1


def labels_and_flags(y: Any, flagged: Any) -> dict[str, Any]:
    flagged, y = paired_rows(flagged, y, "flagged"), as_labels(y, "y")
    return {"y": y, "flagged": as_labels(flagged, "flagged", len(y))}


def labels_and_densities(y_val: Any, p_val: Any) -> dict[str, Any]:
    check_fits_in_memory(p_val, "p_val")
    p = np.asarray(p_val)
    # log 0 = −∞ is a fair value. A float's type is kept, or ε could round back onto its cut.
    is_float = p.dtype.kind == "f"
    finite = as_vector(np.where(p == -np.inf, 0, p) if is_float else p, "p_val")
    y = as_labels(paired_rows(y_val, p_val, "y_val"), "y_val", len(finite))
    if not y.any():
        raise ValueError("y_val holds no anomaly (no 1), so F1 cannot tell thresholds apart.")
    return {"y_val": y, "p_val": p.ravel() if is_float else finite}


def logarithm_arguments(X_train: Any, X: Any) -> dict[str, Any]:
    names, X_train = column_names(X), as_matrix(aligned(X_train, X, "X_train", "X"), "X_train")
    X = as_matrix(X)
    if X.shape[1] != X_train.shape[1]:
        raise ValueError(f"X has {X.shape[1]} features, but X_train has {X_train.shape[1]}.")
    if (too_low := X.min(axis=0) + (1 - X_train.min(axis=0)) <= 0).any():
        j = int(too_low.argmax())
        raise ValueError(
            f"Column {names[j] if names else j!r} of X goes down to {X[:, j].min():g}, where "
            "log(x + c) does not exist. Use Log(c), which takes any value."
        )
    return {"X_train": X_train, "X": X}
