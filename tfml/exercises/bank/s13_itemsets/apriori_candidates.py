"""Apriori's construct step: join, then prune."""

from collections.abc import Callable
from itertools import combinations

from tfml import itemsets
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s13_itemsets.baskets import some_items, subset
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    k = draw.choice([1, 2, 2, 3] if draw.size > 3 else [1, 2])
    items = some_items(draw, least=k + 1)[: k + 3]
    drawn = [frozenset(subset(draw, items, k)) for _ in range(k * draw.count(least=2))]
    return ([set(each) for each in dict.fromkeys(drawn)],)


def in_order(function: Callable, frequent_k: list) -> dict | None:
    """Sets, tuples or lists, in any order. Repeats are kept, since they are a mistake."""
    found = function(frequent_k)
    if found is None:
        return None
    return {"candidates": " ".join(sorted("".join(sorted(each)) for each in found)) or "none"}


def right_but_for_repeats(got: dict, frequent_k: list) -> bool:
    found = got["candidates"].replace("none", "").split()
    return set(found) == set(map("".join, itemsets.apriori_candidates(frequent_k)))


def unpruned(got: dict, frequent_k: list) -> bool:
    """All the right candidates, and otherwise only joins, in whichever way they were formed."""
    found = got["candidates"].replace("none", "").split()
    joins = {"".join(sorted(a | b)) for a in frequent_k for b in frequent_k if len(a - b) == 1}
    right = set(map("".join, itemsets.apriori_candidates(frequent_k)))
    return right <= set(found) <= joins


def joins_of_any_size(got: dict, frequent_k: list) -> bool:
    """Every union of two different sets, with or without the sets themselves and repeats."""
    unions = {"".join(sorted(a | b)) for a in frequent_k for b in frequent_k if a != b}
    given = {"".join(sorted(each)) for each in frequent_k}
    return set(got["candidates"].replace("none", "").split()) - given == unions


exercise = Exercise(
    itemsets.apriori_candidates,
    inputs=inputs,
    observe=in_order,
    hints=[
        "Join: take the union of every two sets, and keep it if it has exactly k + 1 items.",
        "Several pairs give the same union. Keep it once.",
        "Prune: leave out each of its items in turn. Every set that remains must be frequent.",
    ],
    mistakes=[
        Mistake(
            "duplicates",
            "A candidate is in your list more than once, because several pairs join to it.",
            {".append(joined)": ".extend([joined] * len(joined))"},
            recognise=right_but_for_repeats,
        ),
        Mistake(
            "no subset pruning",
            "You kept a candidate with a subset that is not frequent; all of them must be.",
            {"L_k.issuperset(subsets)": "True"},
            recognise=unpruned,
        ),
        Mistake(
            "wrong size",
            "Some of your candidates do not have k + 1 items; join sets that differ in one item.",
            lambda frequent_k: [a | b for a, b in combinations(frequent_k, 2)],
            recognise=joins_of_any_size,
        ),
    ],
)
