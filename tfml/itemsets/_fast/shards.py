"""``project_baskets`` and the loads of ``group_items`` in another layout, for Dask's workers.

Millions of baskets then take a byte or two for each item, in memory and on the network.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from tfml.itemsets._fast.flat_lists import kept_lengths, ranges, starts_of
from tfml.itemsets.baskets import Baskets


class Ranked(NamedTuple):
    """Baskets as the ascending ranks of their items, end to end. Rank 0 is the most frequent."""

    ranks: np.ndarray
    lengths: np.ndarray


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


def project(baskets: Ranked, group: slice) -> Ranked:
    """The baskets that hold a rank of ``group``, each cut after the last such rank."""
    cut = kept_lengths(baskets.ranks < group.stop, baskets.lengths)
    starts, cut = starts_of(baskets.lengths)[cut > 0], cut[cut > 0]
    wanted = baskets.ranks[starts + cut - 1] >= group.start
    return Ranked(baskets.ranks.take(ranges(starts[wanted], cut[wanted])), cut[wanted])
