"""The measures of one itemset or one rule, straight from the baskets."""

from typing import Any

import numpy as np

from tfml.itemsets.baskets import Baskets, refuse_lookalikes
from tfml.itemsets.forms import read_baskets


def support(baskets: Any, itemset: Any) -> int:
    """σ(X): the number of baskets that hold every item of ``itemset``.

    Divide by the number of baskets for s(X), the ``support`` column of the miners' results.
    """
    return _count(read_baskets(baskets), set(as_items(itemset)))


def confidence(baskets: Any, A: Any, B: Any) -> float:
    """c(A → B) = σ(A ∪ B) / σ(A): the share of the baskets with A that also hold B."""
    both, with_a, _, _ = _rule_counts(baskets, A, B)
    return both / with_a


def lift(baskets: Any, A: Any, B: Any) -> float:
    """c(A → B) / s(B), the slides' interest factor. It is 1 when A says nothing about B."""
    return rule_metrics(baskets, A, B)[1]


def interest(baskets: Any, A: Any, B: Any) -> float:
    """c(A → B) - s(B): lift's comparison as a difference. It is 0 when A says nothing about B."""
    both, with_a, with_b, n_baskets = _rule_counts(baskets, A, B)
    return both / with_a - with_b / n_baskets


def rule_metrics(baskets: Any, A: Any, B: Any) -> tuple[float, float]:
    """The confidence and the lift of the rule A → B."""
    both, with_a, with_b, n_baskets = _rule_counts(baskets, A, B)
    if not with_b:
        raise ValueError(f"No basket holds B = {B!r}, so the rule has no lift.")
    return both / with_a, (both * n_baskets) / (with_a * with_b)


def _rule_counts(data: Any, A: Any, B: Any) -> tuple[int, int, int, int]:
    baskets, left, right = read_baskets(data), set(as_items(A)), set(as_items(B))
    if left & right:
        raise ValueError(f"The two sides of a rule must share no item; both hold {left & right}.")
    if not (with_a := _count(baskets, left)):
        raise ValueError(f"No basket holds A = {A!r}, so the rule has no confidence.")
    return _count(baskets, left | right), with_a, _count(baskets, right), len(baskets)


def as_items(itemset: Any) -> list[Any]:
    if isinstance(itemset, str | bytes) or not np.iterable(itemset):
        raise TypeError(f"An itemset is a list, tuple or set of items: write [{itemset!r}].")
    return list(itemset)


def _count(baskets: Baskets, itemset: set[Any]) -> int:
    refuse_lookalikes([*baskets.names, *itemset])
    wanted = np.array([name in itemset for name in baskets.names], dtype=bool)
    found = np.bincount(baskets.owners()[wanted[baskets.codes]], minlength=len(baskets))
    return int((found == len(itemset)).sum())
