"""The input checks of the retrieval and ranking lecture functions."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np


def item_ids(items: Any, name: str = "this frame") -> Iterable[Any]:
    """The ids in a list, or in the column ``item`` of a frame such as ``recommend`` returns."""
    if not hasattr(items, "columns"):
        return items
    if "item" not in items.columns:
        raise ValueError(f"Pass one column of item ids; {name} has {list(items.columns)}.")
    return items["item"]


def lists_of_ids(lists: Any, name: str) -> list[Iterable[Any]]:
    return [item_ids(each) for each in lists]


def known_scores(value: Any, name: str) -> np.ndarray:
    scores = np.asarray(value)
    if scores.dtype.kind != "f":  # Unsigned numbers have no negatives to sort by.
        scores = scores.astype(float)
    if len(scores) and np.isnan(scores.max()):
        raise ValueError(f"The score at position {np.isnan(scores).argmax()} is missing (NaN).")
    return scores


def never_missing(score: Callable[[Any], Any], name: str) -> Callable[[Any], float]:
    """NaN is neither above nor below any number, so a sort would quietly go wrong."""

    def checked_score(item: Any) -> float:
        value = score(item)
        if value is None or math.isnan(value):
            raise ValueError(f"The {name} of item {item!r} is missing (NaN).")
        return float(value)

    return checked_score
