"""The FP-tree, as a dict from each node's path to its count."""

from collections import Counter
from collections.abc import Callable
from itertools import combinations

from tfml import itemsets
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s13_itemsets.baskets import some_baskets, some_items
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    """Baskets as lists, in any order: the order of a set would hide careless ties at random."""
    baskets = some_baskets(draw, some_items(draw, least=2))
    shuffled = [draw.rng.permutation(sorted(basket)).tolist() for basket in baskets]
    return shuffled, int(draw.rng.integers(1, len(baskets) + 1))


def without_root(function: Callable, baskets: list, min_count: int) -> object:
    tree = function(baskets, min_count)
    if not hasattr(tree, "items"):
        return tree
    return {path: tree[path] for path in sorted(tree, key=str) if path != ()}


def same_tree(got: dict, expected: dict, baskets: list, min_count: int) -> bool:
    """Equal, or the right tree under another fixed order of the tied items."""
    if got == expected:
        return True
    if expected != itemsets.build_fp_tree(baskets, min_count):
        return False
    counts = Counter(item for basket in baskets for item in basket)
    before = {pair for path in got for pair in combinations(path, 2)}
    ranked: list[str] = []
    while left := [item for item in counts if item not in ranked]:
        free = [b for b in left if not any((a, b) in before for a in left)] or left
        ranked.append(max(free, key=counts.__getitem__))
    descending = all(counts[a] >= counts[b] for a, b in combinations(ranked, 2))
    rows = [[i for i in ranked if i in basket and counts[i] >= min_count] for basket in baskets]
    return descending and got == Counter(
        tuple(row[: end + 1]) for row in rows for end in range(len(row))
    )


def summary(tree: dict) -> tuple[Counter, set]:
    """Each item's total count, and the pairs (earlier, later) on the paths."""
    totals: Counter = Counter()
    for path, count in tree.items():
        totals[path[-1]] += count
    return totals, {pair for path in tree for pair in combinations(path, 2)}


def sorted_by_count(sign: int, least: Callable[[int], int]) -> Callable:
    """Recognise a tree of the items with ``least(min_count)``, whatever it does with ties."""

    def recognise(got: dict, baskets: list, min_count: int) -> bool:
        counts = Counter(item for basket in baskets for item in basket)
        totals, before = summary(got)
        kept = {item: count for item, count in counts.items() if count >= least(min_count)}
        return totals == kept and all(sign * (counts[a] - counts[b]) >= 0 for a, b in before)

    return recognise


exercise = Exercise(
    itemsets.build_fp_tree,
    inputs=inputs,
    observe=without_root,
    agree=same_tree,
    hints=[
        "Pass 1: count the baskets that hold each item. collections.Counter does that.",
        "Rank the items once, for all baskets: sort by (-count, name).",
        "Pass 2: go down each basket's frequent items in that order, and add 1 to every prefix.",
    ],
    mistakes=[
        Mistake(
            "rare items kept",
            "Your tree holds items with a count below min_count; drop them after the first pass.",
            {"(counts, min_count)": "(counts, 1)"},
            recognise=sorted_by_count(1, lambda _: 1),
        ),
        Mistake(
            "ascending",
            "You put the rarest items first; the most frequent go nearest to the root.",
            {"rank[item]": "-rank[item]"},
            recognise=sorted_by_count(-1, lambda min_count: min_count),
        ),
        Mistake(
            "inconsistent ties",
            "Items with equal counts come in different orders in different baskets; use one order.",
            {"rank[item]": "-counts[item]"},
            recognise=sorted_by_count(1, lambda min_count: min_count),
        ),
        Mistake(
            "> for >=",
            "You dropped items whose count is exactly min_count; they are frequent.",
            {"(counts, min_count)": "(counts, min_count + 1)"},
            recognise=sorted_by_count(1, lambda min_count: min_count + 1),
        ),
        Mistake(
            "whole paths only",
            "You counted each basket only at its last node; every node on its path counts it.",
            {"            nodes[path] =": "        if path:\n            nodes[path] ="},
        ),
    ],
)
