"""The nearest rows to a query, and how much nearer they are than the rest."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from scipy.spatial import KDTree

from tfml._base.frames import as_pandas
from tfml._base.labels import aligned
from tfml._base.validation import as_matrix, check_integer
from tfml.similarity._fast import Nearest, likely_nearest, once_for_repeats, smallest
from tfml.similarity.checks import unit_for
from tfml.similarity.lecture import relative_contrast
from tfml.similarity.metrics import Measure, both_measurable, measurable, measure_or_order
from tfml.similarity.pairwise import COMPILED, distance_blocks
from tfml.similarity.sparse import Points
from tfml.similarity.tables import (
    columns_as_rows,
    distance_table,
    not_negative,
    refuse_distance_table,
)

TREE_FEATURES = 10  # With more features than this, a KD-tree ends up looking at most points.


def nearest_neighbors(
    X: ArrayLike, queries: ArrayLike, k: int = 1, q: float = 2, metric: str = "minkowski"
) -> Nearest:
    """The k rows of X with the least ``minkowski`` distance from each query, nearest first.

    Parameters
    ----------
    X : array of shape (m, n)
        The points to search among. For the Euclidean and cosine distances, they may be sparse.
    queries : array of shape (p, n)
        The points whose neighbours are wanted.
    k : int
        How many neighbours each query gets.
    q : float
        The order of the distance, from 1 to ``math.inf``.
    metric : {"minkowski", "euclidean", "manhattan", "chebyshev", "cosine", "precomputed"}
        A distance by its name. With the last, X is a table of distances, and each query holds its
        distances to the m points.

    Returns
    -------
    distances, positions : arrays of shape (p, k)
        The positions are row numbers of X. Of equally near rows, any may be returned.

    Examples
    --------
    >>> nearest_neighbors([[0], [10], [4]], queries=[[3]], k=2)
    (array([[1., 3.]]), array([[2, 0]]))
    """
    measure, k = measure_or_order(metric, q, "precomputed"), check_integer("k", k)
    if measure == "precomputed":
        points, asked = _table_and_queries(X, queries)
    else:
        refuse_distance_table(X)
        points, asked = both_measurable(X, queries, measure, "queries")
    if k > points.shape[0]:
        raise ValueError(f"k={k} is more than the {points.shape[0]:,} rows of X.")
    if measure == "precomputed" or issparse(points) or issparse(asked) or len(asked) <= 50:
        return _by_table(points, asked, k, measure)
    search = partial(_for_many, q=2 if measure == "cosine" else measure)
    distances, positions = once_for_repeats(search, points, asked, k)
    # Among rows of length 1, the cosine distance is half the squared Euclidean one.
    return distances**2 / 2 if measure == "cosine" else distances, positions


def distance_contrast(X: ArrayLike, q: float = 2, metric: str = "minkowski") -> np.ndarray:
    """(farthest − nearest) / nearest, from each row of X to the rows that differ from it.

    Parameters
    ----------
    X : array of shape (m, n)
        One point in each row.
    q : float
        The order of the distance, from 1 to ``math.inf``.
    metric : {"minkowski", "euclidean", "manhattan", "chebyshev", "cosine", "precomputed"}
        A distance by its name. With the last, X is a table of distances.

    Returns
    -------
    contrast : array of shape (m,)
        Near 0, the nearest neighbour is hardly nearer than any other point.

    Examples
    --------
    >>> distance_contrast([[0], [1], [3]])
    array([2. , 1. , 0.5])
    """
    measure = measure_or_order(metric, q, "precomputed")
    points, contrasts = measurable(X, measure), []
    if points.shape[0] < 2:
        raise ValueError("X has 1 sample(s) while a minimum of 2 is required.")
    for _, D in distance_blocks(points, points, measure):
        if not D[0].any():
            raise ValueError(
                "All the rows of X are the same, so there are no distances to compare."
            )
        contrasts.append(relative_contrast.unchecked(D))
    return np.concatenate(contrasts)


def _table_and_queries(X: ArrayLike, queries: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    table = distance_table(X, symmetric=False)
    if queries is X:
        return table, table
    queries = aligned(queries, columns_as_rows(as_pandas(X)), "queries", "X")
    asked = not_negative(as_matrix(queries, "queries"))
    if asked.shape[1] != len(table):
        raise ValueError(
            f"Each query must hold its distances to the {len(table):,} points of X; got "
            f"{asked.shape[1]:,}."
        )
    return table, asked


def _for_many(points: np.ndarray, asked: np.ndarray, k: int, q: Measure) -> Nearest:
    if points.shape[1] <= TREE_FEATURES and q in COMPILED:
        unit = unit_for(points, asked)
        tree = KDTree(points / unit, balanced_tree=False)
        distances, positions = tree.query(asked / unit, range(1, k + 1), p=q, workers=-1)
        return distances * unit, positions
    if q != 2 or len(points) <= 100 * k:
        return _by_table(points, asked, k, q)
    distances, positions, in_doubt = likely_nearest(points, asked, k)
    if in_doubt.any():
        distances[in_doubt], positions[in_doubt] = _by_table(points, asked[in_doubt], k, q)
    return distances, positions


def _by_table(points: Points, asked: Points, k: int, measure: Measure) -> Nearest:
    found = [smallest(D, k) for _, D in distance_blocks(asked, points, measure)]
    distances, positions = map(np.vstack, zip(*found, strict=True))
    return distances, positions
