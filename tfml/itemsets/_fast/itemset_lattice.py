"""All the frequent itemsets of one size, with links to their subsets one item smaller."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tfml.itemsets._fast.flat_lists import batches, ranges


@dataclass
class Level:
    """``rows`` (n, k) holds item numbers, in dictionary order.

    ``subsets[j, i]`` is the position, in the level below, of row i without its j-th item. So a set
    is known by two numbers whatever its size: its prefix ``subsets[-1]``, and its last item.
    """

    rows: np.ndarray
    subsets: np.ndarray
    n_items: int

    @classmethod
    def of_items(cls, items: np.ndarray, n_items: int) -> "Level":
        return cls(items[:, None], np.zeros((1, len(items)), np.intp), n_items)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def last(self) -> np.ndarray:
        return self.rows[:, -1].astype(np.intp)

    @cached_property
    def _keys(self) -> np.ndarray:
        return self.subsets[-1] * self.n_items + self.last

    def find(self, prefix: np.ndarray, item: np.ndarray) -> np.ndarray:
        """The position of each set "``prefix``, then ``item``", or -1 where it is not here."""
        keys = prefix.astype(np.intp, copy=False) * self.n_items + item
        if not len(self):
            return np.full(len(keys), -1)
        at = np.searchsorted(self._keys, keys)
        return np.where(self._keys.take(at, mode="clip") == keys, at, -1)

    def candidates(self, batch_size: int = 2**17) -> Iterator[np.ndarray]:
        """``apriori_candidates`` in another layout: batches of their ``subsets``, in order.

        Join: two sets that differ only in their last item make one candidate.
        Prune: it stays only if all its other subsets are here too.
        """
        prefix, position = self.subsets[-1], np.arange(len(self))
        later_siblings = np.cumsum(np.bincount(prefix))[prefix] - position - 1
        for batch in batches(later_siblings, batch_size):
            first = np.repeat(position[batch], later_siblings[batch])
            second = ranges(position[batch] + 1, later_siblings[batch])
            item = self.last[second]
            others = [self.find(without[first], item) for without in self.subsets[:-1]]
            subsets = np.array([*others, second, first])
            yield subsets.compress(subsets.min(axis=0) >= 0, axis=1) if others else subsets

    def joined(self, subsets: np.ndarray) -> np.ndarray:
        """The rows of the candidates that have these ``subsets``."""
        second, first = subsets[-2:]
        return np.hstack([self.rows.take(first, axis=0), self.rows[second, -1:]])
