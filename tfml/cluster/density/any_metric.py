"""DBSCAN from the distances alone, a few rows of their table at a time."""

import numpy as np

from tfml.cluster.groups import components
from tfml.similarity.metrics import Measure
from tfml.similarity.pairwise import distance_blocks
from tfml.similarity.sparse import Points


def regions_by_distances(
    X: Points, eps: float, min_pts: int, measure: Measure
) -> tuple[np.ndarray, np.ndarray]:
    """The labels that ``dbscan`` gives, and whether each point is a core point."""
    m = X.shape[0]
    is_core, piece = np.zeros(m, dtype=bool), np.arange(m)
    for rows, D in distance_blocks(X, X, measure):
        near = eps >= D
        is_core[rows] = np.count_nonzero(near, axis=1) >= min_pts
        # Each core point joins those found so far that are near it.
        i, j = np.nonzero(near & is_core[rows, None] & is_core & (piece[rows, None] != piece))
        if len(i):
            piece = components(m, piece[rows][i], piece[j])[piece]

    labels, others = np.full(m, m), np.flatnonzero(~is_core)
    labels[is_core] = np.unique(piece[is_core], return_inverse=True)[1]
    if 0 < len(others) < m:  # A border point takes the lowest label among its core neighbours.
        of_core = labels.copy()
        for rows, D in distance_blocks(X[others], X, measure):
            labels[others[rows]] = np.where(eps >= D, of_core, m).min(axis=1)
    return np.where(labels == m, -1, labels), is_core
