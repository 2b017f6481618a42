"""Checks for tables of probabilities and counts, and for lists of outcomes."""

from typing import Any

import numpy as np

from tfml._base.validation import as_vector


def as_table(table: Any, name: str, ndim: int | None = None) -> np.ndarray:
    """An array of finite numbers, none of them negative."""
    shape = np.shape(table)
    if ndim not in (None, len(shape)) or not shape or 0 in shape:
        wanted = f"{ndim}-D " if ndim else ""
        raise ValueError(f"{name} must be a {wanted}table of numbers, but has shape {shape}.")
    values = as_vector(np.ravel(table), name).reshape(shape)
    if values.min() < 0:
        raise ValueError(f"{name} cannot be negative, but holds {values.min():g}.")
    return values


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
