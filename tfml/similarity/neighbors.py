"""The nearest rows to a query, and how much nearer they are than the rest."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from tfml._base.validation import as_matrix, check_integer
from tfml.similarity._fast import Nearest, likely_nearest, smallest
from tfml.similarity.checks import matching_tables, order, unit_for
from tfml.similarity.lecture import relative_contrast
from tfml.similarity.pairwise import COMPILED, distance_blocks

TREE_FEATURES = 10  # With more features than this, a KD-tree ends up looking at most points.


def nearest_neighbors(X: ArrayLike, queries: ArrayLike, k: int = 1, q: float = 2) -> Nearest:
    """The k rows of X with the least ``minkowski`` distance from each query, nearest first.

    Parameters
    ----------
    X : array of shape (m, n)
        The points to search among.
    queries : array of shape (p, n)
        The points whose neighbours are wanted.
    k : int
        How many neighbours each query gets.
    q : float
        The order of the distance, from 1 to ``math.inf``.

    Returns
    -------
    distances, positions : arrays of shape (p, k)
        The positions are row numbers of X. Of equally near rows, any may be returned.

    Examples
    --------
    >>> nearest_neighbors([[0], [10], [4]], queries=[[3]], k=2)
    (array([[1., 3.]]), array([[2, 0]]))
    """
    q, k = order(q), check_integer("k", k)
    points, asked = matching_tables(X, queries, "X", "queries")
    if k > len(points):
        raise ValueError(f"k={k} is more than the {len(points):,} rows of X.")
    if len(asked) > 50 and points.shape[1] <= TREE_FEATURES and q in COMPILED:
        unit = unit_for(points, asked)
        tree = KDTree(points / unit, balanced_tree=False)
        distances, positions = tree.query(asked / unit, range(1, k + 1), p=q, workers=-1)
        return distances * unit, positions
    if len(asked) <= 50 or q != 2 or len(points) <= 100 * k:
        return _by_table(points, asked, k, q)
    distances, positions, in_doubt = likely_nearest(points, asked, k)
    if in_doubt.any():
        distances[in_doubt], positions[in_doubt] = _by_table(points, asked[in_doubt], k, q)
    return distances, positions


def distance_contrast(X: ArrayLike, q: float = 2) -> np.ndarray:
    """(farthest − nearest) / nearest, from each row of X to the rows that differ from it.

    Parameters
    ----------
    X : array of shape (m, n)
        One point in each row.
    q : float
        The order of the distance, from 1 to ``math.inf``.

    Returns
    -------
    contrast : array of shape (m,)
        Near 0, the nearest neighbour is hardly nearer than any other point.

    Examples
    --------
    >>> distance_contrast([[0], [1], [3]])
    array([2. , 1. , 0.5])
    """
    X = as_matrix(X, min_rows=2)
    if (X[0] == X).all():
        raise ValueError("All the rows of X are the same, so there are no distances to compare.")
    return np.concatenate([relative_contrast.unchecked(D) for D in distance_blocks(X, X, order(q))])


def _by_table(points: np.ndarray, asked: np.ndarray, k: int, q: float) -> Nearest:
    found = [smallest(D, k) for D in distance_blocks(asked, points, q)]
    distances, positions = map(np.vstack, zip(*found, strict=True))
    return distances, positions
