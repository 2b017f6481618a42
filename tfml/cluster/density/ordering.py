"""OPTICS: visit the points so that the easiest one to reach always comes next."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from tfml._base.blocks import blocks
from tfml._base.progress import progress_bar
from tfml._base.threads import map_blocks
from tfml._base.validation import as_matrix, check_integer
from tfml.similarity.tables import square_table, unit_for


class Walk(NamedTuple):
    """The order of the visits. The other three are indexed by point, not by visit."""

    ordering: np.ndarray
    reachability: np.ndarray
    predecessor: np.ndarray
    core_distances: np.ndarray


def core_distances(D: ArrayLike, min_pts: int) -> np.ndarray:
    """The smallest eps that makes each point a core point, from the distances D (m, m).

    That is the distance to its ``min_pts``-th nearest point, with itself as the first.
    """
    D = as_matrix(D, "D")
    if check_integer("min_pts", min_pts) > D.shape[1]:
        raise ValueError(f"min_pts={min_pts} is more than the {D.shape[1]} points in D.")
    return np.partition(D, min_pts - 1, axis=1)[:, min_pts - 1].copy()  # Let the table go.


def reachability(D: ArrayLike, min_pts: int) -> np.ndarray:
    """R[p, o] = max(core distance of p, D[p, o]): the smallest eps at which p takes in o.

    D and R are (m, m).
    """
    D = square_table(D)
    return np.maximum(core_distances(D, min_pts)[:, None], D)


def reachability_walk(X: np.ndarray, min_pts: int, max_eps: float = math.inf) -> Walk:
    """Walk through X, holding one row of R at a time. With ``min_pts`` 1 this is Prim's algorithm.

    Distances stay squared until the end, which changes no comparison.
    """
    unit, m = unit_for(X), len(X)
    X, limit = np.ascontiguousarray(X / unit), _largest_square_within(max_eps / unit)
    core = _squared_core_distances(X, min_pts) if min_pts > 1 else np.zeros(m)
    core[core > limit] = np.inf

    ordering, reach, predecessor = np.empty(m, np.intp), np.empty(m), np.empty(m, np.intp)
    waiting, best, via = np.arange(m), np.full(m, np.inf), np.full(m, -1)
    # A distance must be below `bar` to count. It is -1 for points that have been visited.
    bar = np.full(m, np.nextafter(limit, np.inf))
    for visit in progress_bar(range(m), description="Ordering", unit="point"):
        if visit % 128 == 0:
            left = bar >= 0
            waiting, best, via, bar = waiting[left], best[left], via[left], bar[left]
            points = X[waiting]
        at = best.argmin()
        if best[at] == np.inf:
            at = bar.argmax()  # Nothing is in reach: start afresh at the first point left.
        p = ordering[visit] = waiting[at]
        reach[p], predecessor[p] = best[at], via[at]
        best[at], bar[at] = np.inf, -1
        if core[p] < np.inf:
            row = cdist(X[p : p + 1], points, "sqeuclidean")[0]
            if core[p]:
                np.maximum(row, core[p], out=row)
            closer = (row < bar).nonzero()[0]
            best[closer] = bar[closer] = row[closer]
            via[closer] = p
    return Walk(ordering, np.sqrt(reach) * unit, predecessor, np.sqrt(core) * unit)


def _squared_core_distances(X: np.ndarray, min_pts: int) -> np.ndarray:
    def of_block(rows: slice) -> np.ndarray:
        return core_distances(cdist(X[rows], X, "sqeuclidean"), min_pts)

    parts = list(blocks(len(X), len(X), at_least=16))
    found = map_blocks(of_block, parts)
    return np.concatenate(list(progress_bar(found, description="Cores", total=len(parts))))


def _largest_square_within(eps: float) -> float:
    """eps², nudged up to the last number whose square root is still at most eps."""
    square = eps * eps
    while square < math.inf and math.sqrt(above := math.nextafter(square, math.inf)) <= eps:
        square = above
    return square
