"""Checks made once, at the door, with errors that name the cause.

Several messages keep a phrase that scikit-learn's estimator checks look for.
"""

import math
import numbers
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

Seed = int | np.random.Generator | np.random.RandomState | None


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


def check_option(name: str, value: Any, options: Collection[Any]) -> None:
    if not any(isinstance(value, type(option)) and value == option for option in options):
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
    return [str(label) for label in X.columns] if hasattr(X, "columns") else None


def as_matrix(
    X: Any, name: str = "X", *, keep_float32: bool = False, min_rows: int = 1
) -> np.ndarray:
    """``X`` as a finite (m, n) float64 array. It may share memory with ``X``: never write to it."""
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
    labels = column_names(X) or range(values.shape[1])
    return _finite_floats(values, name, labels, keep_float32)


def as_vector(y: Any, name: str = "y", *, length: int | None = None) -> np.ndarray:
    """``y`` as a finite 1-D float64 array. A single column is accepted."""
    if y is None:
        raise ValueError(f"This requires {name} to be passed, but the target {name} is None.")
    values = _as_array(y, name)
    if values.ndim != 1 and values.shape[1:] != (1,):
        raise ValueError(f"{name} should be a 1d array, but has shape {values.shape}.")
    if length is not None and len(values) != length:
        raise ValueError(f"{name} has {len(values):,} values where {length:,} are needed.")
    return _finite_floats(values.reshape(-1, 1), name, None, keep_float32=False).ravel()


def _as_array(X: Any, name: str) -> np.ndarray:
    if hasattr(X, "toarray"):
        raise TypeError(f"{name} is sparse, and dense data is required: pass {name}.toarray().")
    if isinstance(X, np.ma.MaskedArray):
        return np.ma.filled(X.astype(float), np.nan)
    try:
        values = np.asarray(X)
    except ValueError as error:
        raise ValueError(f"The rows of {name} differ in length: {error}") from None
    # NumPy turns a whole list into text if one entry is, which would hide the one to blame.
    return np.asarray(X, dtype=object) if values.dtype.kind in "US" else values


def _finite_floats(
    values: np.ndarray, name: str, labels: Sequence[Any] | None, keep_float32: bool
) -> np.ndarray:
    def place(j: int) -> str:
        return name if labels is None else f"Column {labels[j]!r} of {name}"

    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold real numbers.")
    if values.dtype.kind in "mM":
        raise ValueError(f"{place(0)} holds dates or times. Turn them into numbers, such as days.")
    if values.dtype == object:
        columns = [_objects_to_floats(column, place(j)) for j, column in enumerate(values.T)]
        values = np.column_stack(columns)
    if not (keep_float32 and values.dtype == np.float32):
        values = values.astype(np.float64, copy=False)
    # The sum is finite only if every term is, and it needs no (m, n) array of flags.
    with np.errstate(over="ignore", invalid="ignore"):
        suspect = not np.isfinite(values.sum())
    if suspect and (bad := ~np.isfinite(values)).any():
        row, j = np.unravel_index(bad.argmax(), bad.shape)
        what = "a missing value (NaN)" if np.isnan(values[row, j]) else "infinity"
        raise ValueError(
            f"{place(int(j))} holds {what} at row {row}; {bad[:, j].sum():,} of its {len(bad):,} "
            "values are not finite. Drop those rows or fill them in."
        )
    return values


def _objects_to_floats(column: np.ndarray, place: str) -> np.ndarray:
    import pandas as pd  # Slow to load, and only mixed data comes this way.

    missing = pd.isna(column)
    if any(issubclass(kind, str | bytes) for kind in set(map(type, column))):
        text = np.array([isinstance(value, str | bytes) for value in column])
        words = text & pd.isna(pd.to_numeric(column, errors="coerce"))
        row = (words if words.any() else text).argmax()
        raise ValueError(
            f"{place} holds text, such as {column[row]!r} at row {row}. Drop it, encode it "
            "(pandas.get_dummies), or turn it into numbers (pandas.to_numeric)."
        )
    try:
        return np.where(missing, np.nan, column).astype(np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{place} must hold numbers: {error}.") from None
