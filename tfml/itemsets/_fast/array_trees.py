"""``FPTree`` in another layout: many trees in the same arrays, so one call works on them all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tfml.itemsets._fast.flat_lists import starts_of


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


@dataclass(frozen=True)
class Paths:
    """Weighted baskets. ``entries`` lists each one's header entries in turn, from the root down.

    ``owners`` says which path each of those is in.
    """

    entries: np.ndarray
    owners: np.ndarray
    weights: np.ndarray

    def keeping(self, kept: np.ndarray, n_entries: int) -> "Paths":
        """The paths with only the entries ``kept``, which are numbered anew from 0."""
        renumbered = np.full(n_entries, -1)
        renumbered[kept] = np.arange(len(kept))
        entries = renumbered.take(self.entries)
        keep = (entries >= 0).nonzero()[0]
        return Paths(entries.take(keep), self.owners.take(keep), self.weights)


@dataclass(frozen=True)
class Trees:
    """The nodes. Each is a position in ``entries``, within one of the paths that pass through it.

    So the ``depth`` entries just before a node are its ancestors, and no parent need be chased.
    """

    headers: Headers
    entries: np.ndarray
    position: np.ndarray
    depth: np.ndarray
    count: np.ndarray

    @cached_property
    def entry(self) -> np.ndarray:
        """Each node's header entry: the links of the lecture's header table."""
        return self.entries[self.position]

    @cached_property
    def _nodes_by_entry(self) -> tuple[np.ndarray, np.ndarray]:
        """The nodes in the order of their entries, and where each entry's begin."""
        narrow = self.entry.astype(np.min_scalar_type(len(self.headers)))  # Quicker to sort.
        return narrow.argsort(kind="stable"), np.append(0, np.bincount(self.entry).cumsum())

    def paths_above(self, nodes: np.ndarray) -> Paths:
        """The path from the root to just above each node, with that node's count."""
        lengths = self.depth[nodes]
        owners = np.arange(len(nodes)).repeat(lengths)
        positions = (self.position[nodes] - lengths.cumsum()).take(owners)
        positions += np.arange(len(owners))
        return Paths(self.entries.take(positions), owners, self.count[nodes])

    def pattern_bases(self, chosen: slice) -> tuple[Headers, Paths]:
        """The conditional pattern base of each ``chosen`` header entry.

        Base t belongs to the t-th chosen entry. Its items are among those before that entry.
        """
        order, starts = self._nodes_by_entry
        nodes, ranks = order[starts[chosen.start] : starts[chosen.stop]], self.headers.ranks[chosen]
        ends = np.cumsum(ranks)
        # Each base gets a slot for each earlier item: the item's old entry, plus the base's shift.
        shift = ends - np.arange(chosen.start, chosen.stop)
        above = self.paths_above(nodes)
        entries = shift[self.entry[nodes] - chosen.start].take(above.owners)
        entries += above.entries
        if ends[-1] > 8 * len(entries):  # With very many items, most slots would stay empty.
            slots, entries = np.unique(entries, return_inverse=True)
            tree = np.searchsorted(ends, slots, side="right")
        else:
            slots, tree = np.arange(ends[-1]), np.repeat(np.arange(len(ranks)), ranks)
        counts = np.bincount(entries, above.weights.take(above.owners), len(slots))
        headers = Headers(tree, self.headers.item[slots - shift[tree]], counts)
        return headers, Paths(entries, above.owners, above.weights)


def build_trees(headers: Headers, paths: Paths) -> Trees:
    """Insert all the paths, a depth at a time. Paths share a node for as long as they agree.

    Each entry starts as a node of its own. Where paths agree, one takes the counts of them all.
    """
    entries, count = paths.entries, paths.weights.take(paths.owners)
    follows = np.zeros(len(entries) + 1, dtype=bool)  # Whether an entry goes on with a path.
    np.equal(paths.owners[1:], paths.owners[:-1], out=follows[1:-1])
    at = starts = (~follows[:-1]).nonzero()[0]
    parent = np.zeros_like(at)
    while len(at) > 1:
        step = parent * len(headers) + entries.take(at)
        order = step.argsort()
        step, at = step.take(order), at.take(order)
        is_new = np.ones(len(step) + 1, dtype=bool)
        np.not_equal(step[1:], step[:-1], out=is_new[1:-1])
        new, node = is_new[:-1].nonzero()[0], is_new[:-1].cumsum()
        totals = np.bincount(node, count.take(at))[1:]
        count[at] = 0
        count[at.take(new)] = totals

        # A path that is alone in its node shares nothing further down.
        at += 1
        going_on = (follows.take(at) & ~(is_new[:-1] & is_new[1:])).nonzero()[0]
        at, parent = at.take(going_on), node.take(going_on)
    position = (count > 0).nonzero()[0]
    start_of = np.empty(len(paths.weights), np.intp)
    start_of[paths.owners.take(starts)] = starts
    depth = position - start_of.take(paths.owners.take(position))
    return Trees(headers, entries, position, depth, count.take(position))
