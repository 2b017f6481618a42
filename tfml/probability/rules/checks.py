"""Checks of tables of probabilities and counts, and the matching of their labels."""

from typing import Any

import numpy as np

from tfml._base.labels import in_order_of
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


def check_same_shape(first: np.ndarray, second: np.ndarray, names: str) -> None:
    if first.shape != second.shape:
        raise ValueError(f"{names} must have one shape; got {first.shape} and {second.shape}.")


def joint_table(joint: Any, name: str) -> np.ndarray:
    return as_distribution(joint, name, ndim=2)


def some_counts(counts: Any, name: str) -> np.ndarray:
    counts = as_table(counts, name, ndim=1)
    if not counts.any():
        raise ValueError("Every count is 0, and maximum likelihood needs an observation.")
    return counts


def a_row_for_each_x(p_x: Any, p_y_given_x: Any) -> dict[str, Any]:
    rows = in_order_of(p_x, p_y_given_x, "p_x and p_y_given_x")
    rows = as_distribution(rows, "p_y_given_x", 2, by_rows=True)
    p_x = as_distribution(p_x, "p_x", 1)
    check_same_shape(p_x, rows[:, 0], "p_x and each column of p_y_given_x")
    return {"p_x": p_x, "p_y_given_x": rows}


def possible_conditions(joint: np.ndarray, given: str) -> None:
    evidence = joint.sum(axis=1 if given == "x" else 0)
    if not evidence.all():
        raise ValueError(
            f"{'Row' if given == 'x' else 'Column'} {evidence.argmin()} of joint has probability "
            "0, so nothing can be conditioned on it. Drop it."
        )


def possible_data(prior: Any, likelihood: Any) -> dict[str, Any]:
    likelihood = as_table(in_order_of(prior, likelihood, "prior and likelihood"), "likelihood")
    prior = as_distribution(prior, "prior")
    check_same_shape(prior, likelihood, "prior and likelihood")
    # Only the ratios of the likelihoods matter, and tiny ones would underflow.
    likelihood = likelihood / (likelihood.max() or 1)
    if not np.vdot(prior, likelihood):
        raise ValueError("The data is impossible under every hypothesis that the prior allows.")
    return {"prior": prior, "likelihood": likelihood}


def a_value_for_each_outcome(values: Any, p: Any) -> dict[str, Any]:
    values, p = np.asarray(in_order_of(p, values, "values and p")), as_distribution(p, "p")
    check_same_shape(values, p, "values and p")
    return {"values": as_vector(values.ravel(), "values"), "p": p.ravel()}


def values_of_rows_and_columns(x: Any, y: Any, joint: Any) -> dict[str, Any]:
    x = as_vector(in_order_of(joint, x, "joint and x"), "x")
    y = as_vector(in_order_of(getattr(joint, "T", None), y, "joint and y"), "y")
    return {"x": x, "y": y}


def a_probability_for_each_count(counts: Any, theta: Any) -> dict[str, Any]:
    theta = as_distribution(in_order_of(counts, theta, "counts and theta"), "theta", ndim=1)
    counts = as_table(counts, "counts", ndim=1)
    check_same_shape(counts, theta, "counts and theta")
    return {"counts": counts, "theta": theta}
