"""The walk of OPTICS through a table of examples, with no table of distances."""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from tfml._base.blocks import blocks
from tfml._base.progress import progress_bar
from tfml.cluster.density.lecture import core_distances, optics_steps
from tfml.similarity.checks import unit_for


class Walk(NamedTuple):
    """The order of the visits. The other three are indexed by point, not by visit."""

    ordering: np.ndarray
    reachability: np.ndarray
    predecessor: np.ndarray
    core_distances: np.ndarray


def reachability_walk(X: np.ndarray, min_pts: int, max_eps: float = math.inf) -> Walk:
    unit, m = unit_for(X), len(X)
    X, core = np.ascontiguousarray(X / unit), np.zeros(m)
    limit = _largest_square_within(max_eps / unit)  # Distances stay squared until the end.
    if min_pts > 1:
        for rows in progress_bar(list(blocks(m, m, at_least=16)), description="Cores"):
            # The walk measures by cdist too, so equal distances tie.
            core[rows] = core_distances.unchecked(cdist(X[rows], X, "sqeuclidean"), min_pts)
    core[core > limit] = np.inf
    steps = optics_steps.unchecked(X, core, limit, "sqeuclidean")
    visits = progress_bar(steps, description="Ordering", total=m, unit="point")
    ordering, reach, predecessor = map(np.array, zip(*visits, strict=True))
    by_point = ordering.argsort()
    reach, core = np.sqrt(reach[by_point]) * unit, np.sqrt(core) * unit
    return Walk(ordering, reach, predecessor[by_point], core)


def _largest_square_within(eps: float) -> float:
    """eps², nudged up to the last number whose square root is still at most eps."""
    square = eps * eps
    while square < math.inf and math.sqrt(above := math.nextafter(square, math.inf)) <= eps:
        square = above
    return square
