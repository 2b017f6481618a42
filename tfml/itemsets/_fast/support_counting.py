"""``support`` in another layout, for Apriori's thousands of candidates: a bit for each basket."""

from functools import cached_property
from typing import Any

import numpy as np

from tfml._base.blocks import blocks
from tfml.itemsets.baskets import Baskets


class Scanner:
    """Counts candidates that come in dictionary order."""

    def __init__(self, baskets: Baskets) -> None:
        self.baskets = baskets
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
        """AND the bits of each row's items, and count the ones that are left."""
        counts = np.empty(len(rows), np.int64)
        for part in blocks(len(rows), self.n_words, at_least=16):
            bits = self._columns[rows[part, 0]]
            for items in rows[part, 1:].T:
                bits &= self._columns[items]
            counts[part] = np.bitwise_count(bits).sum(axis=1, dtype=np.uint32)
        return counts

    @cached_property
    def _columns(self) -> np.ndarray:
        """One row for each item, with one bit for each basket."""
        owners = self.baskets.owners()
        columns = np.zeros(self.n_items * self.n_words, np.uint64)
        bits = np.uint64(1) << (owners & 63).astype(np.uint64)
        np.add.at(columns, self.baskets.codes * self.n_words + (owners >> 6), bits)
        return columns.reshape(self.n_items, self.n_words)

    @cached_property
    def _one_hot(self) -> tuple[Any, Any]:
        from scipy.sparse import csr_array  # Slow to load, and small inputs never need it.

        codes, ends = self.baskets.codes, np.append(0, np.cumsum(self.baskets.lengths))
        shape = len(self.baskets), self.n_items
        X = csr_array((np.ones(len(codes), np.int32), codes, ends), shape)
        return X.T.tocsr(), X
