"""Values that differ only by the rounding of their own type are equal: 0.1 + 0.2 is 0.3."""

from typing import Any

import numpy as np

from tfml._base.frames import as_pandas

_LAST_PLACES = 8  # A short calculation, such as a sum of shares, is off by a few in the last digit.


def rounding_of(X: Any) -> Any:
    """The share of a value that may be rounding: 2e-15 in float64, 1e-6 in float32, 0 in integers.

    Pass X as the user gave it, before it is made float64. A frame gives an array with a share for
    each column, and anything else gives one number.
    """
    X = as_pandas(X)
    if hasattr(X, "columns"):
        return np.array([_rounding_of_type(each) for each in X.dtypes])
    return _rounding_of_type(X.dtype if hasattr(X, "dtype") else np.asarray(X).dtype)


def rounding_noise(rounding: np.ndarray | float, sizes: np.ndarray) -> np.ndarray:
    """The deviation of the rounding errors in columns of these sizes, with room to spare.

    ``rounding`` comes from ``rounding_of``, and bounds the gap between two values. Whole numbers
    have none of their own, but the work is done in float64.
    """
    rounding = np.maximum(rounding, rounding_of(sizes))
    # float16's bound is one step, and the other types' bounds are several.
    return sizes * np.where(rounding < np.finfo(np.float16).eps, rounding / 4, rounding / 2)


@np.errstate(over="ignore")
def equal_up_to_rounding(a: Any, b: Any, rounding: Any) -> np.ndarray:
    """Where a and b differ by no more than ``rounding``, from ``rounding_of``, of their size."""
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    return np.abs(a - b) <= rounding * np.maximum(np.abs(a), np.abs(b))


def constant_columns(X: np.ndarray, rounding: Any) -> np.ndarray:
    """For each column of X (m, n), whether all its values are equal up to rounding."""
    rounding = np.broadcast_to(rounding, X.shape[1])
    # A few rows rule out most columns, and spare them a pass.
    constant: Any = equal_up_to_rounding(X[:: len(X) // 8 + 1], X[0], rounding).all(axis=0)
    rest = X[:, constant]
    constant[constant] = equal_up_to_rounding(
        rest.min(axis=0), rest.max(axis=0), rounding[constant]
    )
    return constant


def snapped(X: np.ndarray, columns: np.ndarray, values: np.ndarray, rounding: Any) -> np.ndarray:
    """X, with each of ``values`` in place of whatever equals it up to rounding in its column.

    ``values`` has an entry for each of ``columns``, or several rows of them.
    """
    if not len(columns):
        return X
    given, rounding = X[:, columns], np.broadcast_to(rounding, X.shape[1])[columns]
    values, exact = np.atleast_2d(values), X
    stray = np.logical_and.reduce([given != row for row in values])
    i, j = np.nonzero(stray) if stray.any() else np.empty((2, 0), dtype=int)
    for row in values:
        if (near := equal_up_to_rounding(given[i, j], row[j], rounding[j])).any():
            exact = exact.astype(float, copy=exact is X)  # The user's own stays as it was.
            exact[i[near], columns[j[near]]] = row[j[near]]
    return exact


def with_exact_constants(X: np.ndarray, rounding: Any) -> np.ndarray:
    """X, in which a column that differs only by rounding does not differ at all."""
    constant = np.flatnonzero(constant_columns(X, rounding))
    return snapped(X, constant, X[0, constant], rounding)


def _rounding_of_type(dtype: Any) -> float:
    if hasattr(dtype, "categories"):
        dtype = dtype.categories.dtype
    dtype = getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", dtype))  # Nullable, or sparse.
    if dtype.kind in "biu":
        return 0.0
    narrow = dtype.kind == "f" and dtype.itemsize < 8
    eps = float(np.finfo(dtype if narrow else float).eps)
    return eps if eps > 1e-4 else _LAST_PLACES * eps  # float16 has no digits to spare.
