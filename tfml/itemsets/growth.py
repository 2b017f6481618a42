"""FP-Growth: every item of a tree is a frequent set, and its conditional tree holds the rest."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.progress import progress_bar
from tfml.itemsets.forest import Forest, Headers, Paths, plant
from tfml.itemsets.forms import read_baskets
from tfml.itemsets.fp_tree import first_pass
from tfml.itemsets.limits import MAX_RESULTS, Search, plan_search
from tfml.itemsets.ragged import batches
from tfml.itemsets.results import Counted, in_order, itemset_frame

_ENTRIES_AT_ONCE = 2**18


def fp_growth(
    baskets: Any,
    min_support: float | None = None,
    *,
    min_count: int | None = None,
    max_len: int | None = None,
    max_itemsets: int = MAX_RESULTS,
    basket: Hashable = None,
    item: Hashable = None,
) -> pd.DataFrame:
    """The frequent itemsets, mined from an FP-tree. Arguments and result are ``apriori``'s."""
    data = read_baskets(baskets, basket, item)
    search = plan_search(len(data), data.longest, min_support, min_count, max_len, max_itemsets)
    steps = mine(*first_pass(data, search.min_count), search)
    found = list(progress_bar(steps, description="FP-Growth", unit="batch"))
    return itemset_frame(spell_out(found, search.max_len), data.names, len(data))


@dataclass(frozen=True)
class Patterns:
    """Frequent ``itemsets`` (n, k), their ``counts``, and the ``free`` items of each.

    A free item is in every basket that holds the itemset, so any choice of free items can join it
    at the same count. They stay out of the trees, which spares dense data most of its work.
    Rows of ``free`` are padded with -1 on the left.
    """

    itemsets: np.ndarray
    counts: np.ndarray
    free: np.ndarray

    def n_free(self) -> np.ndarray:
        return np.count_nonzero(self.free >= 0, axis=1)

    def total(self, max_len: int) -> int:
        """How many itemsets these stand for."""
        room, tally = max_len - self.itemsets.shape[1], np.bincount(self.n_free()).tolist()
        return sum(n * (1 + _count_subsets(free, room)) for free, n in enumerate(tally) if n)

    def extended(self, by: Headers) -> "Patterns":
        """One pattern for each header entry: its tree's own, and its item."""
        itemsets = np.column_stack([self.itemsets[by.tree], by.item.astype(np.int32)])
        return Patterns(itemsets, by.count.astype(np.int64), self.free[by.tree])

    def freeing(self, entries: Headers) -> "Patterns":
        """These patterns, with each entry's item free in the pattern of its tree."""
        more = np.full((len(self.counts), entries.ranks.max(initial=-1) + 1), -1, np.int32)
        more[entries.tree, entries.ranks] = entries.item
        free = np.sort(np.hstack([self.free, more]), axis=1)
        return Patterns(self.itemsets, self.counts, free[:, free.max(axis=0) >= 0])


def mine(headers: Headers, baskets: Paths, search: Search, first: int = 0) -> Iterator[Patterns]:
    """Build the tree, and mine the itemsets whose rarest item is header entry ``first`` or later.

    The results are counted, but not yet written out.
    """
    nothing = np.empty((1, 0), np.int32)
    everything = Patterns(nothing, np.array([search.n_baskets]), nothing)
    return _grow(headers, baskets, everything, search, first)


def _grow(
    headers: Headers, bases: Paths, suffixes: Patterns, search: Search, first: int = 0
) -> Iterator[Patterns]:
    """Build the conditional trees of ``suffixes`` and mine them, a batch of entries at a time."""
    if suffixes.itemsets.shape[1] + 1 == search.max_len:
        search.add(len(headers) - first)
        yield suffixes.extended(headers.select(slice(first, None)))
        return
    forest = plant(headers, bases)
    costs = np.bincount(forest.entry, forest.depth, len(headers)) + 16
    for chosen, nodes in _with_nodes(forest, list(batches(costs, _ENTRIES_AT_ONCE, first))):
        patterns = suffixes.extended(headers.select(chosen))
        above, paths = forest.pattern_bases(nodes, chosen)
        frequent = np.flatnonzero(above.count >= search.min_count)
        is_free = above.count[frequent] == patterns.counts[above.tree[frequent]]
        patterns = patterns.freeing(above.select(frequent[is_free]))
        search.add(patterns.total(search.max_len))
        yield patterns
        if len(kept := frequent[~is_free]):
            yield from _grow(above.select(kept), paths.keeping(kept, len(above)), patterns, search)


def _with_nodes(forest: Forest, runs: list[slice]) -> Iterator[tuple[slice, np.ndarray]]:
    """Each run of header entries, with its nodes."""
    run_of_entry = np.full(len(forest.headers), len(runs), np.min_scalar_type(len(runs)))
    for number, run in enumerate(runs):
        run_of_entry[run] = number
    run_of_node = run_of_entry[forest.entry]
    ends = np.cumsum(np.bincount(run_of_node, minlength=len(runs)))
    return zip(runs, np.split(run_of_node.argsort(kind="stable"), ends), strict=False)


def spell_out(found: list[Patterns], max_len: int) -> list[Counted]:
    """Add every choice of free items, and sort the itemsets of each size."""
    alike = defaultdict(list)
    for patterns in found:
        n_free = patterns.n_free()
        for n in np.flatnonzero(np.bincount(n_free)).tolist():
            which = np.flatnonzero(n_free == n)
            free = patterns.free[which, patterns.free.shape[1] - n :]
            rows = np.hstack([patterns.itemsets[which], free])
            alike[patterns.itemsets.shape[1], n].append((rows, patterns.counts[which]))

    by_size = defaultdict(list)
    for (k, n), parts in alike.items():
        rows, counts = map(np.concatenate, zip(*parts, strict=True))
        for size in range(k, min(k + n, max_len) + 1):
            columns = [(*range(k), *more) for more in combinations(range(k, k + n), size - k)]
            spelled = rows.take(columns, axis=1).reshape(-1, size)
            by_size[size].append((spelled, np.repeat(counts, len(columns))))

    levels = (zip(*by_size.pop(size), strict=True) for size in sorted(by_size))
    return [in_order(*map(np.concatenate, level)) for level in levels]


def _count_subsets(n_items: int, max_len: int) -> int:
    """How many sets of 1 to ``max_len`` items there are (at least, where that is astronomical)."""
    return sum(math.comb(n_items, k) for k in range(1, min(n_items, max_len, 64) + 1))
