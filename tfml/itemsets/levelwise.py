"""Apriori: construct the candidates of size k, count them, keep the frequent ones, and repeat."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.progress import progress_bar
from tfml.itemsets.baskets import Baskets, read_lists
from tfml.itemsets.counting import Scanner
from tfml.itemsets.forms import read_baskets
from tfml.itemsets.fp_tree import first_pass
from tfml.itemsets.growth import mine
from tfml.itemsets.level import Level
from tfml.itemsets.limits import MAX_RESULTS, Search, plan_search
from tfml.itemsets.results import Counted, in_order, itemset_frame, named

_LONG_SEARCH = 4 * 10**8  # Operations on 64 bits, roughly: about a second.


def apriori(
    baskets: Any,
    min_support: float | None = None,
    *,
    min_count: int | None = None,
    max_len: int | None = None,
    max_itemsets: int = MAX_RESULTS,
    basket: Hashable = None,
    item: Hashable = None,
) -> pd.DataFrame:
    """Every itemset that at least ``min_count`` baskets hold, or a share ``min_support`` of them.

    ``baskets`` is a list of lists, a one-hot table, or a long table with a row for each basket and
    item (``basket`` and ``item`` name its columns). ``max_len`` leaves out longer sets, and more
    than ``max_itemsets`` results are refused.

    The frame has ``itemset`` (a sorted tuple), ``count`` and ``support`` (the share), and is
    sorted by size and then by name.
    """
    data = read_baskets(baskets, basket, item)
    search = plan_search(len(data), data.longest, min_support, min_count, max_len, max_itemsets)
    return itemset_frame(list(_Passes(data, search, search.min_count)), data.names, len(data))


def apriori_passes(
    baskets: Any,
    min_support: float | None = None,
    *,
    min_count: int | None = None,
    max_len: int | None = None,
    max_itemsets: int = MAX_RESULTS,
    basket: Hashable = None,
    item: Hashable = None,
) -> Iterator[pd.DataFrame]:
    """``apriori``, a pass at a time: the candidates C_k, with ``frequent`` marking L_k.

    Here ``max_itemsets`` limits the candidates, since all of them are kept.
    """
    data = read_baskets(baskets, basket, item)
    search = plan_search(len(data), data.longest, min_support, min_count, max_len, max_itemsets)
    frames = (itemset_frame([each], data.names, len(data)) for each in _Passes(data, search, 0))
    return (each.assign(frequent=each["count"] >= search.min_count) for each in frames if len(each))


def apriori_candidates(frequent_k: Iterable[Any]) -> list[tuple]:
    """C_(k+1) from L_k: each set of k + 1 items whose subsets of k items are all frequent."""
    given, _ = read_lists(frequent_k, "itemset")
    if not len(given):
        return []
    k = int(given.lengths[0])
    if not k or (given.lengths != k).any():
        sizes = sorted(set(given.lengths.tolist()))
        raise ValueError(f"The itemsets must all have one size, 1 or more; got sizes {sizes}.")
    rows = np.unique(given.codes.reshape(-1, k), axis=0)
    smaller = np.vstack([np.delete(rows, j, axis=1) for j in range(k)])
    subsets = np.unique(smaller, axis=0, return_inverse=True)[1].reshape(k, -1)
    level = Level(rows, subsets, len(given.names))
    return [each for part in level.candidates() for each in named(level.joined(part), given.names)]


class _Passes:
    """For each size in turn, the candidates that at least ``report_from`` baskets hold."""

    def __init__(self, baskets: Baskets, search: Search, report_from: int) -> None:
        self.baskets, self.search, self.report_from = baskets, search, report_from
        self.work = 0

    def __iter__(self) -> Iterator[Counted]:
        counts, min_count = self.baskets.item_counts(), self.search.min_count
        reported = np.flatnonzero(counts >= self.report_from)
        self.search.add(len(reported))
        yield reported[:, None], counts[reported]

        # With the rarest items first, prefixes have few siblings to join and few baskets to scan.
        items = counts.argsort(kind="stable")[np.count_nonzero(counts < min_count) :]
        scanner, items = Scanner(self.baskets.keeping(items)), items.astype(np.int32)
        level = Level.of_items(np.arange(len(items), dtype=np.int32), len(items))
        for k in range(2, self.search.max_len + 1):
            if len(level) < k:
                return
            subsets, counts = self._scan(level, scanner)
            rows = level.joined(subsets)
            yield in_order(items.take(rows), counts)
            if not (frequent := counts >= min_count).all():
                rows, subsets = rows[frequent], subsets[:, frequent]
            level = Level(rows, subsets, len(items))

    def _scan(self, level: Level, scanner: Scanner) -> tuple[np.ndarray, np.ndarray]:
        """One pass. Candidates come and go a batch at a time, so only survivors take room."""
        k, kept_subsets, kept_counts = len(level.subsets) + 1, [], []
        for subsets in progress_bar(level.candidates(), description=f"Pass {k}", unit="batch"):
            if k == 2 and scanner.is_sparse and subsets.size:
                counts = scanner.count_pairs(subsets[1], subsets[0])
                self._spend(10 * len(counts))
            else:
                counts = scanner.count(level.joined(subsets))
                self._spend((300 + scanner.n_words) * len(counts))
            keep = np.flatnonzero(counts >= self.report_from)
            self.search.add(len(keep))
            kept_subsets.append(subsets.take(keep, axis=1))
            kept_counts.append(counts[keep])
        return np.hstack(kept_subsets), np.concatenate(kept_counts)

    def _spend(self, work: int) -> None:
        """Once a search proves long, find out whether it can end within the limit.

        Going size by size, Apriori meets the explosion last. FP-Growth goes deep, and meets it
        first, so a dry run of it refuses in a second what could take Apriori an hour.
        """
        before, self.work = self.work, self.work + work
        if before < _LONG_SEARCH <= self.work:
            tree = first_pass(self.baskets, self.search.min_count)
            for _ in mine(*tree, replace(self.search, found=0)):
                pass
