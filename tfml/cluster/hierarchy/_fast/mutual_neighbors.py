"""The lecture's ``merge_steps`` by another algorithm. The job is a hundred rows or more."""

import numpy as np

from tfml._base.progress import progress_bar
from tfml.cluster.hierarchy._fast.clusters import TableClusters, WardClusters

Merges = tuple[np.ndarray, np.ndarray, np.ndarray]  # A point of each side, and the height.


def merge_mutual_neighbors(clusters: TableClusters | WardClusters) -> Merges:
    """Merge, round by round, all the pairs that are each other's nearest.

    Under these linkages a merged cluster is never nearer to a third than both its parts were. So
    such a pair would merge in the end anyway, and an outdated distance is still a lower bound.
    """
    m = len(clusters.sizes)
    alive, nearest, distance = np.arange(m), np.zeros(m, np.intp), np.zeros(m)
    outdated, made_at, quota = np.ones(m, dtype=bool), np.zeros(m), m
    rounds = [(alive[:0], alive[:0], distance[:0])]
    with progress_bar(description="Merging", total=m - 1, unit="merge") as bar:
        while len(alive) > 1:
            asking = alive[outdated[alive]]
            if len(asking) > quota:
                # When many share one nearest cluster, most fresh answers would be wasted.
                asking = np.sort(asking[distance[asking].argsort(kind="stable")[:quota]])
            nearest[asking], distance[asking] = clusters.nearest(asking, alive)
            outdated[asking] = False

            known = alive[~outdated[alive]]
            a, b = _disjoint_pairs(known[distance[nearest[known]] >= distance[known]], nearest)
            # Rounding must not put a merge below the merges that made its parts.
            heights = np.maximum(distance[a], np.maximum(made_at[a], made_at[b]))
            a, b = np.minimum(a, b), np.maximum(a, b)
            rounds.append((a, b, heights))
            clusters.merge(a, b, alive)

            made_at[a] = distance[a] = heights
            changed = np.zeros(m, dtype=bool)
            changed[b] = True
            alive = alive[~changed[alive]]
            changed[a] = True
            outdated[alive] |= changed[alive] | changed[nearest[alive]]
            quota = 8 * len(a) or 2 * quota
            bar.update(len(a))
    a, b, heights = map(np.concatenate, zip(*rounds, strict=True))
    return a, b, heights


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
