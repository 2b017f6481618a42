"""Tables as people have them, with text, gaps or sparse columns, turned into numbers."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from tfml._base.frames import as_pandas
from tfml._base.lazy import check_fits_in_memory, is_lazy
from tfml._base.rounding import equal_up_to_rounding, rounding_of
from tfml._base.validation import as_matrix, column_names, listed

UNSEEN = -1  # The code of a level that training did not have.


def as_table(X: Any) -> Any:
    """X as a 2-D array, a pandas frame, or a finite CSR or CSC matrix. Types are kept."""
    check_fits_in_memory(X)
    X = X.compute() if is_lazy(X) else as_pandas(X)
    if hasattr(X, "sparse") and X.shape[1:] and all(t.fill_value == 0 for t in X.dtypes):
        X = X.sparse.to_coo()  # A frame of sparse columns, as from get_dummies(sparse=True).
    if sparse.issparse(X):
        return _checked_sparse(X)
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(float), np.nan)
    table = X
    if not isinstance(X, pd.DataFrame):
        try:
            table = np.asarray(X)
        except ValueError as error:
            raise ValueError(f"The rows of X differ in length: {error}") from None
        if table.dtype.kind in "US":  # NumPy turns a whole list into text if one entry is.
            table = np.asarray(X, dtype=object)
    if table.ndim != 2 or 0 in table.shape:
        as_matrix(table)  # Says what is wrong.
    return table


def column_of(table: Any, j: int) -> pd.Series:
    if isinstance(table, pd.DataFrame):
        return table.iloc[:, j]
    return pd.Series(table[:, [j]].toarray()[:, 0] if sparse.issparse(table) else table[:, j])


def label_of(table: Any, j: int) -> str:
    """Words for a column, to begin an error with."""
    return f"Column {(column_names(table) or range(table.shape[1]))[j]!r} of X"


def text_columns(table: Any) -> list[int]:
    """The positions of the columns that hold text, or have pandas' categorical type."""
    types = table.dtypes if isinstance(table, pd.DataFrame) else [table.dtype]
    if all(each.kind != "O" for each in types):
        return []
    columns = (column_of(table, j) for j in range(table.shape[1]))
    return [
        j
        for j, column in enumerate(columns)
        if isinstance(column.dtype, pd.CategoricalDtype)
        or (column.dtype.kind == "O" and any(isinstance(v, str) for v in column.to_numpy()))
    ]


def levels_of(column: pd.Series) -> np.ndarray:
    """The values that occur, in order: numbers if all are, and otherwise text."""
    seen = [value for value in _distinct(column)[1] if value is not None]
    if any(isinstance(value, str) for value in seen):
        return np.array(sorted(set(seen), key=str), dtype=object)
    levels = np.unique(seen)
    repeats = equal_up_to_rounding(levels[1:], levels[:-1], rounding_of(column))
    return np.delete(levels, 1 + np.flatnonzero(repeats))


def codes_of(table: Any, j: int, levels: np.ndarray, rounding: float = 0.0) -> np.ndarray:
    """Each row's position in ``levels``: NaN for a gap, and UNSEEN for any other value."""
    rows, seen = _distinct(column := column_of(table, j))
    gaps = np.array([value is None for value in seen], dtype=bool)
    given = [value for value in seen if value is not None]
    text = any(isinstance(value, str) for value in given)
    codes = np.full(len(seen) + 1, np.nan)  # The last is for the rows that pandas calls missing.
    found = pd.Index(levels, dtype=object).get_indexer(pd.Index(given, dtype=object))
    if len(given) and len(levels) and text != (levels.dtype == object) and found.max() < 0:
        raise ValueError(
            f"{label_of(table, j)} holds {listed(given, 3)}, but in training it held "
            f"{listed(levels, 3)}. Give both as text, or both as numbers."
        )
    if len(given) and levels.dtype.kind == "f" and len(levels) and not text:
        nearest = pd.Index(levels).get_indexer(np.array(given, float), method="nearest")
        same = equal_up_to_rounding(levels[nearest], given, max(rounding, rounding_of(column)))
        found = np.where(same, nearest, UNSEEN)
    codes[:-1][~gaps] = found
    return codes[rows]


def has_gaps(X: Any) -> bool:
    """Whether a table of numbers holds NaN. A sparse one never does: ``as_table`` refuses that."""
    if sparse.issparse(X) or X.dtype.kind != "f":
        return False
    # The sum is a number unless there is a gap, and it is much quicker than asking each entry.
    return bool(np.isnan(np.einsum("ij->", X)) and np.isnan(X).any())


def numbers_of(table: Any, codes: Mapping[int, np.ndarray]) -> np.ndarray:
    """A dense table as floats, with NaN for gaps, and ``codes`` in place of those columns."""
    if isinstance(table, np.ndarray) and table.dtype.kind != "O" and not codes:
        if not has_gaps(table):
            return as_matrix(table, keep_float32=True)
        as_matrix(np.where(np.isnan(table), 0, table), keep_float32=True)
        return table if table.dtype == np.float32 else table.astype(float, copy=False)
    frame = pd.DataFrame(table).copy(deep=False)
    for j, column in codes.items():
        frame.isetitem(j, column)
    gaps = frame.isna().to_numpy()
    for j in np.flatnonzero(gaps.any(axis=0)).tolist():
        column = frame.iloc[:, j]
        column = column.astype(float if column.dtype.kind in "biuf" else object)
        frame.isetitem(j, column.where(~gaps[:, j], 0))
    filled = frame if isinstance(table, pd.DataFrame) else frame.to_numpy()
    values = as_matrix(filled, keep_float32=True)
    return np.where(gaps, np.nan, values) if gaps.any() else values


def _distinct(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Each row's position in a list of plain numbers and text. Blank text becomes None."""
    rows, values = pd.factorize(column)
    plain = [value.item() if isinstance(value, np.number | np.bool_) else value for value in values]
    return rows, [v if isinstance(v, Real) else str(v) if str(v).strip() else None for v in plain]


def _checked_sparse(X: Any) -> Any:
    if X.ndim != 2 or 0 in X.shape or X.dtype.kind == "c":
        raise ValueError(f"X must be a 2-D table of real numbers; got {X.dtype}, shape {X.shape}.")
    X = X if X.format in ("csr", "csc") else X.tocsr()
    if X.dtype.kind == "f" and not np.isfinite(X.data).all():
        entries = X.tocoo()
        first = np.isfinite(entries.data).argmin()
        raise ValueError(
            f"Column {entries.col[first]} of X holds NaN or infinity at row {entries.row[first]}."
        )
    return X


def without_repeats(X: Any) -> Any:
    """A sparse X may list a cell twice. Changing the format sorts a copy in linear time."""
    if sparse.issparse(X) and not X.has_canonical_format:
        X = X.tocsc() if X.format == "csr" else X.tocsr()
        X.sum_duplicates()
    return X
