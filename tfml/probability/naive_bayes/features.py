"""Naive Bayes' input: a dense or sparse table whose columns are words or measurements."""

from typing import Any

import numpy as np
from scipy import sparse

from tfml._base.validation import as_matrix


def as_examples(X: Any, features: str) -> Any:
    """X as a matrix of finite numbers, sparse if it was."""
    if hasattr(X, "sparse"):  # A frame of sparse columns, as from get_dummies(sparse=True).
        X = X.sparse.to_coo() if all(t.fill_value == 0 for t in X.dtypes) else X
    if not sparse.issparse(X):
        return as_matrix(X, keep_float32=True)
    if X.ndim != 2 or 0 in X.shape or X.dtype.kind == "c":
        raise ValueError(f"X must be a 2-D table of real numbers; got {X.dtype}, shape {X.shape}.")
    X = X if X.format in ("csr", "csc") else X.tocsr()
    if features != "counts" and not X.has_canonical_format:
        # A word may be listed twice in a row. Changing the format sorts a copy in linear time.
        X = X.tocsc() if X.format == "csr" else X.tocsr()
        X.sum_duplicates()
    if X.dtype.kind == "f" and not np.isfinite(X.data).all():
        entries = X.tocoo()
        first = np.isfinite(entries.data).argmin()
        raise ValueError(
            f"Column {entries.col[first]} of X holds NaN or infinity at row {entries.row[first]}."
        )
    return X


def as_words(X: Any, features: str, names: Any) -> Any:
    values = X.data if sparse.issparse(X) else X
    if values.min(initial=0) < 0:
        raise ValueError(
            f"Negative values in data: column {names[(X < 0).nonzero()[1][0]]!r} of X has one. "
            "Words are counts, or 0 and 1. For measurements, use NaiveBayes(features='gaussian')."
        )
    values = (values if features == "counts" else values > 0).astype(float, copy=False)
    return type(X)((values, X.indices, X.indptr), X.shape) if sparse.issparse(X) else values


def split_columns(
    X: Any, measured: np.ndarray, features: str, names: Any
) -> tuple[Any, np.ndarray]:
    """The words of X, and its ``measured`` columns as a dense array."""
    names = names or range(X.shape[1])
    if not len(measured):
        return as_words(X, features, names), np.empty((X.shape[0], 0))
    words = as_words(without(X, measured), features, np.delete(names, measured).tolist())
    rest = X if len(measured) == X.shape[1] else X[:, measured]
    return words, rest.toarray() if sparse.issparse(rest) else rest


def without(table: Any, columns: np.ndarray) -> Any:
    return table[:, np.delete(np.arange(table.shape[1]), columns)] if len(columns) else table


def padded(table: np.ndarray, columns: np.ndarray, value: float) -> np.ndarray:
    """The reverse of ``without``: ``value`` holds the place of each of the columns."""
    return np.insert(table, columns - np.arange(len(columns)), value, 1) if len(columns) else table


def find_measurements(X: Any) -> np.ndarray:
    """The columns that are no words: that they are above 0 would say next to nothing.

    A few hundred rows, evenly spread, decide.
    """
    sample = X[:: 1 + X.shape[0] // 400]
    N, D = sample.shape
    if sparse.issparse(sample):
        entries = sample.tocoo()
        columns, values = entries.col, entries.data.astype(float)
    else:
        sample = np.ascontiguousarray(sample)
        places = np.flatnonzero(sample != 0)
        columns, values = places % D, sample.ravel()[places]

    def rows_with(which: np.ndarray) -> np.ndarray:
        return np.bincount(columns[which], minlength=D)

    graded = rows_with((values != 0) & (values != 1)) > 0  # More than a yes or a no.
    found = rows_with((values < 0) | (values > 9) | (values != np.floor(values))) > N / 2
    enough_rows = N >= 20  # In fewer, any word can happen to be everywhere, or never repeated.
    if enough_rows:
        found |= graded & (rows_with(values != 0) >= 0.9 * N)
    # In a vocabulary, a few words such as "the" look the same, among many that do not.
    vocabulary = 5 * found.sum() < (graded.sum() if enough_rows else D)
    return np.flatnonzero(found & ~vocabulary)
