"""Agglomerative clustering: merge the two closest clusters, until one is left."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from tfml._base.checked import Array, checked, matrix, one_of
from tfml.cluster.hierarchy.checks import (
    in_given_units,
    linkage_name,
    matching_clusters,
    not_a_table,
    numbers,
    sizes,
)


@checked(squared_gap=numbers, a=sizes, b=sizes)
def squared_ward_distance(squared_gap: Array, a: Array, b: Array) -> Array:
    """2ab / (a + b) · ‖μ_A − μ_B‖², which is twice what merging adds to the squared error.

    Parameters
    ----------
    squared_gap : float or array
        The squared distance between the means of two clusters.
    a, b : floats or arrays
        How many points each cluster has.

    Returns
    -------
    squared_distance : float or array

    Examples
    --------
    >>> print(squared_ward_distance(9, a=2, b=2))
    18.0
    """
    return squared_gap / (0.5 / a + 0.5 / b)  # Dividing by this multiplies by 2ab / (a + b).


@checked(matching_clusters, method=linkage_name, result=in_given_units)
def linkage_distance(A: Array, B: Array, method: str) -> float:
    """The distance between two clusters of points.

    Over all the pairs with one point in each, "single" is the least Euclidean distance, "complete"
    the greatest and "average" the mean. "ward" is √(2ab / (a + b)) ‖μ_A − μ_B‖.

    Parameters
    ----------
    A, B : arrays of shapes (a, n) and (b, n)
        One point in each row.
    method : {"single", "complete", "average", "ward"}

    Returns
    -------
    distance : float

    Examples
    --------
    >>> [linkage_distance([[0], [2]], [[5]], each) for each in ("single", "complete", "average")]
    [3.0, 5.0, 4.0]
    """
    if method == "ward":
        squared_gap = np.sum((A.mean(axis=0) - B.mean(axis=0)) ** 2)
        # That is np.sqrt(2 * a * b / (a + b) * squared_gap), for clusters of a and b points.
        return float(np.sqrt(squared_ward_distance(squared_gap, len(A), len(B))))
    D = cdist(A, B)  # (a, b): the distance between every pair of points
    if method == "single":
        return float(D.min())
    if method == "complete":
        return float(D.max())
    return float(D.mean())


@checked(to_A=numbers, to_B=numbers, a=sizes, b=sizes, method=one_of("complete", "average"))
def merged_distance(to_A: Array, to_B: Array, a: Array, b: Array, method: str) -> Array:
    """d(C, A ∪ B), from d(C, A) and d(C, B) alone: their maximum, or their weighted mean.

    Parameters
    ----------
    to_A, to_B : floats or arrays
        The ``linkage_distance`` from a cluster C to each of the two that merge.
    a, b : floats or arrays
        How many points A and B have.
    method : {"complete", "average"}

    Returns
    -------
    distance : float or array

    Examples
    --------
    >>> print(merged_distance(2, 6, a=3, b=1, method="average"))
    3.0
    """
    if method == "complete":
        return np.maximum(to_A, to_B)
    # This form of (a * to_A + b * to_B) / (a + b) is exact when the two are equal.
    return to_A + (to_B - to_A) * (b / (a + b))


@checked(to_A=numbers, to_B=numbers, between=numbers, a=sizes, b=sizes, c=sizes)
def merged_ward_distance(
    to_A: Array, to_B: Array, between: Array, a: Array, b: Array, c: Array
) -> Array:
    """Ward's d(C, A ∪ B) = √(((a + c) d(C, A)² + (b + c) d(C, B)² − c d(A, B)²) / (a + b + c)).

    It needs no means, so it serves where only a table of Euclidean distances is known.

    Parameters
    ----------
    to_A, to_B : floats or arrays
        Ward's distance from a cluster C to each of the two that merge.
    between : float or array
        Ward's distance between those two.
    a, b, c : floats or arrays
        How many points A, B and C have.

    Returns
    -------
    distance : float or array

    Examples
    --------
    The points 0 and 2 merge, and C is the point 4.

    >>> print(merged_ward_distance(4, 2, between=2, a=1, b=1, c=1).round(3))
    3.464
    """
    total = (a + c) * to_A**2 + (b + c) * to_B**2 - c * between**2
    return np.sqrt(np.maximum(total, 0) / (a + b + c))


@checked(not_a_table, X=matrix, method=linkage_name)
def merge_steps(X: Array, method: str = "ward") -> Iterator[tuple[list[int], list[int], float]]:
    """Start with each point alone. Merge the two closest clusters, and repeat until one is left.

    Every step measures every pair of clusters, so this is for a few dozen points. ``linkage``
    finds the same merges among many thousands.

    Parameters
    ----------
    X : array of shape (m, n)
        One point in each row.
    method : {"single", "complete", "average", "ward"}
        The ``linkage_distance`` that says which clusters are closest.

    Yields
    ------
    A, B, distance : list, list, float
        The row numbers in each of the two clusters that merge, and how far apart they are.

    Examples
    --------
    >>> list(merge_steps([[0], [1], [5]], "single"))
    [([0], [1], 1.0), ([0, 1], [2], 4.0)]
    """
    clusters = [[i] for i in range(len(X))]
    while len(clusters) > 1:
        pairs = combinations(clusters, 2)
        distance, A, B = min((linkage_distance(X[A], X[B], method), A, B) for A, B in pairs)
        yield A, B, distance
        others = [C for C in clusters if C not in (A, B)]
        clusters = sorted([*others, A + B])
