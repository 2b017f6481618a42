"""The tree of merges, as SciPy's linkage matrix, and its cuts."""

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.progress import progress_bar
from tfml._base.validation import as_matrix, check_integer, check_number, check_option
from tfml.cluster.density.ordering import reachability_walk
from tfml.cluster.groups import components, distinct_rows
from tfml.cluster.hierarchy.clusters import TableClusters, WardClusters
from tfml.cluster.hierarchy.criteria import METHODS
from tfml.similarity.tables import check_table_size, unit_for

Merges = tuple[np.ndarray, np.ndarray, np.ndarray]  # A point of each side, and the height.


def linkage(X: ArrayLike, method: str = "ward") -> np.ndarray:
    """Merge the two closest clusters of X (m, n) until one is left. Returns Z, (m − 1, 4).

    Row t is (cluster, cluster, their ``linkage_distance``, new size) and makes cluster m + t;
    clusters below m are single points. "complete" and "average" take up to 20,000 distinct rows.
    """
    check_option("method", method, METHODS)
    X = as_matrix(X)
    first, copy_of = distinct_rows(X)
    unit, sizes = unit_for(X), np.bincount(copy_of).astype(float)
    points = X[first] / unit
    if method == "single":
        # Single linkage joins along the shortest links that connect all the points.
        walk = reachability_walk(points, min_pts=1)
        b = walk.ordering[1:]
        a, heights = walk.predecessor[b], walk.reachability[b]
    elif method == "ward":
        a, b, heights = _merge_mutual_neighbors(WardClusters(points, sizes))
    else:
        advice = "Cluster a sample, or use 'ward' or 'single' linkage, which need no table."
        check_table_size(len(points), len(points), advice)
        a, b, heights = _merge_mutual_neighbors(TableClusters(points, sizes, method))
    repeats = np.flatnonzero(first[copy_of] != np.arange(len(X)))
    return _linkage_matrix(
        np.concatenate([first[copy_of[repeats]], first[a]]),
        np.concatenate([repeats, first[b]]),
        np.concatenate([np.zeros(len(repeats)), heights * unit]),
    )


def cut_tree(
    Z: ArrayLike, n_clusters: int | None = None, *, height: float | None = None
) -> np.ndarray:
    """Labels (m,) after stopping at ``n_clusters``, or before the first merge at ``height``.

    Clusters are numbered by their first point.
    """
    Z = _as_linkage(Z)
    m = len(Z) + 1
    if (n_clusters is None) == (height is None):
        raise ValueError("Give one of n_clusters and height.")
    if height is not None:
        n_merges = int((Z[:, 2] < check_number("height", height)).sum())
    elif (n_merges := m - check_integer("n_clusters", n_clusters)) < 0:
        raise ValueError(f"n_clusters={n_clusters} is more than the {m:,} points in the tree.")
    children = Z[:n_merges, :2].astype(np.intp).ravel()
    return components(m + n_merges, children, m + np.arange(2 * n_merges) // 2)[:m]


def _as_linkage(Z: ArrayLike) -> np.ndarray:
    Z = as_matrix(Z, "Z", min_rows=0)
    # Each cluster but the last is merged exactly once, and only after it was made.
    made = len(Z) + 1 + np.arange(len(Z))[:, None]
    if (
        Z.shape[1] != 4
        or (Z[:, :2] >= made).any()
        or (np.sort(Z[:, :2], None) != np.arange(2 * len(Z))).any()
    ):
        raise ValueError("Z is not a linkage matrix. Pass the result of linkage(X), not X itself.")
    return Z


def _merge_mutual_neighbors(clusters: TableClusters | WardClusters) -> Merges:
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


def _linkage_matrix(a: np.ndarray, b: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Sort the merges by height, and name each side by the cluster that its point is then in."""
    m, order = len(a) + 1, np.argsort(heights, kind="stable")
    parent, sizes = list(range(2 * m - 1)), [1] * m
    sides: list[int] = []

    def cluster_of(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]  # Halve the path for the next visitor.
            node = parent[node]
        return node

    for new, (i, j) in enumerate(zip(a[order].tolist(), b[order].tolist(), strict=True), m):
        left, right = cluster_of(i), cluster_of(j)
        parent[left] = parent[right] = new
        sizes.append(sizes[left] + sizes[right])
        sides += left, right
    pairs = np.sort(np.reshape(sides, (-1, 2)))
    return np.column_stack([pairs, heights[order], np.array(sizes[m:])])
