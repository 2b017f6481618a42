"""Who is within eps of whom? Asking for a few neighbours each keeps the memory linear."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from tfml._base.blocks import blocks
from tfml._base.threads import map_blocks
from tfml.cluster.kmeans.screen import Screen
from tfml.cluster.kmeans.steps import squared_distance
from tfml.similarity.tables import TREE_FEATURES, workers_for

Found = Iterator[tuple[slice | np.ndarray, np.ndarray]]


def some_neighbors(points: np.ndarray, queries: np.ndarray, eps: float, k: int) -> Found:
    """For blocks of queries, k of the points within eps of each: (rows, k), padded with -1."""
    if len(points) and len(queries):
        search = _by_tree if points.shape[1] <= TREE_FEATURES else _by_product
        yield from search(points, queries, eps, k)


def _by_tree(points: np.ndarray, queries: np.ndarray, eps: float, k: int) -> Found:
    tree = KDTree(points, leafsize=24, balanced_tree=False)
    # In the tree's own order, each query finds in the cache what the last one left there.
    order = tree.indices if queries is points else np.arange(len(queries))
    for part in blocks(len(queries), k // 16 + 1, at_least=16):
        rows = order[part]
        distances, found = tree.query(
            queries[rows],
            range(1, k + 1),
            distance_upper_bound=max(eps * (1 + 1e-9), 1e-150),  # The tree's bound is exclusive.
            workers=workers_for(len(rows)),
        )
        yield rows, np.where(distances <= eps, found, -1)


def _by_product(points: np.ndarray, queries: np.ndarray, eps: float, k: int) -> Found:
    """A rough matrix product finds the likely neighbours, and exact distances confirm them.

    The points come a tile at a time, and a query leaves as soon as it has its k.
    """
    screen = Screen(points, queries)
    columns = screen.examples.copy()
    columns[:, -1] -= screen.absolute_error  # Now the product can only fall short, or nearly so.
    cutoff = min(eps * screen.scale, 1e15) ** 2 * (1 + 2 * screen.relative_error)

    def search(rows: slice) -> tuple[slice, np.ndarray]:
        asking, weights = queries[rows], screen.weights(queries[rows])
        found, n_found = np.full((len(asking), k), -1), np.zeros(len(asking), np.intp)
        for tile in blocks(len(points), len(asking) // 8 + 1):
            if not len(waiting := np.flatnonzero(n_found < k)):
                break
            likely = np.flatnonzero(weights[waiting] @ columns[tile].T <= cutoff)
            i, j = np.divmod(likely, tile.stop - tile.start)
            i, j = waiting[i], j + tile.start
            while len(i):
                slot = n_found[i] + _rank_in_run(i)
                now, later = np.flatnonzero(slot < k), np.flatnonzero(slot >= k)
                now = now[np.sqrt(squared_distance(asking[i[now]], points[j[now]])) <= eps]
                found[i[now], n_found[i[now]] + _rank_in_run(i[now])] = j[now]
                n_found += np.bincount(i[now], minlength=len(asking))
                later = later[n_found[i[later]] < k]
                i, j = i[later], j[later]
        return rows, found

    return map_blocks(search, list(blocks(len(queries), k // 32 + 64, at_least=16)))


def _rank_in_run(values: np.ndarray) -> np.ndarray:
    """How many equal values come before each, in a sorted array of small whole numbers."""
    counts = np.bincount(values)
    return np.arange(len(values)) - (np.cumsum(counts) - counts)[values]
