"""The lecture's ``merge_steps`` by another algorithm. The job is a hundred rows or more."""

import math

import numpy as np

from tfml._base.progress import progress_bar
from tfml.cluster.hierarchy._fast.clusters import TableClusters, WardClusters

Merges = tuple[np.ndarray, np.ndarray, np.ndarray]  # A point of each side, and the height.


def merge_mutual_neighbors(clusters: TableClusters | WardClusters) -> Merges:
    """Merge, round by round, all the pairs that are each other's nearest.

    Under these linkages a merged cluster is never nearer to a third than both its parts were. So
    such a pair would merge in the end anyway, and an outdated distance is still a lower bound.
    """
    run, m = _Run(clusters), len(clusters.sizes)
    quota = m
    with progress_bar(description="Merging", total=m - 1, unit="merge") as bar:
        while (before := len(run.alive)) > 1:
            merged = run.round(run.alive, quota)
            run.tidy()
            # Where the gaps shrink along a line, each merge waits for the last. Those many small
            # rounds need only the few clusters that are about to merge.
            few = 4 * math.isqrt(before) + 50 * merged
            if merged and few < len(run.alive) // 2:
                run.merge_up_to(np.partition(run.distance[run.alive], few)[few])
                run.tidy()
            quota = 8 * (before - len(run.alive)) or 2 * quota
            bar.update(before - len(run.alive))
    a, b, heights = map(np.concatenate, zip(*run.merges, strict=True))
    return a, b, heights


class _Run:
    """The merges so far, and each cluster's nearest, which a merge may have outdated."""

    def __init__(self, clusters: TableClusters | WardClusters) -> None:
        m = len(clusters.sizes)
        self.clusters, self.alive = clusters, np.arange(m)
        self.nearest, self.distance, self.made_at = np.zeros(m, np.intp), np.zeros(m), np.zeros(m)
        self.emptied = np.zeros(m, dtype=bool)
        # These two count in rounds. An answer holds until either of its two clusters changes.
        self.asked_in, self.changed_in = np.zeros(m, np.intp), np.zeros(m, np.intp)
        self.merges: list[Merges] = [(self.alive[:0], self.alive[:0], self.distance[:0])]

    def tidy(self) -> None:
        self.alive = self.alive[~self.emptied[self.alive]]

    def merge_up_to(self, ceiling: float) -> None:
        """Make the merges up to this height. No cluster that is further from all can join them."""
        among, quota = self.alive, 8
        while len(among := among[(self.distance[among] <= ceiling) & ~self.emptied[among]]) > 1:
            quota = 8 * self.round(among, quota, ceiling) or 2 * quota

    def round(self, among: np.ndarray, quota: int, ceiling: float = np.inf) -> int:
        """Renew up to ``quota`` answers, and merge the mutual pairs. Returns how many they were."""
        nearest, distance, now = self.nearest, self.distance, len(self.merges)
        outdated = self.asked_in[among] <= self.changed_in[nearest[among]]
        asking = among[outdated]
        if len(asking) > quota:
            # When many share one nearest cluster, most fresh answers would be wasted.
            asking = np.sort(asking[distance[asking].argsort(kind="stable")[:quota]])
        nearest[asking], found = self.clusters.nearest(asking, among)
        # Above the ceiling a cluster that was left out may be nearer, so only a bound is known.
        distance[asking] = np.minimum(found, math.nextafter(ceiling, np.inf))
        self.asked_in[asking] = now * (found <= ceiling)

        known = among[self.asked_in[among] > self.changed_in[nearest[among]]]
        a, b = _disjoint_pairs(known[distance[nearest[known]] >= distance[known]], nearest)
        # Rounding must not put a merge below the merges that made its parts.
        heights = np.maximum(distance[a], np.maximum(self.made_at[a], self.made_at[b]))
        a, b = np.minimum(a, b), np.maximum(a, b)
        self.merges.append((a, b, heights))
        self.clusters.merge(a, b, self.alive)
        self.made_at[a] = distance[a] = heights
        self.changed_in[a] = self.changed_in[b] = now
        self.asked_in[a], self.emptied[b] = 0, True
        return len(a)


def _disjoint_pairs(ready: np.ndarray, nearest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs (i, nearest[i]) with no cluster in two of them. Of tied pairs, the first is taken."""
    taken: set[int] = set()
    chosen = []
    for i, j in zip(ready.tolist(), nearest[ready].tolist(), strict=True):
        if i not in taken and j not in taken:
            taken.add(i)
            taken.add(j)
            chosen.append(i)
    first = np.array(chosen, dtype=np.intp)
    return first, nearest[first]
