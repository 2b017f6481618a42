"""The clusters in the middle of a run: who is nearest to each, and what a merge changes.

A cluster lives in the slot of one of its points. A merge keeps one slot and empties the other.
"""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from tfml._base.blocks import blocks
from tfml._base.moments import middle
from tfml.cluster.hierarchy.lecture import (
    merged_distance,
    merged_ward_distance,
    squared_ward_distance,
)
from tfml.similarity._fast import ProductForm

Nearest = tuple[np.ndarray, np.ndarray]  # The slot of each one's nearest cluster, and how far.

merged, squared_ward = merged_distance.unchecked, squared_ward_distance.unchecked


class TableClusters:
    """Any linkage but single, from D, the distance between every two clusters. It spoils D."""

    def __init__(self, D: np.ndarray, sizes: np.ndarray, method: str) -> None:
        self.D, self.sizes, self.method = D, sizes, method

    def nearest(self, asking: np.ndarray, alive: np.ndarray) -> Nearest:
        slots, distances = np.empty_like(asking), np.empty(len(asking))
        barred = np.full(len(self.D), np.inf)
        barred[alive] = 0
        for part in blocks(len(asking), len(self.D)):
            rows, own = self.D[asking[part]], np.arange(part.stop - part.start)
            rows += barred
            rows[own, asking[part]] = np.inf
            slots[part] = rows.argmin(axis=1)
            distances[part] = rows[own, slots[part]]
        return slots, distances

    def merge(self, kept: np.ndarray, emptied: np.ndarray, alive: np.ndarray) -> None:
        for part in blocks(len(kept), len(self.D), at_least=32):
            a, b = kept[part], emptied[part]
            size_a, size_b = self.sizes[a], self.sizes[b]
            down = size_a[:, None], size_b[:, None]
            if self.method == "ward":
                ward, between = merged_ward_distance.unchecked, self.D[a, b]
                rows = ward(self.D[a], self.D[b], between[:, None], *down, self.sizes)
                rows[:, a] = ward(rows[:, a], rows[:, b], between, size_a, size_b, sum(down))
            else:
                rows = merged(self.D[a], self.D[b], *down, self.method)
                rows[:, a] = merged(rows[:, a], rows[:, b], size_a, size_b, self.method)
            self.D[a] = rows
            self.D[alive[:, None], a] = rows.T[alive]
            self.sizes[a] += size_b


class WardClusters:
    """Ward's linkage needs only each cluster's mean and size, so its memory is linear."""

    def __init__(self, X: np.ndarray, sizes: np.ndarray) -> None:
        self.means, self.sizes = X - middle(X), sizes

    def merge(self, kept: np.ndarray, emptied: np.ndarray, alive: np.ndarray) -> None:
        a, b = self.sizes[kept, None], self.sizes[emptied, None]
        self.means[kept] = merged(self.means[kept], self.means[emptied], a, b, "average")
        self.sizes[kept] += self.sizes[emptied]

    def nearest(self, asking: np.ndarray, alive: np.ndarray) -> Nearest:
        slots = np.full(len(asking), -1)
        if self.means.shape[1] <= 5 and len(alive) > 1000 and len(asking) > 200:
            slots = self._by_tree(asking, alive)
        open_cases = np.flatnonzero(slots < 0)
        slots[open_cases] = self._by_table(asking[open_cases], alive)
        squared_gaps = np.sum((self.means[asking] - self.means[slots]) ** 2, axis=1)
        return slots, np.sqrt(squared_ward(squared_gaps, self.sizes[asking], self.sizes[slots]))

    def _by_table(self, asking: np.ndarray, alive: np.ndarray) -> np.ndarray:
        """The best of all the clusters. With many features, a matrix product gives the gaps."""
        means, sizes, slots = self.means[alive], self.sizes[alive], np.empty_like(asking)
        large = means.shape[1] > 5 and len(asking) * means.size > 500_000
        product = ProductForm(means) if large else None
        for part in blocks(len(asking), len(alive), at_least=64):
            i = asking[part]
            own = self.means[i]
            gaps = product.squared(own) if product else cdist(own, means, "sqeuclidean")
            ward = squared_ward(gaps, self.sizes[i, None], sizes)
            ward[np.arange(len(i)), alive.searchsorted(i)] = np.inf
            slots[part] = alive[ward.argmin(axis=1)]
        return slots

    def _by_tree(self, asking: np.ndarray, alive: np.ndarray) -> np.ndarray:
        """The best among the closest means, or -1 where a small cluster beyond could beat it.

        The job is tens of thousands of rows with few features.
        """
        tree, slots = KDTree(self.means[alive], balanced_tree=False), np.full(len(asking), -1)
        smallest = self.sizes[alive].min()
        for k in 4, 16, 64:
            cases = np.flatnonzero(slots < 0)
            i = asking[cases]
            distances, found = tree.query(self.means[i], k, workers=-1)
            found = alive[found]
            ward = squared_ward(distances**2, self.sizes[i, None], self.sizes[found])
            ward[found == i[:, None]] = np.inf
            best = np.arange(len(i)), ward.argmin(axis=1)
            settled = ward[best] <= squared_ward(distances[:, -1] ** 2, self.sizes[i], smallest)
            slots[cases] = np.where(settled, found[best], -1)
        return slots
