"""Checks of pseudocounts, of outcomes (0 to K - 1), and of tables that are labelled by them."""

from typing import Any

import numpy as np

from tfml._base.checked import number
from tfml._base.validation import as_vector, listed
from tfml.probability.rules.checks import as_distribution, as_table, check_same_shape

positive = number(above_low=True)


def pseudocounts(alpha: Any, name: str) -> np.ndarray:
    values = as_table(sorted_if_numbered(alpha), name, ndim=1)
    if len(values) < 2 or not values.all():
        raise ValueError(f"{name} needs two or more pseudocounts, all above 0; got {alpha!r}.")
    return values


def a_count_for_each_outcome(counts: Any, alpha: Any) -> dict[str, Any]:
    counts = as_table(
        by_outcome(counts, names_in(alpha), np.size(alpha), "counts"), "counts", ndim=1
    )
    check_same_shape(np.asarray(alpha), counts, "alpha and counts")
    return {"counts": counts}


def a_probability_for_each_outcome(theta: Any, alpha: Any) -> dict[str, Any]:
    if names := names_in(alpha):
        theta = by_outcome(theta, names, len(names), "theta")
    theta = as_distribution(sorted_if_numbered(theta), "theta", by_rows=True)
    if theta.shape[-1] != np.size(alpha):
        raise ValueError(f"theta needs {np.size(alpha)} entries, but has shape {theta.shape}.")
    return {"theta": theta}


def one_peak(alpha: np.ndarray) -> dict[str, Any]:
    """The formula needs pseudocounts of 1 or more, and is given some that have the same peak."""
    if len(alpha) == 2 and alpha.min() < 1 <= alpha.max():  # The density is infinite at one end.
        return {"alpha": np.where(alpha < 1, 1.0, 2.0)}
    if alpha.min() < 1 or alpha.max() == 1:
        raise ValueError(
            f"With pseudocounts {alpha.tolist()} the density has no single highest "
            "point. Use the mean, or pseudocounts above 1."
        )
    return {"alpha": alpha}


def one_peak_after(x: np.ndarray, a: float, b: float) -> dict[str, Any] | None:
    after = np.array([a + x.sum(), b + (len(x) - x.sum())])
    a, b = one_peak(after)["alpha"]
    return {"x": x[:0], "a": a, "b": b} if after.min() < 1 else None


def throws(x: Any, name: str) -> np.ndarray:
    return as_outcomes(x, 2, name)


def as_outcomes(x: Any, n_outcomes: float = np.inf, name: str = "x") -> np.ndarray:
    """One observation or many, each a whole number from 0 to ``n_outcomes`` - 1."""
    x = as_vector(x if hasattr(x, "axes") else np.atleast_1d(x), name)
    wrong = (x < 0) | (x >= n_outcomes) | (x != np.floor(x))
    if wrong.any():
        allowed = "0 or more" if n_outcomes == np.inf else f"from 0 to {n_outcomes - 1}"
        raise ValueError(
            f"{name} lists the outcomes one by one, each a whole number {allowed}, but "
            f"{name}[{wrong.argmax()}] is {x[wrong.argmax()]:g}."
        )
    return x.astype(np.int64)


def names_in(table: Any) -> list[Any]:
    """The labels of a Series or of a frame's columns, sorted if they are 0 to K - 1."""
    labels = table.axes[-1].tolist() if hasattr(table, "axes") else []
    numbers = list(range(len(labels)))
    return numbers if set(labels) == set(numbers) else labels


def by_outcome(table: Any, names: list[Any], K: int, name: str) -> Any:
    """A Series, or a frame's columns, in the order of the K outcomes, with 0 for any it lacks.

    ``value_counts`` sorts by size, and omits what it never saw.
    """
    if not hasattr(table, "axes"):
        return table
    labels, last = table.axes[-1], table.ndim - 1
    if labels.has_duplicates:
        raise ValueError(f"{name} repeats the label {listed(labels[labels.duplicated()])}.")
    table = table.set_axis(positions_of(labels.tolist(), names, K, name), axis=last)
    return table.reindex(range(K), axis=last, fill_value=0)


def sorted_if_numbered(table: Any) -> Any:
    """``by_outcome`` if the labels are 0 to K - 1. Anything else is left as it is."""
    names = names_in(table)
    return by_outcome(table, [], len(names), "") if names == list(range(len(names))) else table


def positions_of(labels: list[Any], names: list[Any], K: int, name: str) -> list[int]:
    """Which of K outcomes each label stands for. They go by ``names``, or else by number."""
    outcomes = range(K) if set(names).isdisjoint(labels) else names
    position = {outcome: k for k, outcome in enumerate(outcomes)}
    if odd := [label for label in dict.fromkeys(labels) if label not in position]:
        raise ValueError(
            f"{name} is labelled {listed(odd)}, but the outcomes are {listed(outcomes, most=10)}. "
            "To name the outcomes, give the Dirichlet a Series of pseudocounts."
        )
    return [position[label] for label in labels]
