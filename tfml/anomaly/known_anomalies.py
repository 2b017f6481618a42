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
    """The rows that ``y`` marks with a 1. Labels other than 0 and 1 mean nothing here.

    They are ignored, as by scikit-learn's unsupervised models. Labels of 0 and 1 with gaps, or
    left as text, are an error, or the known anomalies would be learnt as normal.
    """
    none = np.empty(0, dtype=np.intp)
    if y is None:
        return none
    y = with_known_sizes(y) if is_lazy(y) else paired_rows(y, X)
    if (is_lazy(y) or isinstance(y, np.memmap)) and y.shape == (m,) and m > chunks.SMALL:
        _, rows = as_chunks(y[:, None], "y").reduce(_ones, _both_ones)
    else:
        labels = np.asarray(y)
        known = labels[~pd.isna(labels)]
        binary = known.size and set(pd.unique(known)) <= {0, 1, "0", "1"}
        rows = np.flatnonzero(as_labels(y, "y", m)) if binary else None
    if rows is not None and m - len(rows) < 2:
        raise ValueError(f"y marks {m - len(rows)} sample(s) as normal (0); at least 2 are needed.")
    return none if rows is None else rows


# A number of labels, and where the 1s are, if all are 0 or 1.
_Ones = tuple[int, np.ndarray | None]


def _ones(y: np.ndarray) -> _Ones:
    return len(y), np.flatnonzero(y) if np.isin(y, (0, 1)).all() else None


def _both_ones(a: _Ones, b: _Ones) -> _Ones:
    return a[0] + b[0], None if a[1] is None or b[1] is None else np.append(a[1], a[0] + b[1])
