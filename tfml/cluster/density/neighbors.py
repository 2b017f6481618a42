"""Who is within eps of whom? Asking for a few neighbours each keeps the memory linear."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from tfml._base.blocks import blocks
from tfml.similarity.neighbors import workers_for

Found = Iterator[tuple[slice | np.ndarray, np.ndarray]]


def some_neighbors(points: np.ndarray, queries: np.ndarray, eps: float, k: int) -> Found:
    """For blocks of queries, k of the points within eps of each: (rows, k), padded with -1."""
    if len(points) and len(queries):
        yield from _by_tree(points, queries, eps, k)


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
