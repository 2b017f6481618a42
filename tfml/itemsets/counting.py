"""Apriori's scan of the data: how many baskets hold each candidate?"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from tfml.itemsets.baskets import Baskets
from tfml.itemsets.ragged import batches, kept_lengths, ranges, starts_of

_WORDS_AT_ONCE = 2**17  # One megabyte, which stays in the processor's cache.


class Scanner:
    """Counts candidates that come in dictionary order. Items are numbered from the rarest up."""

    def __init__(self, baskets: Baskets) -> None:
        self.baskets, self._item_counts = baskets, baskets.item_counts()
        self.n_items, self.n_words = len(baskets.names), -(-len(baskets) // 64)
        # Reading the pairs out of each basket wins when baskets hold few of the many items.
        pairs_in_baskets = int((baskets.lengths**2).sum())
        self.is_sparse = self.n_items**2 * self.n_words > max(12 * pairs_in_baskets, 10**8)

    def count_pairs(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Entry (a, b) of XᵀX, for the one-hot matrix X, counts the baskets with a and b."""
        by_item, by_basket = self._one_hot
        together = (by_item[first[0] : first[-1] + 1] @ by_basket).toarray()
        return together[first - first[0], second]

    def count(self, rows: np.ndarray) -> np.ndarray:
        """The number of baskets that hold each row."""
        counts, holders = np.empty(len(rows), np.int64), self._item_counts[rows[:, 0]]
        # Visiting the few baskets of a rare first item beats reading one bit for every basket.
        n_rare = int(np.searchsorted(holders, self.n_words // 2))
        for part in batches(holders[:n_rare], 8 * _WORDS_AT_ONCE):
            counts[part] = self._count_by_lists(rows[part])
        step = max(16, _WORDS_AT_ONCE // self.n_words)
        for start in range(n_rare, len(rows), step):
            counts[start : start + step] = self._count_by_bits(rows[start : start + step])
        return counts

    def _count_by_bits(self, rows: np.ndarray) -> np.ndarray:
        """AND the items' bit columns, and count the ones that are left."""
        (_, first), *later = _prefixes(rows)
        bits = self._columns.take(first, axis=0)
        for parent, item in later:
            bits = bits.take(parent, axis=0)
            bits &= self._columns.take(item, axis=0)
        return np.bitwise_count(bits).sum(axis=1, dtype=np.uint32)

    def _count_by_lists(self, rows: np.ndarray) -> np.ndarray:
        """List the baskets of the first item, and strike out those that lack each next one."""
        (_, first), *later = _prefixes(rows)
        lists = self._one_hot[0][first]
        baskets, lengths = lists.indices, np.diff(lists.indptr).astype(np.intp)
        for parent, item in later:
            starts, lengths = starts_of(lengths)[parent], lengths[parent]
            baskets = baskets.take(ranges(starts, lengths))
            word = np.repeat(item.astype(np.intp) * self.n_words, lengths) + (baskets >> 6)
            holds = self._columns.take(word) & _bit_of(baskets) != 0
            baskets, lengths = baskets.compress(holds), kept_lengths(holds, lengths)
        return lengths

    @cached_property
    def _columns(self) -> np.ndarray:
        """One row for each item, with one bit for each basket."""
        owners = self.baskets.owners()
        columns = np.zeros(self.n_items * self.n_words, np.uint64)
        np.add.at(columns, self.baskets.codes * self.n_words + (owners >> 6), _bit_of(owners))
        return columns.reshape(self.n_items, self.n_words)

    @cached_property
    def _one_hot(self) -> tuple[Any, Any]:
        from scipy.sparse import csr_array  # Slow to load, and small inputs never need it.

        codes, ends = self.baskets.codes, np.append(0, np.cumsum(self.baskets.lengths))
        shape = len(self.baskets), self.n_items
        X = csr_array((np.ones(len(codes), np.int32), codes, ends), shape)
        return X.T.tocsr(), X


def _bit_of(baskets: np.ndarray) -> np.ndarray:
    return np.uint64(1) << (baskets & 63).astype(np.uint64)


def _prefixes(rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each length, the distinct prefixes: which shorter one each extends, and by what item.

    Neighbouring candidates mostly begin alike, and so share the work.
    """
    is_new, shorter = np.arange(len(rows)) == 0, np.zeros(len(rows), np.intp)
    for items in np.ascontiguousarray(rows.T):
        is_new[1:] |= items[1:] != items[:-1]
        new = np.flatnonzero(is_new)
        yield shorter[new], items[new]
        shorter = np.cumsum(is_new) - 1
