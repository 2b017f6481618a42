"""Who is within eps of whom? Asking for a few neighbours each keeps the memory linear."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from tfml._base.blocks import blocks
from tfml.similarity._fast import ProductForm
from tfml.similarity.lecture import euclidean
from tfml.similarity.neighbors import TREE_FEATURES

Found = Iterator[tuple[slice | np.ndarray, np.ndarray]]


def some_neighbors(points: np.ndarray, queries: np.ndarray, eps: float, k: int) -> Found:
    """For blocks of queries, k of the points within eps of each: (rows, k), padded with -1."""
    if len(points) and len(queries):
        search = _by_tree if points.shape[1] <= TREE_FEATURES else _by_product
        yield from search(points, queries, eps, k)


def count_neighbors(points: np.ndarray, queries: np.ndarray, eps: float) -> np.ndarray:
    """How many points are within eps of each query. The job is a ``min_samples`` of hundreds."""
    radius = np.nextafter(eps, np.inf)  # The tree squares it, which may round down.
    tree = KDTree(points, leafsize=64, balanced_tree=False)
    return tree.query_ball_point(queries, radius, workers=-1, return_length=True)


def _by_tree(points: np.ndarray, queries: np.ndarray, eps: float, k: int) -> Found:
    tree = KDTree(points, leafsize=24, balanced_tree=False)
    bound = max(eps * (1 + 1e-9), 1e-150)  # The tree's bound is exclusive.
    # In the tree's own order, each query finds in the cache what the last one left there.
    order = tree.indices if queries is points else np.arange(len(queries))
    for part in blocks(len(queries), k // 16 + 1, at_least=16):
        asking, ranks = queries[order[part]], range(1, k + 1)
        distances, found = tree.query(asking, ranks, distance_upper_bound=bound, workers=-1)
        yield order[part], np.where(distances <= eps, found, -1)


def _by_product(points: np.ndarray, queries: np.ndarray, eps: float, k: int) -> Found:
    """A rough matrix product chooses the pairs that ``euclidean`` is asked about.

    The job is dozens of features or more. The points come a tile at a time, and a query leaves as
    soon as it has its k.
    """
    n, width = points.shape[1], max(points.max(), queries.max()) - min(points.min(), queries.min())
    narrow = 1e-10 < eps < 1e10 and n * width < 1000 * eps  # Then single precision will do.
    product = ProductForm(points, np.float32 if narrow else np.float64)
    cutoff = eps * eps * (1 + 2 * product.gamma)
    for rows in blocks(len(queries), k // 32 + 64, at_least=16):
        asking, left = queries[rows], product.left(queries[rows])
        left[:, -2] *= 1 - 8 * product.gamma  # Now no neighbour's product is above the cutoff.
        found, n_found = np.full((len(asking), k), -1), np.zeros(len(asking), np.intp)
        for tile in blocks(len(points), len(asking) // 8 + 1):
            if not len(waiting := np.flatnonzero(n_found < k)):
                break
            likely = np.flatnonzero(left[waiting] @ product.right[:, tile] <= cutoff)
            i, j = np.divmod(likely, tile.stop - tile.start)
            i, j = waiting[i], j + tile.start
            # The first few nearly always pass, and in a crowd they make the rest needless.
            first = n_found[i] + _rank_in_run(i) < k
            for batch in first, ~first:
                pairs = np.flatnonzero(batch & (n_found[i] < k))
                for part in blocks(len(pairs), n):
                    query, point = i[pairs[part]], j[pairs[part]]
                    within = euclidean.unchecked(asking[query], points[point]) <= eps
                    query, point = query[within], point[within]
                    slot = n_found[query] + _rank_in_run(query)
                    found[query[slot < k], slot[slot < k]] = point[slot < k]
                    n_found += np.bincount(query, minlength=len(asking))
        yield rows, found


def _rank_in_run(values: np.ndarray) -> np.ndarray:
    """How many equal values come before each, in a sorted array of small whole numbers."""
    counts = np.bincount(values)
    return np.arange(len(values)) - (np.cumsum(counts) - counts)[values]
