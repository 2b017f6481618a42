"""Checks made once, at the door, with errors that name the cause.

Several messages keep a phrase that scikit-learn's estimator checks look for.
"""

import math
import numbers
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

import numpy as np

from tfml._base.frames import as_pandas, is_foreign
from tfml._base.lazy import check_fits_in_memory, is_lazy

Seed = int | np.random.Generator | np.random.RandomState | None

_DATES = "holds dates or times. Turn them into numbers, such as days."


def check_integer(name: str, value: Any, minimum: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number, {minimum} or more; got {value!r}.")
    return int(value)


def check_number(
    name: str, value: Any, low: float = 0.0, high: float = math.inf, *, above_low: bool = False
) -> float:
    """A finite number from ``low`` to ``high``; ``above_low`` leaves out ``low`` itself."""
    real = isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value)
    if not real or not low <= value <= high or (above_low and value == low):
        bounds = [f", {'above' if above_low else 'at least'} {low:g}"] * (low > -math.inf)
        bounds += [f", at most {high:g}"] * (high < math.inf)
        raise ValueError(f"{name} must be a finite number{''.join(bounds)}; got {value!r}.")
    return float(value)


def check_number_or_auto(name: str, value: float | str) -> float | None:
    """``check_number``, or None for "auto"."""
    is_auto = isinstance(value, str) and value == "auto"
    return None if is_auto else check_number(f'{name}, unless it is "auto",', value)


def check_option(name: str, value: Any, options: Collection[Any]) -> None:
    plain = value.item() if isinstance(value, np.generic) else value  # Such as numpy.True_.
    if not any(isinstance(plain, type(option)) and plain == option for option in options):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}; got {value!r}.")


def generator(random_state: Seed) -> np.random.Generator:
    """A generator of our own, so that the user's global ones are never touched."""
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31, size=4))
    if random_state is not None and not isinstance(random_state, np.random.Generator):
        check_integer("random_state", random_state, minimum=0)
    return np.random.default_rng(random_state)


def listed(values: Sequence[Any] | np.ndarray, most: int = 5) -> str:
    """The first few values, for an error message."""
    shown = [repr(v.item() if isinstance(v, np.generic) else v) for v in values[:most]]
    return ", ".join(shown) + (f" and {len(values) - most:,} more" if len(values) > most else "")


def column_names(X: Any) -> list[str] | None:
    """A frame's column labels as text, or None for anything else."""
    labels = column_labels(X)
    return None if labels is None else [str(label) for label in labels]


def column_labels(X: Any) -> Any:
    return getattr(as_pandas(X[:0]) if is_foreign(X) else X, "columns", None)


def as_matrix(
    X: Any,
    name: str = "X",
    *,
    keep_float32: bool = False,
    min_rows: int = 1,
    first_row: int | None = None,
) -> np.ndarray:
    """``X`` as a finite (m, n) float64 array. It may share memory with ``X``: never write to it.

    Where ``X`` is a piece of something longer, errors count its rows from ``first_row``.
    """
    X = as_pandas(X)
    values = _as_array(X, name)
    if values.ndim != 2:
        raise ValueError(
            f"{name} must be 2-D, one row per example, but has shape {values.shape}. Reshape your "
            "data with .reshape(-1, 1) for one feature, or .reshape(1, -1) for one example."
        )
    for count, minimum, what in (len(values), min_rows, "sample"), (values.shape[1], 1, "feature"):
        if count < minimum:
            raise ValueError(
                f"{name} has {count} {what}(s) (shape={values.shape}) while a minimum of "
                f"{minimum} is required."
            )
    return _finite_floats(values, _Places(X, name, True, first_row), keep_float32)


def as_vector(y: Any, name: str = "y", *, length: int | None = None) -> np.ndarray:
    """``y`` as a finite 1-D float64 array. A single column is accepted."""
    if y is None:
        raise ValueError(f"This requires {name} to be passed, but the target {name} is None.")
    y = as_pandas(y)
    values = _as_array(y, name)
    if values.ndim != 1 and values.shape[1:] != (1,):
        raise ValueError(f"{name} should be a 1d array, but has shape {values.shape}.")
    if length is not None and len(values) != length:
        raise ValueError(f"{name} has {len(values):,} values where {length:,} are needed.")
    return _finite_floats(values.reshape(-1, 1), _Places(y, name, False, None), False).ravel()


class _Places(NamedTuple):
    """Words for a column or a row of the user's input."""

    source: Any
    name: str
    is_table: bool
    first_row: int | None

    def column(self, j: int) -> str:
        if labels := column_names(self.source):
            return f"Column {labels[j]!r} of {self.name}"
        if self.is_table:
            return f"Column {j} of {self.name}"
        label = self.source.name if hasattr(self.source, "axes") else None
        unnamed = label is None or str(label) in self.name
        return self.name if unnamed else f"{self.name} (column {label!r})"

    def row(self, i: int) -> str:
        """After a filter or a sort, a frame's labels are no longer its positions: give both."""
        labelled = hasattr(self.source, "axes") and not is_lazy(self.source)
        label = listed(self.source.index[i : i + 1]) if labelled else str(i)
        return f"row {(self.first_row or 0) + i}" + (f" (index {label})" if label != str(i) else "")


def _as_array(X: Any, name: str) -> np.ndarray:
    if type(X) is np.ndarray and X.dtype.kind == "f":
        return X
    check_fits_in_memory(X, name)
    if hasattr(X, "toarray"):
        raise TypeError(f"{name} is sparse, and dense data is required: pass {name}.toarray().")
    if isinstance(X, np.ma.MaskedArray):
        return np.ma.filled(X.astype(float), np.nan)
    if _has_mixed_numbers(X):
        return X.astype(np.float64).to_numpy()
    try:
        values = np.asarray(X)
    except ValueError as error:
        raise ValueError(f"The rows of {name} differ in length: {error}") from None
    # NumPy turns a whole list into text if one entry is, which would hide the one to blame.
    return np.asarray(X, dtype=object) if values.dtype.kind in "US" else values


def _has_mixed_numbers(X: Any) -> bool:
    """A frame of numbers with nullable, categorical or true/false columns.

    NumPy would box its numbers one by one, and turn a gap among whole-number categories into -9e18.
    """
    if is_lazy(X) or len(getattr(X, "axes", ())) != 2:
        return False
    dtypes = set(X.dtypes)
    mixed = len(dtypes) > 1
    boxed = any(not isinstance(each, np.dtype) or (mixed and each.kind == "b") for each in dtypes)
    held = [dtype.categories.dtype if hasattr(dtype, "categories") else dtype for dtype in dtypes]
    return boxed and all(dtype.kind in "biuf" for dtype in held)


def _finite_floats(values: np.ndarray, places: _Places, keep_float32: bool) -> np.ndarray:
    kind = values.dtype.kind
    if kind == "c":
        raise ValueError(f"Complex data not supported: {places.name} must hold real numbers.")
    if kind in "mM":
        raise ValueError(f"{places.column(0)} {_DATES}")
    if kind == "O":
        columns = [_objects_to_floats(column, places, j) for j, column in enumerate(values.T)]
        values = np.column_stack(columns)
    if not (keep_float32 and values.dtype == np.float32):
        values = values.astype(np.float64, copy=False)
    # The sum is finite only if every term is. einsum's is the quickest, and it never warns.
    suspect = kind not in "biu" and not math.isfinite(np.einsum("ij->", values))
    if suspect and (bad := ~np.isfinite(values)).any():
        i, j = divmod(int(bad.argmax()), bad.shape[1])
        what = "a missing value (NaN)" if np.isnan(values[i, j]) else "infinity"
        tally = f"; {bad[:, j].sum():,} of its {len(bad):,} values are not finite"
        raise ValueError(
            f"{places.column(j)} holds {what} at {places.row(i)}"
            f"{tally if places.first_row is None else ''}. Drop those rows or fill them in."
        )
    return values


def _objects_to_floats(column: np.ndarray, places: _Places, j: int) -> np.ndarray:
    import pandas as pd  # Slow to load, and only mixed data comes this way.

    kinds = set(map(type, column))
    if any(issubclass(kind, str | bytes) for kind in kinds):
        text = np.array([isinstance(value, str | bytes) for value in column])
        words = text & pd.isna(pd.to_numeric(column, errors="coerce"))
        i = int((words if words.any() else text).argmax())
        advice = "Drop it, encode it (pandas.get_dummies), or turn" if places.is_table else "Turn"
        raise ValueError(
            f"{places.column(j)} holds text, such as {column[i]!r} at {places.row(i)}. {advice} it "
            "into numbers (pandas.to_numeric)."
        )
    if any(issubclass(kind, date | timedelta | np.datetime64 | np.timedelta64) for kind in kinds):
        raise ValueError(f"{places.column(j)} {_DATES}")
    try:
        return np.where(pd.isna(column), np.nan, column).astype(np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{places.column(j)} must hold numbers: {error}.") from None
