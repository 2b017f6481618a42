"""The lecture's ``dbscan`` by another algorithm. The job is a thousand rows or more.

It finds a few neighbours of each point once, joins the core points that those link, and then
searches for the links that it missed. The lecture's loop looks at every free point in every round.
"""

import numpy as np

from tfml._base.repeats import distinct_rows
from tfml.cluster.density._fast.neighbors import count_neighbors, some_neighbors
from tfml.cluster.groups import components
from tfml.similarity.checks import unit_for
from tfml.similarity.neighbors import TREE_FEATURES

_LINKS = 10  # Neighbours remembered for each point: enough to join up most of any cluster.


def dense_regions(X: np.ndarray, eps: float, min_pts: int) -> tuple[np.ndarray, np.ndarray]:
    """The labels, and whether each point is a core point."""
    # Repeats would choke a KD-tree, so each distinct point stands for all its copies.
    first, copy_of = distinct_rows(X)
    unit = unit_for(X)
    points, eps = X[first] / unit, eps / unit
    n_near, links = _survey(points, np.bincount(copy_of), eps, min(min_pts, len(points)))

    is_core = n_near >= min_pts
    labels = np.full(len(points) + 1, -1)  # The spare entry answers for the -1 that pads links.
    core, others = np.flatnonzero(is_core), np.flatnonzero(~is_core)
    if len(core):
        labels[core] = np.arange(len(core))
        crowded = links[core, -1] >= 0
        labels[core] = _join_core_points(points[core], labels[links[core]], crowded, eps)
        labels[others] = _border_labels(points, others, links[others], labels, eps, min_pts)
    return labels[copy_of], is_core[copy_of]


def _survey(
    points: np.ndarray, copies: np.ndarray, eps: float, min_pts: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each point's number of neighbours (counted as far as needed), and the first few of them."""
    n_near, links = np.empty(len(points), np.intp), np.empty((len(points), _LINKS), np.intp)
    weights = np.append(copies, 0)
    # Up to a point, it is quicker to list min_pts neighbours than to count them all.
    count_all = min_pts > 64 and points.shape[1] <= TREE_FEATURES
    k = _LINKS if count_all else max(min_pts, _LINKS)
    for rows, found in some_neighbors(points, points, eps, k):
        n_near[rows], links[rows] = np.einsum("ij->i", weights[found]), found[:, :_LINKS]
    if count_all:
        n_near = count_neighbors(points.repeat(copies, axis=0), points, eps)
    return n_near, links


def _join_core_points(
    points: np.ndarray, links: np.ndarray, crowded: np.ndarray, eps: float
) -> np.ndarray:
    """The cluster of each core point. Only the ``crowded`` ones have neighbours beyond ``links``.

    The known links give pieces of clusters. Any two pieces differ in some bit of their numbers,
    so searching across each bit in turn finds a missing link, if there is one, with no list of all
    the pairs. It ends once every bit has been searched in vain.
    """
    source, column = np.nonzero(links >= 0)
    piece = components(len(points), source, links[source, column])
    rows, bit = np.flatnonzero(crowded), 0
    while len(rows):
        sizes = np.bincount(piece[rows])
        if 2**bit >= np.count_nonzero(sizes):
            break
        by_size = np.argsort(-sizes, kind="stable").argsort()
        side = (by_size[piece[rows]] >> bit) & 1 == 1
        few, many = sorted([rows[side], rows[~side]], key=len)
        answers = some_neighbors(points[few], points[many], eps, k=1)
        found = np.concatenate([neighbor[:, 0] for _, neighbor in answers])
        if (hit := found >= 0).any():
            piece = components(piece.max() + 1, piece[many[hit]], piece[few[found[hit]]])[piece]
            bit = 0
        else:
            bit += 1
    return piece


def _border_labels(
    points: np.ndarray,
    others: np.ndarray,
    links: np.ndarray,
    labels: np.ndarray,
    eps: float,
    min_pts: int,
) -> np.ndarray:
    """For each point that is not core, the lowest label among its core neighbours, or -1."""

    def lowest(candidates: np.ndarray) -> np.ndarray:
        # Read without a sign, -1 is the largest number of all.
        return candidates.view(np.uintp).min(axis=1, initial=np.iinfo(np.uintp).max).view(np.intp)

    result = lowest(labels[links])
    core, unsure = np.flatnonzero(labels >= 0), np.flatnonzero(links[:, -1] >= 0)
    core_labels, k = np.append(labels[core], -1), min(min_pts, len(core))
    for rows, found in some_neighbors(points[core], points[others[unsure]], eps, k):
        result[unsure[rows]] = lowest(core_labels[found])
    return result
