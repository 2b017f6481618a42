"""Who is within eps of whom? Asking for a few neighbours each keeps the memory linear."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from tfml._base.blocks import blocks
from tfml._base.threads import map_blocks
from tfml.cluster.kmeans.screen import Screen
from tfml.cluster.kmeans.steps import squared_distance
from tfml.similarity.neighbors import TREE_FEATURES, workers_for

Found = Iterator[tuple[slice | np.ndarray, np.ndarray]]


def some_neighbors(points: np.ndarray, queries: np.ndarray, eps: float, k: int) -> Found:
    """For blocks of queries, k of the points within eps of each: (rows, k), padded with -1."""
    if len(points) and len(queries):
        search = _by_tree if points.shape[1] <= TREE_FEATURES else _by_product
        yield from search(points, queries, eps, k)


def count_neighbors(points: np.ndarray, queries: np.ndarray, eps: float) -> np.ndarray:
    """How many points are within eps of each query. It needs few features, for a KD-tree."""
    radius = np.nextafter(eps, np.inf)  # The tree squares it, which may round down.
    tree, workers = KDTree(points, leafsize=64, balanced_tree=False), workers_for(len(queries))
    return tree.query_ball_point(queries, radius, workers=workers, return_length=True)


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
    if float(screen.absolute_error.mean()) ** 0.5 > 0.3 * eps * screen.scale:
        screen = Screen(points, queries, precision=np.float64)  # The data is wide, next to eps.
    columns = screen.examples.copy()
    columns[:, -1] -= screen.absolute_error  # Now the product can only fall short, or nearly so.
    cutoff = min(eps * screen.scale, 1e15) ** 2 * (1 + 2 * screen.relative_error)

    def search(rows: slice) -> tuple[slice, np.ndarray]:
        asking, weights = queries[rows], screen.weights(queries[rows])
        found, n_found = np.full((len(asking), k), -1), np.zeros(len(asking), np.intp)

        def confirm(i: np.ndarray, j: np.ndarray) -> None:
            for part in blocks(len(i), points.shape[1]):
                within = np.sqrt(squared_distance(asking[i[part]], points[j[part]])) <= eps
                query, point = i[part][within], j[part][within]
                slot = n_found[query] + _rank_in_run(query)
                found[query[slot < k], slot[slot < k]] = point[slot < k]
                n_found[:] += np.bincount(query, minlength=len(asking))

        for tile in blocks(len(points), len(asking) // 8 + 1):
            if not len(waiting := np.flatnonzero(n_found < k)):
                break
            likely = np.flatnonzero(weights[waiting] @ columns[tile].T <= cutoff)
            i, j = np.divmod(likely, tile.stop - tile.start)
            i, j = waiting[i], j + tile.start
            # The first few nearly always pass, and in a crowd they make the rest needless.
            first = n_found[i] + _rank_in_run(i) < k
            confirm(i[first], j[first])
            rest = ~first & (n_found[i] < k)
            confirm(i[rest], j[rest])
        return rows, found

    return map_blocks(search, list(blocks(len(queries), k // 32 + 64, at_least=16)))


def _rank_in_run(values: np.ndarray) -> np.ndarray:
    """How many equal values come before each, in a sorted array of small whole numbers."""
    counts = np.bincount(values)
    return np.arange(len(values)) - (np.cumsum(counts) - counts)[values]
