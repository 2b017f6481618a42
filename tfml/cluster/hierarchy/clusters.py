"""The clusters in the middle of a run: who is nearest to each, and what a merge changes.

A cluster lives in the slot of one of its points. A merge keeps one slot and empties the other.
"""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from tfml._base.blocks import blocks
from tfml._base.moments import middle
from tfml._base.threads import map_blocks
from tfml.cluster.hierarchy.criteria import squared_ward, weighted_mean
from tfml.similarity.neighbors import workers_for
from tfml.similarity.tables import pairwise_distances

Nearest = tuple[np.ndarray, np.ndarray]  # The slot of each one's nearest cluster, and how far.


class TableClusters:
    """Complete and average linkage, which need the distance between every two clusters."""

    def __init__(self, X: np.ndarray, sizes: np.ndarray, method: str) -> None:
        self.D, self.sizes, self.method = pairwise_distances(X), sizes, method

    def nearest(self, asking: np.ndarray, alive: np.ndarray) -> Nearest:
        slots, distances = np.empty_like(asking), np.empty(len(asking))
        barred = np.full(len(self.D), np.inf)
        barred[alive] = 0

        def fill(part: slice) -> None:
            rows, own = self.D[asking[part]], np.arange(part.stop - part.start)
            rows += barred
            rows[own, asking[part]] = np.inf
            slots[part] = rows.argmin(axis=1)
            distances[part] = rows[own, slots[part]]

        list(map_blocks(fill, list(blocks(len(asking), len(self.D) // 2 + 1))))
        return slots, distances

    def merge(self, kept: np.ndarray, emptied: np.ndarray, alive: np.ndarray) -> None:
        for part in blocks(len(kept), len(self.D), at_least=32):
            a, b = kept[part], emptied[part]
            size_a, size_b = self.sizes[a], self.sizes[b]
            rows = self._combine(self.D[a], self.D[b], size_a[:, None], size_b[:, None])
            rows[:, a] = self._combine(rows[:, a], rows[:, b], size_a, size_b)
            self.D[a] = rows
            self.D[alive[:, None], a] = rows.T[alive]
            self.sizes[a] += size_b

    def _combine(self, x: np.ndarray, y: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The distance to a merged cluster, from the distances x and y to its two parts."""
        return np.maximum(x, y) if self.method == "complete" else weighted_mean(x, y, a, b)


class WardClusters:
    """Ward's linkage needs only each cluster's mean and size, so its memory is linear."""

    def __init__(self, X: np.ndarray, sizes: np.ndarray) -> None:
        self.means, self.sizes = X - middle(X), sizes

    def merge(self, kept: np.ndarray, emptied: np.ndarray, alive: np.ndarray) -> None:
        a, b = self.sizes[kept, None], self.sizes[emptied, None]
        self.means[kept] = weighted_mean(self.means[kept], self.means[emptied], a, b)
        self.sizes[kept] += self.sizes[emptied]

    def nearest(self, asking: np.ndarray, alive: np.ndarray) -> Nearest:
        slots = np.full(len(asking), -1)
        if len(asking) * len(alive) * (self.means.shape[1] + 4) < 500_000:
            return self._directly(asking, alive)
        if self.means.shape[1] <= 5 and len(alive) > 1000 and len(asking) > 200:
            slots = self._by_tree(asking, alive)
        if len(open_cases := np.flatnonzero(slots < 0)):
            for part in blocks(len(open_cases), len(alive), at_least=32):
                slots[open_cases[part]] = self._directly(asking[open_cases[part]], alive)[0]
        return slots, np.sqrt(self._squared(asking, slots))

    def _squared(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        between = np.sum((self.means[i] - self.means[j]) ** 2, axis=1)
        return squared_ward(between, self.sizes[i], self.sizes[j])

    def _directly(self, asking: np.ndarray, alive: np.ndarray) -> Nearest:
        between = cdist(
            self.means.take(asking, axis=0), self.means.take(alive, axis=0), "sqeuclidean"
        )
        ward = squared_ward(between, self.sizes[asking, None], self.sizes[alive])
        rows = np.arange(len(asking))
        ward[rows, alive.searchsorted(asking)] = np.inf
        best = ward.argmin(axis=1)
        return alive[best], np.sqrt(ward[rows, best])

    def _by_tree(self, asking: np.ndarray, alive: np.ndarray) -> np.ndarray:
        """The best among the closest means, or -1 where a small cluster beyond could beat it."""
        tree, slots = KDTree(self.means[alive], balanced_tree=False), np.full(len(asking), -1)
        smallest = self.sizes[alive].min()
        for k in 4, 16, 64:
            cases = np.flatnonzero(slots < 0)
            i = asking[cases]
            distances, found = tree.query(self.means[i], k, workers=workers_for(len(i)))
            found = alive[found]
            ward = squared_ward(distances**2, self.sizes[i, None], self.sizes[found])
            ward[found == i[:, None]] = np.inf
            best = np.arange(len(i)), ward.argmin(axis=1)
            settled = ward[best] <= squared_ward(distances[:, -1] ** 2, self.sizes[i], smallest)
            slots[cases] = np.where(settled, found[best], -1)
        return slots
