"""The labels that may come with training data, so that known anomalies can be left out."""

from typing import Any

import numpy as np
import pandas as pd

from tfml._base import chunks
from tfml._base.chunked_estimator import as_chunks
from tfml._base.labels import paired_rows
from tfml._base.lazy import is_lazy, with_known_sizes
from tfml.anomaly.checks import as_labels


def known_anomalies(y: Any, X: Any, m: int) -> np.ndarray:
    """The rows that ``y`` marks as anomalies. Labels that could be misread are an error."""
    if y is None:
        return np.empty(0, dtype=np.intp)
    y = with_known_sizes(y) if is_lazy(y) else paired_rows(y, X)
    if (is_lazy(y) or isinstance(y, np.memmap)) and y.shape == (m,) and m > chunks.SMALL:
        _, rows = as_chunks(y[:, None], "y").reduce(_marked, _both_marked)
    else:
        _, rows = _marked(_classes_as_labels(y), m)
    if m - len(rows) < 2:
        raise ValueError(
            f"The labels in y mark {m - len(rows)} sample(s) as normal; at least 2 are needed. "
            "They must be 0 for a normal example and 1 for an anomaly."
        )
    return rows


def _classes_as_labels(y: Any) -> Any:
    """Of numbered classes, such as 1, 2 and 3, the one with most of the rows is the normal one.

    Classes of about equal size are all normal, since none is rare. scikit-learn requires an
    unsupervised model to accept those.
    """
    classes = pd.Series(np.ravel(y)).infer_objects()
    if (
        classes.dtype.kind not in "iuf"
        or classes.max() <= 1
        or (classes != classes.abs().round()).any()
    ):
        return y
    sizes = classes.value_counts()  # The largest comes first.
    if 2 * sizes.iloc[0] > len(classes):
        return classes != sizes.index[0]
    if 2 * sizes.iloc[-1] <= sizes.iloc[0]:
        raise ValueError(
            "No class in y has most of the rows, so the labels do not say which examples are "
            f"normal. Mark the anomalies, as in y == {sizes.index[-1]:g}, or leave y out."
        )
    return np.zeros(len(classes))


# A number of labels, and where the anomalies are among them.
_Marked = tuple[int, np.ndarray]


def _marked(y: Any, length: int | None = None) -> _Marked:
    labels = as_labels(y, "y", length)
    return len(labels), np.flatnonzero(labels)


def _both_marked(a: _Marked, b: _Marked) -> _Marked:
    return a[0] + b[0], np.append(a[1], a[0] + b[1])
