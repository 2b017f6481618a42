"""Nearest items, and the best few of many."""

from collections.abc import Callable, Hashable, Iterable
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def sq_dist(a: ArrayLike, b: ArrayLike) -> Any:
    """‖a - b‖² = Σ (aₗ - bₗ)², along the last axis: a number for two vectors."""
    difference = np.subtract(a, b, dtype=np.result_type(np.asarray(a), np.asarray(b), np.float32))
    return np.einsum("...l,...l->...", difference, difference)


def top_k(scores: ArrayLike, k: int) -> np.ndarray:
    """The positions of the k highest scores, best first. A tie goes to the earlier position."""
    scores = np.asarray(scores)
    if scores.dtype.kind != "f":  # Unsigned numbers have no negatives to sort by.
        scores = scores.astype(float)
    if len(scores) and np.isnan(scores.max()):
        raise ValueError(f"The score at position {np.isnan(scores).argmax()} is missing (NaN).")
    cut = np.partition(scores, -k)[-k] if 0 < k < len(scores) else -np.inf
    contenders = np.flatnonzero(scores >= cut)
    return contenders[np.argsort(-scores[contenders], kind="stable")[:k]]


def most_similar(V: ArrayLike, i: int, k: int) -> np.ndarray:
    """The k rows of V, (items, features), nearest to row i: nearest first, and never i itself."""
    V = np.asarray(V)
    nearest = top_k(-sq_dist(V, V[i]), k + 1)
    return nearest[nearest != i % len(V)][:k]


def item_ids(items: Any) -> Iterable[Any]:
    """The ids in a list, or in the column ``item`` of a frame such as ``recommend`` returns."""
    if not hasattr(items, "columns"):
        return items
    if "item" not in items.columns:
        raise ValueError(f"Pass one column of item ids; this frame has {list(items.columns)}.")
    return items["item"]


def retrieve_and_rank(
    candidate_lists: Iterable[Iterable[Hashable]],
    seen: Iterable[Hashable],
    score: Callable[[Any], float],
    k: int,
) -> list[Any]:
    """Merge the lists, drop repeats and seen items, and keep the best k by ``score(item)``."""
    seen, found = set(item_ids(seen)), chain(*map(item_ids, candidate_lists))
    candidates = [item for item in dict.fromkeys(found) if item not in seen]
    scores = np.array([score(item) for item in candidates], dtype=float)
    return [candidates[position] for position in top_k(scores, k)]
