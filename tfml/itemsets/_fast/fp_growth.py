"""``mine_fp_tree`` in another layout, for thousands of baskets: a batch of trees at once."""

import math
from collections.abc import Iterator

import numpy as np

from tfml.itemsets._fast.array_trees import Headers, Paths, Trees, build_trees
from tfml.itemsets._fast.flat_lists import batches
from tfml.itemsets.baskets import Baskets
from tfml.itemsets.lecture import header_table
from tfml.itemsets.limits import Search
from tfml.itemsets.results import Counted

_ENTRIES_AT_ONCE = 2**18
_NO_SUFFIX = np.empty((1, 0), np.int32)


def frequent_items(counts: np.ndarray, min_count: int) -> Headers:
    """The header table of items that are numbered by name."""
    header = header_table.unchecked(dict(enumerate(counts.tolist())), min_count)
    items = np.fromiter(header, np.intp)
    return Headers(np.zeros_like(items), items, counts[items])


def first_pass(baskets: Baskets, min_count: int) -> tuple[Headers, Paths]:
    """Count the items, drop the rare ones, and sort each basket by descending count."""
    headers = frequent_items(baskets.item_counts(), min_count)
    ordered = baskets.keeping(headers.item)
    # np.bincount adds its weights as floats, which count exactly up to 2**53.
    return headers, Paths(ordered.codes, ordered.owners(), np.ones(len(baskets)))


def mine(
    headers: Headers,
    paths: Paths,
    search: Search,
    first: int = 0,
    suffixes: np.ndarray = _NO_SUFFIX,
) -> Iterator[Counted]:
    """The itemsets whose rarest item, but for its tree's suffix, is entry ``first`` or later."""
    search.add(len(headers) - first)
    itemsets = np.column_stack([suffixes[headers.tree], headers.item.astype(np.int32)])
    yield itemsets[first:], headers.count[first:].astype(np.int64)
    if itemsets.shape[1] == search.max_len:
        return
    trees = build_trees(headers, paths)
    search.expect(
        _surely_frequent(trees, search.min_count, first, search.max_len - itemsets.shape[1])
    )
    costs = np.bincount(trees.entry, trees.depth, len(headers)) + 16
    for chosen in batches(costs, _ENTRIES_AT_ONCE, first):
        above, bases = trees.pattern_bases(chosen)
        if len(frequent := np.flatnonzero(above.count >= search.min_count)):
            bases = bases.keeping(frequent, len(above))
            yield from mine(above.select(frequent), bases, search, 0, itemsets[chosen])


def _surely_frequent(trees: Trees, min_count: int, first: int, room: int) -> int:
    """How many longer itemsets there are at least, for the job of refusing a hopeless search.

    A frequent node stays frequent with any choice of up to ``room`` of its ancestors.
    """
    frequent, deepest = trees.count >= min_count, np.zeros(len(trees.headers), np.intp)
    np.maximum.at(deepest, trees.entry[frequent], trees.depth[frequent])
    tally = np.bincount(deepest[first:]).tolist()
    sizes = range(1, min(room, 64) + 1)  # That many are already past any limit.
    return sum(n * math.comb(depth, k) for depth, n in enumerate(tally) if n for k in sizes)
