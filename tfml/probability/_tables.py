"""Checks for tables of probabilities and counts, and for lists of outcomes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tfml._base.validation import as_matrix, as_vector, listed


def as_table(table: Any, name: str, ndim: int | None = None) -> np.ndarray:
    """An array of finite numbers, none of them negative."""
    table = table if hasattr(table, "shape") else np.asarray(table)
    shape = table.shape
    if ndim not in (None, len(shape)) or not shape or 0 in shape:
        wanted = f"{ndim}-D " if ndim else ""
        raise ValueError(f"{name} must be a {wanted}table of numbers, but has shape {shape}.")
    values = as_matrix(table, name) if len(shape) == 2 else as_vector(np.ravel(table), name)
    if values.min() < 0:
        raise ValueError(f"{name} cannot be negative, but holds {values.min():g}.")
    return values.reshape(shape)


def as_distribution(
    p: Any, name: str, ndim: int | None = None, axis: int | None = None
) -> np.ndarray:
    """A table that sums to 1, as a whole or along ``axis``."""
    p = as_table(p, name, ndim)
    totals = p.sum(axis=axis, keepdims=True)
    worst = totals.flat[np.abs(totals - 1).argmax()]
    if abs(worst - 1) > 1e-6:
        what = name if axis is None else f"Each row of {name}"
        raise ValueError(f"{what} must sum to 1, not {worst:.7g}. Divide counts by their total.")
    return p / totals


def check_same_shape(first: np.ndarray, second: np.ndarray, names: str) -> None:
    if first.shape != second.shape:
        raise ValueError(f"{names} must have one shape; got {first.shape} and {second.shape}.")


def as_outcomes(x: Any, n_outcomes: float = np.inf, name: str = "x") -> np.ndarray:
    """One observation or many, each a whole number from 0 to ``n_outcomes`` - 1."""
    x = as_vector(np.atleast_1d(x), name)
    wrong = (x < 0) | (x >= n_outcomes) | (x != np.floor(x))
    if wrong.any():
        allowed = "0 or more" if n_outcomes == np.inf else f"from 0 to {n_outcomes - 1}"
        raise ValueError(
            f"{name} lists the outcomes one by one, each a whole number {allowed}, but "
            f"{name}[{wrong.argmax()}] is {x[wrong.argmax()]:g}."
        )
    return x.astype(np.int64)


def by_outcome(table: Any, outcomes: Sequence[Any], name: str) -> Any:
    """A Series, or a frame's columns, in the order of ``outcomes``, with 0 for any that it lacks.

    ``value_counts`` sorts by size, and omits what it never saw.
    """
    if not hasattr(table, "axes"):
        return table
    labels, last = table.axes[-1], table.ndim - 1
    if labels.has_duplicates:
        raise ValueError(f"{name} repeats the label {listed(labels[labels.duplicated()])}.")
    table = table.set_axis(positions_of(labels.tolist(), outcomes, name), axis=last)
    return table.reindex(range(len(outcomes)), axis=last, fill_value=0)


def sorted_if_numbered(table: Any) -> Any:
    """``by_outcome`` if the labels are 0 to K - 1. Anything else is left as it is."""
    labels = table.axes[-1] if hasattr(table, "axes") else []
    numbered = set(labels) == set(range(len(labels)))
    return by_outcome(table, range(len(labels)), "") if numbered else table


def positions_of(labels: list[Any], outcomes: Sequence[Any], name: str) -> list[int]:
    position = {outcome: k for k, outcome in enumerate(outcomes)}
    if odd := [label for label in dict.fromkeys(labels) if label not in position]:
        raise ValueError(
            f"{name} is labelled {listed(odd)}, but the outcomes are {listed(outcomes, most=10)}. "
            "To name the outcomes, give the Dirichlet a Series of pseudocounts."
        )
    return [position[label] for label in labels]


def paired_rows(y: Any, X: Any, name: str = "y") -> Any:
    """``y`` in the order of X's rows, if both are pandas objects with the same row labels.

    Other labels say nothing about which row is which, so those rows go by position.
    """
    if not (hasattr(y, "axes") and hasattr(X, "axes")):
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
            f"X and {name} have the same row labels in different orders. To pair the rows by "
            f"label, pass {name}.loc[X.index]; to pair them by position, {name}.to_numpy()."
        )
    return y.reindex(wanted)
