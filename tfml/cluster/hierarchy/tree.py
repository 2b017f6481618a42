"""The tree of merges, as SciPy's linkage matrix, and its cuts."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse

from tfml._base.repeats import distinct_rows
from tfml._base.validation import check_integer, check_number
from tfml.cluster.density.ordering import reachability_walk
from tfml.cluster.groups import components
from tfml.cluster.hierarchy._fast.clusters import TableClusters, WardClusters
from tfml.cluster.hierarchy._fast.mutual_neighbors import merge_mutual_neighbors
from tfml.cluster.hierarchy.checks import as_linkage, linkage_name
from tfml.similarity.checks import unit_for
from tfml.similarity.metrics import Measure, measurable, measure_of
from tfml.similarity.pairwise import whole_table
from tfml.similarity.sparse import Points


def linkage(X: ArrayLike, method: str = "ward", metric: str = "euclidean") -> np.ndarray:
    """Merge the two closest clusters until one is left, and return the tree of merges.

    Parameters
    ----------
    X : array of shape (m, n)
        One point in each row. "complete" and "average" take up to 20,000 distinct rows.
    method : {"ward", "single", "complete", "average"}
        The ``linkage_distance`` that says which clusters are closest.
    metric : {"euclidean", "manhattan", "chebyshev", "cosine", "precomputed"}
        The distance between two points; Ward's linkage needs the Euclidean one. With the last, X is
        a table of distances, square or condensed.

    Returns
    -------
    Z : array of shape (m - 1, 4)
        Row t is (cluster, cluster, their distance, the new size), and makes cluster m + t. The
        clusters below m are single points. This is SciPy's format.

    Examples
    --------
    >>> linkage([[0], [1], [5]], "single")
    array([[0., 1., 1., 2.],
           [2., 3., 4., 3.]])
    """
    linkage_name(method, "method")
    measure = measure_of(metric)
    return tree_of_merges(measurable(X, measure), method, measure)


def tree_of_merges(X: Points, method: str, measure: Measure) -> np.ndarray:
    """``linkage``, for an X from ``measurable``."""
    if method == "ward" and measure not in (2, "precomputed"):
        raise ValueError(
            "Ward's linkage is defined for the Euclidean metric only. With any other, use "
            "'average', 'complete' or 'single' linkage."
        )
    m, has_means = X.shape[0], measure != "precomputed" and not issparse(X)
    first, copy_of = distinct_rows(X) if has_means else (np.arange(m), np.arange(m))
    unit, sizes = unit_for(X), np.bincount(copy_of).astype(float)
    points = (X[first] if has_means else X) / unit
    if method == "single":
        # Single linkage joins along the shortest links that connect all the points.
        walk = reachability_walk(points, 1, measure=measure)
        b = walk.ordering[1:]
        a, heights = walk.predecessor[b], walk.reachability[b]
    elif method == "ward" and has_means:
        a, b, heights = merge_mutual_neighbors(WardClusters(points, sizes))
    else:
        advice = "Cluster a sample, or use 'ward' or 'single' linkage, which need no table."
        advice = advice if has_means else "Cluster a sample."
        D = points if measure == "precomputed" else whole_table(points, points, measure, advice)
        a, b, heights = merge_mutual_neighbors(TableClusters(D, sizes, method))
    repeats = np.flatnonzero(first[copy_of] != np.arange(m))
    return _linkage_matrix(
        np.concatenate([first[copy_of[repeats]], first[a]]),
        np.concatenate([repeats, first[b]]),
        np.concatenate([np.zeros(len(repeats)), heights * unit]),
    )


def cut_tree(
    Z: ArrayLike, n_clusters: int | None = None, *, height: float | None = None
) -> np.ndarray:
    """The clusters that are left when the merging stops early.

    Parameters
    ----------
    Z : array of shape (m - 1, 4)
        The result of ``linkage``.
    n_clusters : int, optional
        Stop merging when this many clusters are left.
    height : float, optional
        Or else, stop before the first merge at this distance or more.

    Returns
    -------
    labels : array of shape (m,)
        The clusters are numbered by their first point.

    Examples
    --------
    >>> cut_tree([[0, 1, 1, 2], [2, 3, 4, 3]], n_clusters=2)
    array([0, 0, 1])
    """
    Z = as_linkage(Z)
    m = len(Z) + 1
    if (n_clusters is None) == (height is None):
        raise ValueError("Give one of n_clusters and height.")
    if height is not None:
        n_merges = int((Z[:, 2] < check_number("height", height)).sum())
    elif (n_merges := m - check_integer("n_clusters", n_clusters)) < 0:
        raise ValueError(f"n_clusters={n_clusters} is more than the {m:,} points in the tree.")
    children = Z[:n_merges, :2].astype(np.intp).ravel()
    return components(m + n_merges, children, m + np.arange(2 * n_merges) // 2)[:m]


def _linkage_matrix(a: np.ndarray, b: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Sort the merges by height, and name each side by the cluster that its point is then in."""
    m, order = len(a) + 1, np.argsort(heights, kind="stable")
    parent, sizes = list(range(2 * m - 1)), [1] * m
    sides: list[int] = []

    def cluster_of(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]  # Halve the path for the next visitor.
            node = parent[node]
        return node

    for new, (i, j) in enumerate(zip(a[order].tolist(), b[order].tolist(), strict=True), m):
        left, right = cluster_of(i), cluster_of(j)
        parent[left] = parent[right] = new
        sizes.append(sizes[left] + sizes[right])
        sides += left, right
    pairs = np.sort(np.reshape(sides, (-1, 2)))
    return np.column_stack([pairs, heights[order], np.array(sizes[m:])])
