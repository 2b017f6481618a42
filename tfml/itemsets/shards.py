"""PFP's division of the work: groups of items, and for each group a shard of the baskets.

A group mines the itemsets whose rarest item is one of its own. So it needs only the baskets that
hold one of its items, and of each only the items up to the last of those.
"""

from collections.abc import Hashable, Iterable, Mapping
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from tfml._base.validation import check_integer
from tfml.itemsets.baskets import Baskets, refuse_lookalikes
from tfml.itemsets.forms import read_baskets
from tfml.itemsets.fp_tree import header_table
from tfml.itemsets.measures import as_items
from tfml.itemsets.ragged import kept_lengths, ranges, starts_of


class Ranked(NamedTuple):
    """Baskets as the ascending ranks of their items, end to end. Rank 0 is the most frequent."""

    ranks: np.ndarray
    lengths: np.ndarray


def group_items(
    baskets: Any, min_count: int, n_groups: int, *, basket: Hashable = None, item: Hashable = None
) -> list[tuple]:
    """The frequent items, most frequent first, cut into groups that have about equal work.

    No group is empty, so there may be fewer than ``n_groups``.
    """
    data, n_groups = read_baskets(baskets, basket, item), check_integer("n_groups", n_groups)
    items = header_table(data.item_counts(), check_integer("min_count", min_count)).item
    kept = data.keeping(items)
    loads = item_loads(Ranked(kept.codes, kept.lengths), len(items))
    return [tuple(kept.names[group]) for group in even_groups(loads, n_groups)]


def project_baskets(
    baskets: Any, groups: Iterable[Any], *, basket: Hashable = None, item: Hashable = None
) -> list[list[tuple]]:
    """One shard for each group: the baskets that hold one of its items, cut after the last such.

    Each basket's items are put in the order of ``groups``, and those in no group are dropped.
    """
    data, groups = read_baskets(baskets, basket, item), [as_items(group) for group in groups]
    names = np.fromiter(chain.from_iterable(groups), object)
    refuse_lookalikes([*data.names, *names])
    rank = {name: i for i, name in enumerate(names)}
    if len(rank) < len(names):
        twice = next(name for i, name in enumerate(names) if rank[name] != i)
        raise ValueError(f"The item {twice!r} is listed twice. Put each item in one group.")

    ordered, shards = ranked(data, rank), []
    for start, stop in pairwise(np.cumsum([0, *map(len, groups)])):
        shard = project(ordered, slice(start, stop))
        items, ends = names[shard.ranks].tolist(), np.cumsum(shard.lengths).tolist()
        shards.append([tuple(items[a:b]) for a, b in pairwise([0, *ends])])
    return shards


def ranked(baskets: Baskets, rank: Mapping[Any, int]) -> Ranked:
    """The baskets with each item replaced by its rank. Items that have none are dropped."""
    ranks = np.array([rank.get(name, -1) for name in baskets.names], np.intp)
    items = ranks.argsort()[np.count_nonzero(ranks < 0) :]
    kept = baskets.keeping(items)
    # These numbers cross the network, so they take no more bytes than they need.
    narrow = np.min_scalar_type(len(rank))
    return Ranked(ranks[items].astype(narrow)[kept.codes], kept.lengths.astype(np.int32))


def item_loads(baskets: Ranked, n_items: int) -> np.ndarray:
    """The size of the shard that each item would need, were it a group by itself."""
    return np.bincount(
        baskets.ranks, ranges(np.ones_like(baskets.lengths), baskets.lengths), n_items
    )


def even_groups(loads: np.ndarray, n_groups: int) -> list[slice]:
    """Runs of ranks with about equal loads. An item goes where the middle of its load falls."""
    group = (np.cumsum(loads) - loads / 2) * n_groups // loads.sum()
    starts = np.flatnonzero(np.diff(group, prepend=-1)).tolist()
    return [slice(*ends) for ends in pairwise([*starts, len(loads)])]


def project(baskets: Ranked, group: slice) -> Ranked:
    """The baskets that hold a rank of ``group``, each cut after the last such rank."""
    cut = kept_lengths(baskets.ranks < group.stop, baskets.lengths)
    starts, cut = starts_of(baskets.lengths)[cut > 0], cut[cut > 0]
    wanted = baskets.ranks[starts + cut - 1] >= group.start
    return Ranked(baskets.ranks.take(ranges(starts[wanted], cut[wanted])), cut[wanted])
