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
    X, max_eps, core = np.ascontiguousarray(X / unit), max_eps / unit, np.zeros(m)
    if min_pts > 1:
        for rows in progress_bar(list(blocks(m, m, at_least=16)), description="Cores"):
            # The walk measures by cdist too, so equal distances tie. Squares keep their order.
            squares = cdist(X[rows], X, "sqeuclidean")
            core[rows] = np.sqrt(core_distances.unchecked(squares, min_pts))
    core[core > max_eps] = np.inf
    max_eps = max_eps if max_eps < 1e100 else math.inf  # The walk squares it. No point is that far.

    steps = optics_steps.unchecked(X, core, max_eps)
    visits = progress_bar(steps, description="Ordering", total=m, unit="point")
    ordering, reach, predecessor = map(np.array, zip(*visits, strict=True))
    by_point = ordering.argsort()
    return Walk(ordering, reach[by_point] * unit, predecessor[by_point], core * unit)
