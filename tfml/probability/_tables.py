"""Tables of probabilities and counts."""

from typing import Any

import numpy as np

from tfml._base.validation import as_matrix, as_vector


def as_table(table: Any, name: str, ndim: int | None = None) -> np.ndarray:
    """An array of finite numbers, none of them negative."""
    table = table if hasattr(table, "shape") else np.asarray(table)
    shape = table.shape
    if ndim not in (None, len(shape)) or not shape or 0 in shape:
        wanted = f"{ndim}-D " if ndim else ""
        raise ValueError(f"{name} must be a {wanted}table of numbers, but has shape {shape}.")
    flat = np.ravel(table) if len(shape) > 2 else table
    values = as_matrix(table, name) if len(shape) == 2 else as_vector(flat, name)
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
