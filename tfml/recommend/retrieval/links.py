"""Exact EASE among the best-known items.

The item vectors keep only the main axes, and so blur the ties between particular items, such as a
film and its sequel. The whole matrix B has those, and for so few items its size is bounded.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from tfml._base.blocks import blocks
from tfml.recommend.data.ratings import Ratings
from tfml.recommend.retrieval._fast import main_axes
from tfml.recommend.retrieval.item_vectors import PENALTY
from tfml.recommend.retrieval.lecture import ease, top_k
from tfml.recommend.retrieval.people import ItemTable

ITEMS, USERS = 1000, 5000  # At most.
LINKED = 50  # Items for each person.


@dataclass(frozen=True)
class Links:
    """B[i, j] is what choosing ``items[i]`` adds to the score of ``items[j]``."""

    items: np.ndarray
    B: np.ndarray

    @classmethod
    def of(cls, ratings: Ratings, enthusiasm: np.ndarray) -> Self:
        items = top_k.unchecked(np.bincount(ratings.item), ITEMS)
        users = np.unique(np.linspace(0, len(ratings.users) - 1, USERS).astype(int))
        X = ratings.by_user(enthusiasm.astype(np.float32))[users][:, items]
        variances, _ = main_axes(X, min(20, *X.shape), np.random.default_rng(0))
        B = ease.unchecked(X.toarray(), PENALTY * variances.mean() or 1.0)
        return cls(items, B.astype(np.float32))

    def strongest(self, histories: sparse.csr_array) -> ItemTable:
        """Each history's best new items, with the log of their "lead" over the first left out."""
        found = []
        for rows in blocks(histories.shape[0], len(self.items), at_least=256):
            chosen = histories[rows][:, self.items].toarray()
            scores = np.where(chosen == 0, chosen @ self.B, 0)
            k = min(LINKED, len(self.items) - 1)
            best = np.argpartition(-scores, k, axis=1)[:, : k + 1]
            top = np.take_along_axis(scores, best, axis=1)
            # In a small catalogue the first left out can be worthless.
            floor = np.maximum(top[:, -1:], top.max(axis=1, keepdims=True) / 20).clip(1e-30)
            found.append((self.items[best], np.log(np.maximum(top / floor, 1))))
        item, lead = (np.concatenate(each) for each in zip(*found, strict=True))
        starts = np.append(0, (lead > 0).sum(axis=1).cumsum())
        return ItemTable(starts, item[lead > 0].astype(np.int32), {"lead": lead[lead > 0]})
