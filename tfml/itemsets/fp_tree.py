"""The FP-tree: all the baskets, most frequent item first, with common beginnings stored once."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from tfml._base.validation import check_integer, listed
from tfml.itemsets.baskets import Baskets
from tfml.itemsets.forest import Forest, Headers, Paths, plant
from tfml.itemsets.forms import read_baskets


class FPTree(Mapping[tuple, int]):
    """A tree from ``build_fp_tree``. It reads as a dict from each node's path to its count.

    ``tree["b", "c"]`` is the number of baskets that begin with b and then c.
    """

    def __init__(self, forest: Forest, names: np.ndarray, min_count: int) -> None:
        self._forest, self._names, self.min_count = forest, names, min_count

    @property
    def header(self) -> dict[Any, int]:
        """The count of each item, in the order in which items go down a path."""
        headers = self._forest.headers
        return dict(zip(self._names[headers.item], map(int, headers.count), strict=True))

    def pattern_base(self, item: Any) -> dict[tuple, int]:
        """The conditional pattern base: the path above each node of ``item``, and its count."""
        self._entry_of(item)
        return {path[:-1]: count for path, count in self.items() if path[-1] == item}

    def conditional(self, item: Any) -> "FPTree":
        """The tree of ``item``'s pattern base. Each item in it is frequent together with it."""
        entry = self._entry_of(item)
        nodes = np.flatnonzero(self._forest.entry == entry)
        headers, paths = self._forest.pattern_bases(nodes, slice(entry, entry + 1))
        frequent = np.flatnonzero(headers.count >= self.min_count)
        forest = plant(headers.select(frequent), paths.keeping(frequent, len(headers)))
        return FPTree(forest, self._names, self.min_count)

    def _entry_of(self, item: Any) -> int:
        items = list(self.header)
        if item not in items:
            raise ValueError(f"{item!r} is not in this tree, whose items are {listed(items)}.")
        return items.index(item)

    @cached_property
    def _counts(self) -> dict[tuple, int]:
        forest, items = self._forest, list(self.header)
        entries, counts = forest.entries.tolist(), map(int, forest.count)
        ends = zip(forest.position.tolist(), forest.depth.tolist(), counts, strict=True)
        # Shallowest first, and then in the header table's order.
        nodes = sorted((depth, entries[end - depth : end + 1], count) for end, depth, count in ends)
        return {tuple(map(items.__getitem__, path)): count for _, path, count in nodes}

    def __getitem__(self, path: tuple) -> int:
        return self._counts[path]

    def __iter__(self) -> Iterator[tuple]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._forest.entry)

    def __repr__(self) -> str:
        return f"<FPTree: {len(self):,} nodes, {len(self._forest.headers):,} items>"


def build_fp_tree(
    baskets: Any, min_count: int, *, basket: Hashable = None, item: Hashable = None
) -> FPTree:
    """The FP-tree of the items that at least ``min_count`` baskets hold.

    Items go in descending order of count, and by name where counts are equal.
    """
    data, min_count = read_baskets(baskets, basket, item), check_integer("min_count", min_count)
    return FPTree(plant(*first_pass(data, min_count)), data.names, min_count)


def first_pass(baskets: Baskets, min_count: int) -> tuple[Headers, Paths]:
    """Count the items, drop the rare ones, and sort each basket by descending count."""
    headers = header_table(baskets.item_counts(), min_count)
    ordered = baskets.keeping(headers.item)
    # np.bincount adds its weights as floats, which count exactly up to 2**53.
    return headers, Paths(ordered.codes, ordered.owners(), np.ones(len(baskets)))


def header_table(counts: np.ndarray, min_count: int) -> Headers:
    """The frequent items by descending count, and by name where counts are equal."""
    items = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
    return Headers(np.zeros_like(items), items, counts[items])
