"""DBSCAN grows clusters from core points. OPTICS does so for every radius at once."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from tfml._base.checked import Array, Indices, checked, matrix, number, one_of, whole_number
from tfml.cluster.density.checks import (
    enough_columns,
    not_a_table,
    points_in_range,
    queries_in_range,
    radius_or_infinity,
    square_table,
    walk_arguments,
)


@checked(eps=number(above_low=True), count=whole_number(), then=queries_in_range)
def has_neighbors(queries: Array, X: Array, eps: float, count: int) -> Array:
    """Whether each query has at least ``count`` rows of X at a distance of ``eps`` or less.

    Parameters
    ----------
    queries : array of shape (p, n)
        The points to ask about.
    X : array of shape (m, n)
        The points that may be their neighbours.
    eps : float
        The radius.
    count : int
        How many neighbours are needed.

    Returns
    -------
    enough : array of shape (p,)
        True or False for each query.

    Examples
    --------
    >>> has_neighbors([[1], [9]], X=[[0], [2], [9]], eps=1, count=2)
    array([ True, False])
    """
    if count > len(X):
        return np.zeros(len(queries), dtype=bool)
    # It has that many exactly if its count-th nearest is within eps. A KD-tree finds that one
    # without measuring every pair, and need not look beyond twice the radius.
    distances, _ = KDTree(X).query(queries, [count], distance_upper_bound=max(2 * eps, 1e-150))
    return distances[:, 0] <= eps


@checked(
    not_a_table, X=matrix, eps=number(above_low=True), min_pts=whole_number(), then=points_in_range
)
def dbscan(X: Array, eps: float, min_pts: int) -> Indices:
    """Grow a cluster from each core point: one with ``min_pts`` points within ``eps`` of it.

    Each round of growth looks at all the points that have no cluster yet. For more than a few
    thousand rows, ``DBSCAN`` gives the same labels far sooner.

    Parameters
    ----------
    X : array of shape (m, n)
        One point in each row.
    eps : float
        The radius, in the units of X. A point at exactly this distance is a neighbour.
    min_pts : int
        How many neighbours make a core point. A point is its own neighbour.

    Returns
    -------
    labels : array of shape (m,)
        Clusters count from 0, and noise is -1. A border point joins the first that reaches it.

    Examples
    --------
    The points 1 and 2 are core, 0 and 3 are on the border, and 9 is noise.

    >>> dbscan([[0], [1], [2], [3], [9]], eps=1, min_pts=3)
    array([ 0,  0,  0,  0, -1])
    """
    core = has_neighbors(X, X, eps, min_pts)  # Each point counts itself.
    labels = np.full(len(X), -1)
    for start in np.flatnonzero(core):
        if labels[start] == -1:
            label, newest = labels.max() + 1, np.array([start])
            while len(newest) and -1 in labels:
                free = np.flatnonzero(labels == -1)
                reached = free[has_neighbors(X[free], X[newest], eps, 1)]
                labels[reached] = label
                newest = reached[core[reached]]  # A border point joins, but does not extend it.
    return labels


@checked(D=matrix, min_pts=whole_number(), then=enough_columns, in_blocks="D")
def core_distances(D: Array, min_pts: int) -> Array:
    """The smallest eps that makes each point core: the distance to its ``min_pts``-th nearest.

    Parameters
    ----------
    D : array of shape (m, m)
        The distances between all the points, or some rows of that table.
    min_pts : int
        How many neighbours make a core point. A point is the first of its own.

    Returns
    -------
    core : array of shape (m,)

    Examples
    --------
    >>> core_distances([[0, 1, 5], [1, 0, 4], [5, 4, 0]], min_pts=2)
    array([1., 1., 4.])
    """
    # This is np.sort(D, axis=1)[:, min_pts - 1], with no more sorting than that column needs.
    return np.partition(D, min_pts - 1, axis=1)[:, min_pts - 1].copy()


@checked(D=square_table, min_pts=whole_number())
def reachability(D: Array, min_pts: int) -> Array:
    """R[p, o] = max(core distance of p, D[p, o]): the smallest eps at which p takes in o.

    Parameters
    ----------
    D : array of shape (m, m)
        The distances between all the points.
    min_pts : int
        How many neighbours make a core point. A point is the first of its own.

    Returns
    -------
    R : array of shape (m, m)

    Examples
    --------
    >>> reachability([[0, 1, 5], [1, 0, 4], [5, 4, 0]], min_pts=2)
    array([[1., 1., 5.],
           [1., 1., 4.],
           [5., 4., 4.]])
    """
    core = core_distances(D, min_pts)  # np.sort(D, axis=1)[:, min_pts - 1]
    return np.maximum(core[:, None], D)


@checked(
    walk_arguments,
    max_eps=radius_or_infinity,
    metric=one_of("euclidean", "sqeuclidean", "cityblock", "chebyshev", "precomputed"),
)
def optics_steps(
    X: Array, core: Array, max_eps: float = np.inf, metric: str = "euclidean"
) -> Iterator[tuple[int, float, int]]:
    """OPTICS: always visit next the point that is easiest to reach from those already visited.

    It holds one row of the ``reachability`` table at a time. If every core distance is 0, this is
    Prim's algorithm, and its links are the merges of single linkage.

    Parameters
    ----------
    X : array of shape (m, n)
        One point in each row.
    core : array of shape (m,)
        Each point's core distance.
    max_eps : float
        Nothing is reached at more than this.
    metric : {"euclidean", "sqeuclidean", "cityblock", "chebyshev", "precomputed"}
        What all the distances are, under SciPy's names. With the last, X is the table of them.

    Yields
    ------
    point, reachability, predecessor : int, float, int
        A point that nothing reaches has a reachability of infinity and the predecessor -1.

    Examples
    --------
    >>> list(optics_steps([[0], [5], [1]], core=[1, 4, 1]))
    [(0, inf, -1), (2, 1.0, 0), (1, 4.0, 2)]
    """
    m, beyond = len(X), np.nextafter(max_eps, np.inf)
    points, waiting = np.arange(m), np.full(m, True)
    best, via = np.full(m, beyond), np.full(m, -1)  # Each point's easiest way in so far.
    for visit in range(m):
        if visit % 128 == 0:  # Now and then, stop measuring the points that have been visited.
            points, best, via, waiting = (each[waiting] for each in (points, best, via, waiting))
            others = points if metric == "precomputed" else X[points]
        i = best.argmin()
        if best[i] >= beyond:  # Nothing is in reach, so start afresh at the first point left.
            i = waiting.argmax()
            best[i] = np.inf
        p = int(points[i])
        yield p, float(best[i]), int(via[i])
        waiting[i], best[i] = False, np.inf
        if core[p] <= max_eps:
            row = X[p, others] if metric == "precomputed" else cdist(X[p, None], others, metric)[0]
            reach = np.maximum(core[p], row)
            easier = ((reach < best) & waiting).nonzero()[0]
            best[easier], via[easier] = reach[easier], p
