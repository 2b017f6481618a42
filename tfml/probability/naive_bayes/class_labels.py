"""Class labels of any kind, as positions in a sorted list."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from tfml._base.validation import listed


def encoded(y: Any, rows: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The sorted labels, and each example's position among them."""
    if y is None:
        raise ValueError("NaiveBayes requires y to be passed, but the target y is None.")
    # NumPy would turn a NaN in a list of text into the label "nan".
    labels = np.asarray(pd.Series(y) if isinstance(y, list) and np.ndim(y[:1]) == 1 else y)
    labels = labels if labels.ndim == 1 else column_or_1d(labels, warn=True)
    if rows not in (None, len(labels)):
        raise ValueError(f"y has {len(labels):,} labels, but X has {rows:,} rows.")
    if labels.dtype.kind == "U":
        classes = np.unique(labels)
        return classes, np.searchsorted(classes, labels)
    codes, classes = pd.factorize(labels, sort=True)
    if (codes < 0).any():
        raise ValueError(f"y has no label (NaN) at row {codes.argmin()}. Drop such rows.")
    classes = united([classes])
    if (
        classes.dtype.kind == "f"
        and not (np.isfinite(classes) & (classes == classes.round())).all()
    ):
        raise ValueError(
            f"Unknown label type: y is continuous or holds infinity ({listed(list(classes))}). "
            "Naive Bayes predicts classes."
        )
    return classes, codes


def united(groups: list[np.ndarray]) -> np.ndarray:
    """The sorted labels of all the groups, which are either all text or all numbers."""
    labels = [label for group in groups for label in group.tolist()]
    if len({isinstance(label, str) for label in labels}) > 1:
        raise ValueError(f"The labels mix text and numbers: {listed(labels, most=10)}.")
    classes = np.unique(np.concatenate(groups))
    numbers_as_objects = classes.dtype == object and not any(isinstance(v, str) for v in labels)
    return np.array(classes.tolist()) if numbers_as_objects else classes
