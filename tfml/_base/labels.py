"""Two labelled arguments are matched by label, never by position. Anything else stays as it is."""

from typing import Any

import numpy as np

from tfml._base.frames import as_pandas_or_array
from tfml._base.lazy import is_lazy
from tfml._base.validation import as_vector, listed


def aligned(values: Any, model: Any, name: str, model_name: str) -> Any:
    """``values`` with its features (a frame's columns, a Series' index) in ``model``'s order."""
    values, model = as_pandas_or_array(values), as_pandas_or_array(model)
    if not (hasattr(values, "axes") and hasattr(model, "axes")):
        return values
    rule = f"{model_name} and {name} must have the same features, each once"
    return _reordered(values, values.ndim - 1, model.axes[-1], rule)


def aligned_covariance(Sigma: Any, model: Any, name: str, model_name: str) -> Any:
    """``aligned``, for a table that has the features on both sides."""
    Sigma = as_pandas_or_array(Sigma)
    if is_frame(Sigma) and _has_unnamed_rows(Sigma):
        Sigma = Sigma.set_axis(Sigma.columns)
    Sigma = aligned(Sigma, model, name, model_name)
    return aligned(Sigma.T, Sigma, name, f"the columns of {name}").T if is_frame(Sigma) else Sigma


def aligned_points(points: Any, model: Any, name: str, model_name: str) -> Any:
    """``aligned``, where a Series holds many points of one variable, and so names no features."""
    points, model = as_pandas_or_array(points), as_pandas_or_array(model)
    both = is_frame(points) and is_frame(model)
    return aligned(points, model, name, model_name) if both else points


def in_order_of(table: Any, other: Any, names: str) -> Any:
    """``other`` with its rows and columns in the order of ``table``'s.

    Two results of ``value_counts`` list the same outcomes in different orders.
    """
    if not (hasattr(table, "axes") and hasattr(other, "axes")):
        return other
    advice = " Add the others with .reindex(labels, fill_value=0)."
    for axis, wanted in enumerate(table.axes[: other.ndim]):
        other = _reordered(other, axis, wanted, f"{names} must have the same labels", advice)
    return other


def paired_rows(y: Any, X: Any, name: str = "y", other: str = "X") -> Any:
    """``y`` in the order of X's rows, if both are pandas objects with the same row labels.

    Other labels say nothing about which row is which, so those rows go by position.
    """
    if is_lazy(X) or is_lazy(y) or not (hasattr(y, "axes") and hasattr(X, "axes")):
        return y
    given, wanted = y.index, X.index
    if given.equals(wanted) or len(given) != len(wanted):
        return y
    if not (given.isin(wanted).all() and wanted.isin(given).all()):
        return y
    # Labels 0, 1, 2 … may have been given anew after a shuffle, and then position is right.
    counted = any(np.array_equal(index, np.arange(len(index))) for index in (given, wanted))
    if counted or given.has_duplicates:
        raise ValueError(
            f"{other} and {name} have the same row labels in different orders. To pair the rows by "
            f"label, pass {name}.loc[{other}.index]; to pair them by position, {name}.to_numpy()."
        )
    return y.reindex(wanted)


def row_weights(sample_weight: Any, X: Any, m: int) -> np.ndarray | None:
    """How much each of X's m rows counts, or None if they all count alike."""
    if sample_weight is None:
        return None
    weights = as_vector(paired_rows(sample_weight, X, "sample_weight"), "sample_weight", length=m)
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must not be negative, nor zero in every row.")
    return weights


def is_frame(values: Any) -> bool:
    return len(getattr(values, "axes", ())) == 2


def _has_unnamed_rows(table: Any) -> bool:
    """Whether a square table names only its columns, as one from Polars or a CSV file does."""
    counted = np.array_equal(table.index, np.arange(len(table.columns)))
    return counted and not table.columns.isin(table.index).all()


def _reordered(values: Any, axis: int, wanted: Any, rule: str, advice: str = "") -> Any:
    given = values.axes[axis]
    if given.equals(wanted):
        return values
    if len(odd := wanted.symmetric_difference(given, sort=False)):
        raise ValueError(f"{rule}, but only one has {listed(odd)}.{advice}")
    if given.has_duplicates:
        raise ValueError(f"{rule}, but {listed(given[given.duplicated()])} is repeated.")
    return values.reindex(wanted, axis=axis)
