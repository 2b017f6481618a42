"""FP-trees as arrays. Many trees share one ``Forest``, so one NumPy call works on all of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tfml.itemsets.ragged import kept_lengths, starts_of


@dataclass(frozen=True)
class Headers:
    """The header tables: one entry for each item of each tree, tree by tree, in the items' order.

    ``count`` is the number of the tree's baskets that hold the item.
    """

    tree: np.ndarray
    item: np.ndarray
    count: np.ndarray

    def __len__(self) -> int:
        return len(self.tree)

    def select(self, which: np.ndarray | slice) -> "Headers":
        return Headers(self.tree[which], self.item[which], self.count[which])

    @cached_property
    def ranks(self) -> np.ndarray:
        """How many entries of the same tree come before each."""
        return np.arange(len(self)) - starts_of(np.bincount(self.tree))[self.tree]


class Paths(NamedTuple):
    """Weighted baskets. ``entries`` lists each one's header entries in turn, from the root down."""

    entries: np.ndarray
    lengths: np.ndarray
    weights: np.ndarray

    def keeping(self, kept: np.ndarray, n_entries: int) -> "Paths":
        """The paths with only the entries ``kept``, which are numbered anew from 0."""
        renumbered = np.full(n_entries, -1)
        renumbered[kept] = np.arange(len(kept))
        entries = renumbered[self.entries]
        keep = entries >= 0
        return Paths(entries.compress(keep), kept_lengths(keep, self.lengths), self.weights)


@dataclass(frozen=True)
class Forest:
    """The nodes, shallowest first. A node at depth 0 hangs from its tree's root: its parent is -1.

    ``entry`` ties each node to its header entry, as the links of the lecture's header table do.
    """

    headers: Headers
    entry: np.ndarray
    parent: np.ndarray
    count: np.ndarray
    depth: np.ndarray

    def paths_above(self, nodes: np.ndarray) -> Paths:
        """The path from the root to just above each node (ascending), with that node's count."""
        lengths = self.depth[nodes]
        entries = np.empty(lengths.sum(), np.intp)
        slot, at = np.cumsum(lengths), nodes
        # Shallow nodes come first, and so are the first to reach the root.
        for arrived in np.bincount(lengths)[:-1]:
            slot, at = slot[arrived:] - 1, self.parent[at[arrived:]]
            entries[slot] = self.entry[at]
        return Paths(entries, lengths, self.count[nodes])

    def pattern_bases(self, nodes: np.ndarray, chosen: slice) -> tuple[Headers, Paths]:
        """The conditional pattern base of each ``chosen`` header entry, given all their ``nodes``.

        Base t belongs to the t-th chosen entry. Its items are among those before that entry.
        """
        ranks = self.headers.ranks[chosen]
        ends = np.cumsum(ranks)
        # Each base gets a slot for each earlier item: the item's old entry, plus the base's shift.
        shift = ends - np.arange(chosen.start, chosen.stop)
        above = self.paths_above(nodes)
        entries = above.entries + np.repeat(shift[self.entry[nodes] - chosen.start], above.lengths)
        if ends[-1] > 8 * len(entries):  # With very many items, most slots would stay empty.
            slots, entries = np.unique(entries, return_inverse=True)
            tree = np.searchsorted(ends, slots, side="right")
        else:
            slots, tree = np.arange(ends[-1]), np.repeat(np.arange(len(ranks)), ranks)
        counts = np.bincount(entries, np.repeat(above.weights, above.lengths), len(slots))
        headers = Headers(tree, self.headers.item[slots - shift[tree]], counts)
        return headers, Paths(entries, above.lengths, above.weights)


def plant(headers: Headers, paths: Paths) -> Forest:
    """Insert all the paths, a depth at a time. Paths share a node for as long as they agree."""
    filled = np.flatnonzero(paths.lengths)
    ends = np.cumsum(paths.lengths)[filled]
    slot, weights = ends - paths.lengths[filled], paths.weights[filled]
    at, n_nodes = np.full(len(filled), -1), 0
    layers = [(at[:0], at[:0], weights[:0])]
    while len(at):
        entry = paths.entries[slot]
        step = at * len(headers) + entry
        order = step.argsort(kind="stable")
        step = step[order]
        is_new = np.ones(len(step), dtype=bool)
        np.not_equal(step[1:], step[:-1], out=is_new[1:])
        new = np.flatnonzero(is_new)
        first = order[new]
        layers.append((entry[first], at[first], np.add.reduceat(weights[order], new)))

        slot += 1
        going_on = np.flatnonzero((slot < ends)[order])
        at = np.cumsum(is_new)[going_on] + (n_nodes - 1)
        order = order[going_on]
        slot, ends, weights, n_nodes = slot[order], ends[order], weights[order], n_nodes + len(new)
    entry, parent, count = map(np.concatenate, zip(*layers, strict=True))
    depth = np.repeat(np.arange(-1, len(layers) - 1), [len(layer[0]) for layer in layers])
    return Forest(headers, entry, parent, count, depth)
