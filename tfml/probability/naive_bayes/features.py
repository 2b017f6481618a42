"""Naive Bayes' input: a dense or sparse table, and the part that each column plays."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from tfml._base.blocks import shifted_blocks
from tfml._base.tables import as_table, has_gaps, without_repeats
from tfml._base.validation import as_matrix


def as_examples(X: Any, features: str) -> Any:
    """X as a matrix of finite numbers, sparse if it was."""
    if not sparse.issparse(table := as_table(X)):
        return as_matrix(table, keep_float32=True)
    return table if features == "counts" else without_repeats(table)


def as_words(X: Any, features: str, names: Any) -> Any:
    values = X.data if sparse.issparse(X) else X
    if features != "auto" and values.min(initial=0) < 0:
        raise ValueError(
            f"Negative values in data: column {names[(X < 0).nonzero()[1][0]]!r} of X has one. "
            "Words are counts, or 0 and 1. For measurements, use NaiveBayes(features='auto')."
        )
    values = (values if features == "counts" else values != 0).astype(float, copy=False)
    return type(X)((values, X.indices, X.indptr), X.shape) if sparse.issparse(X) else values


def only(table: Any, columns: np.ndarray) -> Any:
    """Those columns, which are in rising order. All of them need no copy."""
    if not len(columns):
        return np.empty((table.shape[0], 0))
    return table if len(columns) == table.shape[1] else table[:, columns]


def padded(table: np.ndarray, columns: np.ndarray, D: int, value: float) -> np.ndarray:
    """The reverse of ``only``: ``value`` holds the place of each of the other columns."""
    if len(columns) == D:
        return table
    whole = np.full((len(table), D), value, dtype=float)
    whole[:, columns] = table
    return whole


def origin_for(X: Any) -> np.ndarray:
    """A point near the data. It is 0 in a sparse column that holds a 0, which then stays sparse."""
    if not sparse.issparse(X):
        first_known = np.isnan(X).argmin(axis=0) if has_gaps(X[:1]) else 0
        return np.nan_to_num(X[first_known, np.arange(X.shape[1])].astype(float))
    return np.where(X.count_nonzero(axis=0) < X.shape[0], 0.0, X[[0]].toarray()[0])


def filled(X: Any, values: Any) -> Any:
    """X, with its column's entry of ``values`` in each gap."""
    return np.where(np.isnan(X), values, X) if has_gaps(X) else X


def deviations(X: Any, origin: np.ndarray, at_least: int) -> Iterator[tuple[slice, Any]]:
    """X - origin, some rows at a time."""
    if not sparse.issparse(X):
        yield from shifted_blocks(X, origin, at_least=at_least)
        return
    every_row = sparse.csr_array(np.ones((X.shape[0], 1)))
    yield slice(None), sparse.csr_array(X) - every_row @ sparse.csr_array(origin[None])
