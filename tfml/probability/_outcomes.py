"""Outcomes, numbered 0 to K - 1: lists of them, and tables that are labelled by them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tfml._base.validation import as_vector, listed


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
