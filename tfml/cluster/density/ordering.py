"""The walk of OPTICS through a table of examples, under any metric."""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import issparse
from scipy.spatial.distance import cdist

from tfml._base.blocks import blocks
from tfml._base.progress import progress_bar
from tfml.cluster.density.lecture import core_distances, optics_steps
from tfml.similarity.checks import unit_for
from tfml.similarity.metrics import Measure
from tfml.similarity.pairwise import COMPILED, whole_table
from tfml.similarity.sparse import Points


class Walk(NamedTuple):
    """The order of the visits. The other three are indexed by point, not by visit."""

    ordering: np.ndarray
    reachability: np.ndarray
    predecessor: np.ndarray
    core_distances: np.ndarray


def reachability_walk(
    X: Points, min_pts: int, max_eps: float = math.inf, measure: Measure = 2
) -> Walk:
    """X comes from ``measurable``. Only a sparse one needs a table."""
    if issparse(X):
        X, measure = whole_table(X, X, measure, "Cluster a sample."), "precomputed"
    if measure == "precomputed":
        return _walk(X, min_pts, max_eps, "precomputed")
    unit = unit_for(X)
    X = np.ascontiguousarray(X / unit)
    if measure == 2:  # Squares give the same order, and are quicker to work out.
        walk = _walk(X, min_pts, _largest_square_within(max_eps / unit), "sqeuclidean")
        reach, core = np.sqrt(walk.reachability), np.sqrt(walk.core_distances)
    elif measure == "cosine":  # Between rows of length 1, it is half the squared distance.
        walk = _walk(X, min_pts, 2 * max_eps, "sqeuclidean")
        reach, core = walk.reachability / 2, walk.core_distances / 2
    else:
        walk = _walk(X, min_pts, max_eps / unit, COMPILED[measure])
        reach, core = walk.reachability, walk.core_distances
    return walk._replace(reachability=reach * unit, core_distances=core * unit)


def _walk(X: np.ndarray, min_pts: int, limit: float, metric: str) -> Walk:
    m, core = len(X), np.zeros(len(X))
    if min_pts > 1:
        for rows in progress_bar(list(blocks(m, m, at_least=16)), description="Cores"):
            # The walk measures by cdist too, so equal distances tie.
            D = X[rows] if metric == "precomputed" else cdist(X[rows], X, metric)
            core[rows] = core_distances.unchecked(D, min_pts)
    core[core > limit] = np.inf
    steps = optics_steps.unchecked(X, core, limit, metric)
    visits = progress_bar(steps, description="Ordering", total=m, unit="point")
    ordering, reach, predecessor = map(np.array, zip(*visits, strict=True))
    by_point = ordering.argsort()
    return Walk(ordering, reach[by_point], predecessor[by_point], core)


def _largest_square_within(eps: float) -> float:
    """eps², nudged up to the last number whose square root is still at most eps."""
    square = eps * eps
    while square < math.inf and math.sqrt(above := math.nextafter(square, math.inf)) <= eps:
        square = above
    return square
