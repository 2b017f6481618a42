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
    p: Any, name: str, ndim: int | None = None, *, by_rows: bool = False
) -> np.ndarray:
    """A table that sums to 1, as a whole or in each row. Never write to it: it may be ``p``."""
    p = as_table(p, name, ndim)
    totals = np.einsum("...k->...", p)[..., None] if by_rows else p.sum()
    miss = abs(totals - 1).max()
    if miss > 1e-6:
        what = f"Each row of {name}" if by_rows else name
        worst = totals.flat[abs(totals - 1).argmax()]
        raise ValueError(f"{what} must sum to 1, not {worst:.7g}. Divide counts by their total.")
    return p / totals if miss > 1e-15 else p


def weighted_logs(weights: np.ndarray, p: np.ndarray) -> Any:
    """Σ weights · log p along the last axis, where 0 log 0 is 0."""
    with np.errstate(divide="ignore"):
        logs = np.log(p)
    logs[..., weights == 0] = 0
    return np.einsum("...k,k->...", logs, weights)[()]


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
