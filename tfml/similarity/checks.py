"""Checks of points and tables of distances, the matching of their labels, and their range."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import issparse

from tfml._base.checked import long_matrix
from tfml._base.labels import aligned, is_frame, paired_rows
from tfml._base.rounding import constant_columns, rounding_of, snapped, with_exact_constants
from tfml._base.validation import as_matrix, as_vector, check_number
from tfml.similarity.sparse import Points, dense, row_numbers, squared_lengths
from tfml.similarity.tables import columns_as_rows

MAX_TABLE_ROWS = 20_000  # A square table of this many rows takes 3.2 GB.


def order(q: Any, name: str = "q") -> float:
    """Below 1 a detour can be shorter than the direct way, so the formula is no distance."""
    return math.inf if isinstance(q, float) and q == math.inf else check_number(name, q, 1)


def unit_interval(values: Any, name: str) -> np.ndarray:
    shares = np.asarray(values, dtype=float)
    if not (inside := (shares >= 0) & (shares <= 1)).all():
        raise ValueError(f"{name} must be from 0 to 1; got {shares[~inside].flat[0]:g}.")
    return shares


def paired_points(x: Any, y: Any) -> dict[str, Any]:
    """x and y as two tables of one shape."""
    y = aligned(paired_rows(y, x) if is_frame(x) and is_frame(y) else y, x, "y", "x")
    x, y = _as_points(x, "x"), _as_points(y, "y")
    if x.shape[-1] != y.shape[-1] or (x.ndim == y.ndim and len(x) != len(y)):
        raise ValueError(
            f"x has shape {x.shape} and y has shape {y.shape}. Pass two points (k,), a "
            "table (m, k) and a point, or two tables of one shape; see also pairwise_distances."
        )
    x, y = np.broadcast_arrays(np.atleast_2d(x), y)
    return {"x": x, "y": y}


def paired_directions(x: Any, y: Any) -> dict[str, Any]:
    """x and y as two tables of one shape, whose rows can be squared and are not all zeros."""
    if any(issparse(each) and each.ndim == 2 and each.shape[0] > 1 for each in (x, y)):
        raise TypeError('For a sparse table, call pairwise_distances(X, Y, metric="cosine").')
    x, y = (each.toarray().ravel() if issparse(each) else each for each in (x, y))
    return {
        name: _by_largest(each.astype(float), name) for name, each in paired_points(x, y).items()
    }


def directions(X: Points, name: str) -> Points:
    """Each row of X divided by its length."""
    X = _by_largest(X, name)
    return _divided(X, np.sqrt(squared_lengths(X)))


def _by_largest(X: Points, name: str) -> Points:
    largest = dense(abs(X).max(axis=1)).ravel()
    if len(empty := np.flatnonzero(largest == 0)):
        raise ValueError(
            f"Row {empty[0]} of {name} is all zeros ({len(empty):,} of its {len(largest):,} rows "
            "are), so it has no direction and no cosine distance. Drop such rows."
        )
    return _divided(X, largest)


def _divided(X: Points, divisors: np.ndarray) -> Points:
    if issparse(X):
        return type(X)((X.data / divisors[row_numbers(X)], X.indices, X.indptr), X.shape)
    return X / divisors[:, None]


def number_for_two_points(distances: np.ndarray, x: Any, y: Any) -> Any:
    return float(distances[0]) if max(np.ndim(x), np.ndim(y)) < 2 else distances


def without_overflow(distance: Callable[..., Any]) -> Callable[..., Any]:
    """Where a power left the range of floats, ask again in units of the largest difference."""

    @functools.wraps(distance)
    @np.errstate(over="ignore", under="ignore")
    def in_range(x: np.ndarray, y: np.ndarray, **options: float) -> np.ndarray:
        found = distance(x.astype(float, copy=False), y, **options)
        smallest = 1e-290 ** (1 / options.get("q", 2))
        if len(lost := np.flatnonzero((found < smallest) | (found == math.inf))):
            gaps = np.subtract(x[lost], y[lost], dtype=float)
            unit = np.abs(gaps).max(axis=1).clip(min=np.finfo(float).tiny)
            found[lost] = unit * distance(gaps / unit[:, None], 0, **options)
        return found

    return in_range


def columns_without_overflow(statistics: Callable[..., Any]) -> Callable[..., Any]:
    """Where a column's squares left the range of floats, ask for its σ again in another unit."""

    @functools.wraps(statistics)
    def in_range(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mu, sigma = statistics(X)
        for j in np.flatnonzero((sigma < 1e-140) | (sigma == math.inf)):
            unit = unit_for(column := X[:, [j]].astype(float))
            sigma[j] = unit * statistics(column / unit)[1][0]
        return mu, sigma

    return in_range


def unit_for(*tables: np.ndarray, within: float = 1e50) -> float:
    """1, unless squares of these numbers would overflow or vanish; then a power of two near them.

    Dividing by a power of two changes no digit.
    """
    largest = max(max(table.max(), -table.min()) for table in tables)
    return 1.0 if 1 / within < largest < within else math.ldexp(0.5, math.frexp(largest)[1])


def matching_tables(X: Any, Y: Any, X_name: str, Y_name: str) -> tuple[np.ndarray, np.ndarray]:
    """Both as matrices, with Y's features in the order of X's."""
    X, Y = as_matrix(X, X_name), as_matrix(aligned(Y, X, Y_name, X_name), Y_name)
    if X.shape[1] != Y.shape[1]:
        raise ValueError(f"{X_name} has {X.shape[1]} features and {Y_name} has {Y.shape[1]}.")
    return X, Y


def matching_training_data(X_train: Any, X: Any) -> dict[str, Any]:
    train, values = matching_tables(X_train, X, "X_train", "X")
    rounding = rounding_of(X_train)
    constant = np.flatnonzero(constant_columns(train, rounding))
    either = np.maximum(rounding, rounding_of(aligned(X, X_train, "X", "X_train")))
    return {
        "X_train": snapped(train, constant, train[0, constant], rounding),
        "X": snapped(values, constant, train[0, constant], either),
    }


def unrounded_matrix(X: Any, name: str) -> np.ndarray:
    return with_exact_constants(long_matrix(X, name), rounding_of(X))


def matching_statistics(X: Any, shift: Any, spread: Any) -> dict[str, Any]:
    shift, spread = aligned(shift, X, "shift", "X"), aligned(spread, X, "spread", "X")
    n = (X := long_matrix(X, "X")).shape[1]
    shift, spread = as_vector(shift, "shift", length=n), as_vector(spread, "spread", length=n)
    if not spread.all():
        raise ValueError("spread holds a 0, which cannot be divided by. Use 1 for such a column.")
    return {"X": X, "shift": shift, "spread": spread}


def some_distances(distances: Any, name: str) -> np.ndarray:
    distances = as_matrix(distances, name)
    if distances.min() < 0 or not distances.any(axis=1).all():
        raise ValueError(f"{name} must be 0 or more, with one above 0 in each row.")
    return distances


def check_table_size(n_rows: int, n_columns: int, advice: str) -> None:
    if n_rows * n_columns > MAX_TABLE_ROWS**2:
        raise ValueError(
            f"This needs a table of {n_rows:,} × {n_columns:,} distances "
            f"({n_rows * n_columns * 8 / 1e9:,.1f} GB), and the limit is {MAX_TABLE_ROWS:,} × "
            f"{MAX_TABLE_ROWS:,}. {advice}"
        )


def square_table(D: Any, name: str) -> np.ndarray:
    """A table of distances (m, m). A frame's columns are put in the order of its rows."""
    values = as_matrix(columns_as_rows(D), name)
    if values.shape[0] != values.shape[1]:
        raise ValueError(f"{name} must be a square table of distances; got shape {values.shape}.")
    return values


def _as_points(values: Any, name: str) -> np.ndarray:
    if np.ndim(values) > 1:
        return long_matrix(values, name)
    if not np.size(values):
        raise ValueError(f"{name} has no coordinates.")
    return as_vector(values if np.ndim(values) else [values], name)
