"""PFP: FP-Growth over a Dask bag. Dask runs the tasks, moves the shards and replaces lost work."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.validation import check_integer
from tfml.itemsets._fast.array_trees import Headers, Paths
from tfml.itemsets._fast.fp_growth import frequent_items, mine
from tfml.itemsets._fast.shards import Ranked, item_loads, project, ranked
from tfml.itemsets.basket_formats import refuse_no_baskets, refuse_rows_of_flags
from tfml.itemsets.baskets import number_items, read_lists
from tfml.itemsets.lecture import even_groups
from tfml.itemsets.limits import MAX_RESULTS, Search, plan_search
from tfml.itemsets.results import Counted, by_size, itemset_frame

_MIN_GROUPS = 4
_LOAD_OF_A_GROUP = 2**23  # Items in a shard, at most. Mining takes about 40 bytes each.


def pfp(
    bag: Any,
    min_support: float | None = None,
    *,
    min_count: int | None = None,
    max_len: int | None = None,
    max_itemsets: int = MAX_RESULTS,
    n_groups: int | None = None,
) -> pd.DataFrame:
    """The result of ``fp_growth`` for a Dask bag of baskets, which stay on the workers.

    It counts the items, cuts them into groups, sends each group its projected baskets, and mines
    each such shard by FP-Growth. It runs on the current ``Client``, or else on local threads.

    Parameters
    ----------
    bag : dask.bag.Bag
        Each element is a basket: a list, tuple or set of items.
    min_support : float, optional
        The share of the baskets that a frequent set must be in. Give this or ``min_count``.
    min_count : int, optional
        The same threshold, as a number of baskets.
    max_len : int, optional
        Longer sets are left out.
    max_itemsets : int
        More results than this raise ``TooManyResultsError``.
    n_groups : int, optional
        By default there are four groups, or as many more as keep a shard within 350 MB.

    Returns
    -------
    itemsets : DataFrame
        ``itemset`` (a sorted tuple), ``count`` and ``support`` (the share), by size and then name.

    Examples
    --------
    >>> import dask.bag
    >>> pfp(dask.bag.from_sequence([["jam", "tea"], ["tea"]]), min_count=2)
      itemset  count  support
    0  (tea,)      2      1.0
    """
    if not hasattr(bag, "foldby"):
        raise TypeError(
            f"pfp takes a Dask bag of baskets; got a {type(bag).__name__}. Make one with "
            "dask.bag.read_text or a Dask Series' to_bag (Dask is in tfml's 'distributed' extra). "
            "For baskets in memory, use fp_growth."
        )
    from dask import delayed, persist

    terms = min_support, min_count, max_len, max_itemsets
    plan_search(1, 1, *terms)  # A bad argument is refused before any data is read.
    if n_groups is not None:
        check_integer("n_groups", n_groups)

    # 1. Count. The bag is read once, and its baskets stay on the workers as arrays of numbers.
    parts = persist(*bag.map_partitions(_read).to_delayed())
    census = _merged(_add_up, [delayed(_census)(part, i) for i, part in enumerate(parts)])
    names, counts = census.item_counts()
    search = plan_search(census.n_baskets, census.longest, *terms)
    headers = frequent_items(counts, search.min_count)

    # 2. Group the items.
    rank = delayed({name: i for i, name in enumerate(names[headers.item])}, traverse=False)
    parts = persist(*(delayed(_ranked)(part, rank) for part in parts))
    loads = _merged(sum, [delayed(item_loads)(part, len(headers)) for part in parts])
    n_groups = n_groups or max(_MIN_GROUPS, math.ceil(loads.sum() / _LOAD_OF_A_GROUP))
    groups = even_groups.unchecked(dict(enumerate(loads.tolist())), n_groups)

    # 3. Send each group its shard, and 4. mine it.
    table = delayed(headers, traverse=False)
    mined = [
        delayed(_mine_shard)(
            [delayed(project)(part, group) for part in parts], table, group, search
        )
        for group in (slice(ranks[0], ranks[-1] + 1) for ranks in groups)
    ]
    found = _merged(partial(_within_limit, search), mined)
    return itemset_frame(by_size(found), names, census.n_baskets)


def _merged(merge: Callable[[list], Any], tasks: list) -> Any:
    """Compute the tasks, and merge their results on the workers, eight at a time and in order."""
    from dask import delayed

    while len(tasks) > 8:
        tasks = [delayed(merge)(tasks[i : i + 8]) for i in range(0, len(tasks), 8)]
    return delayed(merge)(tasks).compute()


@dataclass
class _Census:
    """What the client learns of the baskets. ``widths`` are their lengths as they were listed."""

    counts: Counter = field(default_factory=Counter)
    n_baskets: int = 0
    longest: int = 0
    widths: set[int] = field(default_factory=set)

    def item_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """The sorted names and their counts, after the checks that no one partition can make."""
        refuse_no_baskets(self.n_baskets)
        codes, names = number_items(self.counts)
        refuse_rows_of_flags(names, self.n_baskets, self.widths)
        return names, np.fromiter(self.counts.values(), np.int64)[codes.argsort()]


def _read(partition: Iterable[Any]) -> list:
    """Dask streams the baskets into this, but does not say which partition they are."""
    try:
        return [read_lists(partition, where=" of its partition")]
    except (TypeError, ValueError) as error:
        return [error]


def _census(part: list, number: int) -> _Census:
    if isinstance(error := part[0], Exception):
        error.add_note(f"That is in partition {number} of the bag.")
        raise error
    [(baskets, widths)] = part
    counts = Counter(dict(zip(baskets.names, baskets.item_counts().tolist(), strict=True)))
    return _Census(counts, len(baskets), baskets.longest, widths)


def _add_up(parts: list[_Census]) -> _Census:
    total = _Census()
    for part in parts:
        total.counts.update(part.counts)
        total.n_baskets += part.n_baskets
        total.longest = max(total.longest, part.longest)
        total.widths |= part.widths
    return total


def _ranked(part: list, rank: dict[Any, int]) -> Ranked:
    [(baskets, _)] = part
    return ranked(baskets, rank)


def _mine_shard(
    pieces: list[Ranked], headers: Headers, group: slice, search: Search
) -> list[Counted]:
    ranks, lengths = map(np.concatenate, zip(*pieces, strict=True))
    shard = Paths(ranks, np.arange(len(lengths)).repeat(lengths), np.ones(len(lengths)))
    # Threads share their arguments, so each shard counts its results in a search of its own.
    return list(mine(headers.select(slice(group.stop)), shard, replace(search), group.start))


def _within_limit(search: Search, groups: list[list[Counted]]) -> list[Counted]:
    """The groups' results together, unless they are too many between them."""
    found = [batch for group in groups for batch in group]
    replace(search).add(sum(len(counts) for _, counts in found))
    return found
