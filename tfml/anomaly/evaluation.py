"""Judging a detector with a few labelled examples, and choosing its threshold."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.labels import paired_rows
from tfml._base.lazy import check_fits_in_memory
from tfml._base.validation import Seed, as_vector, generator


class Scores(NamedTuple):
    """How well the flags match the labels. Each runs from 0 to 1."""

    precision: float
    recall: float
    f1: float


def precision_recall_f1(y: ArrayLike, flagged: ArrayLike) -> Scores:
    """Precision = tp / (tp + fp), recall = tp / (tp + fn), and F1 = 2·P·R / (P + R).

    ``y`` and ``flagged`` are (m,), with 1 for an anomaly. Where a ratio is 0/0, it counts as 0.
    """
    flagged, y = paired_rows(flagged, y, "flagged"), as_labels(y, "y")
    flagged = as_labels(flagged, "flagged", len(y))
    tp, fp, fn = (int(each.sum()) for each in (flagged & y, flagged & ~y, ~flagged & y))
    if tp == 0:
        return Scores(0.0, 0.0, 0.0)
    return Scores(tp / (tp + fp), tp / (tp + fn), 2 * tp / (2 * tp + fp + fn))


def select_threshold(y_val: ArrayLike, p_val: ArrayLike) -> tuple[float, float]:
    """The smallest ε for which flagging p < ε gives the best F1. Returns ``(epsilon, f1)``.

    ``y_val`` and ``p_val`` are (m,). ``p_val`` holds densities or their logs, and ε comes back
    on the same scale. One sort lays out every possible cut, so the search is exact.
    """
    p = _as_densities(p_val)
    y = as_labels(paired_rows(y_val, p_val, "y_val"), "y_val", len(p))
    if not y.any():
        raise ValueError("y_val holds no anomaly (no 1), so F1 cannot tell thresholds apart.")
    # Only a cut just above an anomaly can be best: going further adds false alarms alone.
    cuts = np.sort(p[y])
    tp = cuts.searchsorted(cuts, side="right")
    flagged = np.sort(p).searchsorted(cuts, side="right")
    f1 = 2 * tp / (flagged + len(cuts))
    best = f1.argmax()
    with np.errstate(under="ignore"):
        return float(np.nextafter(cuts[best], np.inf)), float(f1[best])


def train_val_test_split(X: Any, y: ArrayLike, random_state: Seed = None) -> tuple[Any, ...]:
    """Returns ``X_train, X_val, y_val, X_test, y_test``, which share no example.

    Training gets 60% of the normal examples and no anomaly. The other normal examples, and the
    anomalies, are each halved between validation and test. A frame keeps its index and columns.
    """
    y = paired_rows(y, X)
    labels, rng = as_labels(y, "y", len(X)), generator(random_state)
    normal, anomalous = (rng.permutation(np.flatnonzero(each)) for each in (~labels, labels))
    if len(normal) < 5 or len(anomalous) < 2:
        raise ValueError(
            f"y has {len(normal)} normal examples and {len(anomalous)} anomalies, and three sets "
            "need at least 5 and 2."
        )
    train, rest = np.split(normal, [len(normal) * 3 // 5])
    val, test = (np.sort(np.append(rest[half::2], anomalous[half::2])) for half in (0, 1))

    def rows(data: Any, which: np.ndarray) -> Any:
        check_fits_in_memory(data)
        return data.iloc[which] if hasattr(data, "iloc") else np.asarray(data)[which]

    return rows(X, np.sort(train)), rows(X, val), rows(y, val), rows(X, test), rows(y, test)


def as_labels(y: ArrayLike, name: str, length: int | None = None) -> np.ndarray:
    """Labels of 0 and 1, as booleans."""
    values = as_vector(y, name, length=length)
    wrong = (values != 0) & (values != 1)
    if wrong.any():
        raise ValueError(
            f"{name} must be 1 for an anomaly and 0 for a normal example, but row "
            f"{wrong.argmax()} has {values[wrong.argmax()]:g}."
        )
    return values == 1


def _as_densities(p_val: ArrayLike) -> np.ndarray:
    check_fits_in_memory(p_val, "p_val")
    p = np.asarray(p_val)
    if p.dtype.kind != "f":
        return as_vector(p, "p_val")
    # log 0 = −∞ is a fair value. The type is kept, or ε could round back onto its cut.
    as_vector(np.where(p == -np.inf, 0, p), "p_val")
    return p.ravel()
