"""Rows of unequal length, kept as one flat array and their lengths."""

from collections.abc import Iterator

import numpy as np


def starts_of(lengths: np.ndarray) -> np.ndarray:
    """Where each row begins: lengths 2, 0, 3 give 0, 2, 2."""
    return lengths.cumsum() - lengths


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """``range(start, start + length)`` for each pair, end to end."""
    positions = (starts - starts_of(lengths)).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def kept_lengths(keep: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The rows' lengths once only the entries marked in ``keep`` are left."""
    kept, filled = np.zeros_like(lengths), lengths > 0
    kept[filled] = np.add.reduceat(keep, starts_of(lengths)[filled], dtype=np.intp)
    return kept


def batches(costs: np.ndarray, budget: int, start: int = 0) -> Iterator[slice]:
    """Runs of rows from ``start`` on that cost at most ``budget``. A dearer row goes alone."""
    spent = np.cumsum(costs)
    while start < len(costs):
        allowed = spent[start] - costs[start] + budget
        stop = max(start + 1, int(np.searchsorted(spent, allowed, side="right")))
        yield slice(start, stop)
        start = stop
