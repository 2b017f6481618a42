"""Recommending from a large catalogue: retrieve some plausible items, and rank only those."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from tfml._base.checked import Array, Indices, checked, whole_number
from tfml.recommend.retrieval.checks import item_ids, known_scores, lists_of_ids, never_missing


@checked(scores=known_scores, k=whole_number(0))
def top_k(scores: Array, k: int) -> Indices:
    """The positions of the k highest scores, found without sorting them all.

    Parameters
    ----------
    scores : array of shape (items,)
        Higher is better.
    k : int
        How many to keep.

    Returns
    -------
    array of shape (k,)
        The best comes first, and a tie goes to the earlier position. There are fewer than k if
        there are fewer scores.

    Examples
    --------
    >>> top_k([2, 9, 4, 9], 3)
    array([1, 3, 2])
    """
    kth_highest = np.partition(scores, -k)[-k] if k < len(scores) else -np.inf
    contenders = np.flatnonzero(scores >= kth_highest)  # More than k, if some tie.
    best_first = np.argsort(-scores[contenders], kind="stable")
    return contenders[best_first[:k]]


@checked(candidate_lists=lists_of_ids, seen=item_ids, score=never_missing, k=whole_number(0))
def retrieve_and_rank(
    candidate_lists: Iterable[Iterable[Any]],
    seen: Iterable[Any],
    score: Callable[[Any], float],
    k: int,
) -> list[Any]:
    """Merge the retrieved lists, drop repeats and seen items, and keep the k that score highest.

    Parameters
    ----------
    candidate_lists : list of lists
        The item ids that each source found. A list may be a frame with a column ``item``.
    seen : collection
        The items that the user has already watched.
    score : function
        ``score(item)`` is the ranking model's number for one item. Higher is better.
    k : int
        How many items to keep.

    Returns
    -------
    list
        At most k ids, the best first. A tie goes to the item that was found first.

    Examples
    --------
    >>> retrieve_and_rank([[1, 2], [2, 3, 4]], seen={4}, score=lambda item: item, k=2)
    [3, 2]
    """
    # Retrieval: combine the lists, without duplicates or items already watched.
    candidates, excluded = [], set(seen)
    for found in candidate_lists:
        for item in found:
            if item not in excluded:
                candidates.append(item)
                excluded.add(item)
    # Ranking: the model scores only those.
    ranked = sorted(candidates, key=score, reverse=True)
    return ranked[:k]
