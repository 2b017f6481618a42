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


def top_k(scores: np.ndarray, k: int) -> np.ndarray:
    """The positions of the k highest scores, best first. A tie goes to the earlier position."""
    contenders = np.arange(len(scores))
    if 0 < k < len(scores):
        cut = np.partition(scores, -k)[-k]
        contenders = np.concatenate([contenders[scores > cut], contenders[scores == cut][:k]])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:k]]


def most_similar(V: ArrayLike, i: int, k: int) -> np.ndarray:
    """The k rows of V, (items, features), nearest to row i: nearest first, and never i itself."""
    V = np.asarray(V)
    nearest = top_k(-sq_dist(V, V[i]), k + 1)
    return nearest[nearest != i % len(V)][:k]


def retrieve_and_rank(
    candidate_lists: Iterable[Iterable[Hashable]],
    seen: Iterable[Hashable],
    score: Callable[[Any], float],
    k: int,
) -> list[Any]:
    """Merge the lists, drop repeats and seen items, and keep the best k by ``score(item)``."""
    seen = set(seen)
    candidates = [item for item in dict.fromkeys(chain(*candidate_lists)) if item not in seen]
    scores = np.array([score(item) for item in candidates], dtype=float)
    return [candidates[position] for position in top_k(scores, k)]
