"""Four distances, three scalings, and the curse of dimensionality."""

from typing import Any

import numpy as np

from tfml._base.checked import Array, checked, one_of, whole_number
from tfml.similarity.checks import (
    columns_without_overflow,
    matching_statistics,
    matching_training_data,
    number_for_two_points,
    order,
    paired_directions,
    paired_points,
    some_distances,
    unit_interval,
    unrounded_matrix,
    without_overflow,
)


@checked(paired_points, in_blocks="x y", result=number_for_two_points)
@without_overflow
def euclidean(x: Array, y: Array) -> Any:
    """√(Σᵢ (xᵢ − yᵢ)²): the length of the straight line from x to y.

    Parameters
    ----------
    x, y : arrays of shape (n,) or (m, n)
        Two points, a table and a point, or two tables of one shape.

    Returns
    -------
    distance : float or array of shape (m,)
        A number for two points, and otherwise one for each row.

    Examples
    --------
    >>> euclidean([0, 0], [3, 4])
    5.0
    """
    gaps = x - y
    return np.sqrt(np.vecdot(gaps, gaps))


@checked(paired_points, in_blocks="x y", result=number_for_two_points)
@without_overflow
def manhattan(x: Array, y: Array) -> Any:
    """Σᵢ |xᵢ − yᵢ|: the length of a walk from x to y along the axes.

    Parameters
    ----------
    x, y : arrays of shape (n,) or (m, n)
        Two points, a table and a point, or two tables of one shape.

    Returns
    -------
    distance : float or array of shape (m,)
        A number for two points, and otherwise one for each row.

    Examples
    --------
    >>> manhattan([0, 0], [3, 4])
    7.0
    """
    return np.sum(np.abs(x - y), axis=-1)


@checked(paired_points, q=order, in_blocks="x y", result=number_for_two_points)
@without_overflow
def minkowski(x: Array, y: Array, q: float) -> Any:
    """(Σᵢ |xᵢ − yᵢ|^q)^(1/q), which is Manhattan's distance at q = 1 and Euclid's at q = 2.

    Parameters
    ----------
    x, y : arrays of shape (n,) or (m, n)
        Two points, a table and a point, or two tables of one shape.
    q : float
        The order, 1 or more. ``math.inf`` gives the largest |xᵢ − yᵢ|.

    Returns
    -------
    distance : float or array of shape (m,)
        A number for two points, and otherwise one for each row.

    Examples
    --------
    >>> minkowski([[3, 4], [0, 2]], [0, 0], q=2)
    array([5., 2.])
    """
    gaps = np.abs(x - y)
    if q == np.inf:  # As q grows, the largest gap takes over.
        return np.max(gaps, axis=-1)
    return np.sum(gaps**q, axis=-1) ** (1 / q)


@checked(paired_directions, in_blocks="x y", result=number_for_two_points)
def cosine_distance(x: Array, y: Array) -> Any:
    """1 − x·y / (‖x‖ ‖y‖): one minus the cosine of the angle between x and y.

    Parameters
    ----------
    x, y : arrays of shape (n,) or (m, n)
        Two points, a table and a point, or two tables of one shape. None may be all zeros.

    Returns
    -------
    distance : float or array of shape (m,)
        It is 0 for the same direction, 1 at a right angle, and 2 for opposite directions.

    Examples
    --------
    >>> cosine_distance([[2, 0], [0, 5], [-1, 0]], [1, 0])
    array([0., 1., 2.])
    """
    cosine = np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))
    return 1 - np.clip(cosine, -1, 1)  # Rounding can take a cosine just past 1.


@checked(X=unrounded_matrix)
@columns_without_overflow
def mean_and_deviation(X: Array) -> tuple[Array, Array]:
    """μ = Σᵢ xᵢ / m and σ = √(Σᵢ (xᵢ − μ)² / m), for each column.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.

    Returns
    -------
    mu, sigma : arrays of shape (n,)
        A constant column has a σ of exactly 0.

    Examples
    --------
    >>> mean_and_deviation([[1, 7], [5, 7]])
    (array([3., 7.]), array([2., 0.]))
    """
    # Measuring from the first row changes nothing, but makes a constant column exactly 0.
    gaps = X - X[0].astype(float)
    offset = np.einsum("ij->j", gaps) / len(X)  # einsum adds up each column, faster than sum.
    gaps -= offset
    sigma = np.sqrt(np.einsum("ij,ij->j", gaps, gaps) / len(X))
    return X[0] + offset, sigma


@checked(matching_statistics, in_blocks="X")
def rescale(X: Array, shift: Array, spread: Array) -> Array:
    """(X − shift) / spread, column by column. Every scaling has this form.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    shift, spread : arrays of shape (n,)
        One number for each column. No spread may be 0.

    Returns
    -------
    scaled : array of shape (m, n)

    Examples
    --------
    >>> rescale([[5, 30]], shift=[1, 0], spread=[2, 10])
    array([[2., 3.]])
    """
    return (X - shift) / spread


@checked(matching_training_data, method=one_of("min-max", "z-score", "max"))
def scale(
    X_train: Array, X: Array, method: str = "z-score", *, with_statistics: bool = False
) -> Any:
    """(X − X_min) / (X_max − X_min), or (X − μ) / σ, or X / max |X|, column by column.

    Parameters
    ----------
    X_train : array of shape (m, n)
        The data that every statistic is taken from.
    X : array of shape (p, n)
        The data to scale.
    method : {"min-max", "z-score", "max"}
        Which of the three formulas to use.
    with_statistics : bool
        Also return each column's shift and spread, to give to ``rescale`` later.

    Returns
    -------
    scaled : array of shape (p, n)
        With ``with_statistics``, the result is ``(scaled, shift, spread)``.

    Examples
    --------
    >>> scale([[10], [30]], [[15], [50]], "min-max")
    array([[0.25],
           [2.  ]])
    """
    if method == "min-max":
        shift = X_train.min(axis=0)
        spread = X_train.max(axis=0) - shift
    elif method == "z-score":
        shift, spread = mean_and_deviation(X_train)  # Each column's .mean() and .std().
    else:
        shift = np.zeros(X_train.shape[1])
        spread = np.abs(X_train).max(axis=0)
    spread[spread == 0] = 1  # A constant column keeps its own units.
    scaled = rescale(X, shift, spread)  # (X - shift) / spread
    return (scaled, shift, spread) if with_statistics else scaled


@checked(edge=unit_interval, D=whole_number())
def volume_fraction(edge: Array, D: int) -> Any:
    """edge^D: the share of the unit cube in D dimensions that a smaller cube fills.

    Parameters
    ----------
    edge : float or array
        The smaller cube's edge, from 0 to 1.
    D : int
        The number of dimensions.

    Returns
    -------
    fraction : float or array

    Examples
    --------
    >>> print(volume_fraction(0.5, D=3))
    0.125
    """
    return edge**D


@checked(fraction=unit_interval, D=whole_number())
def edge_length(fraction: Array, D: int) -> Any:
    """fraction^(1/D): the edge of the cube that holds this share of the unit cube.

    Parameters
    ----------
    fraction : float or array
        The share of the volume, from 0 to 1.
    D : int
        The number of dimensions.

    Returns
    -------
    edge : float or array

    Examples
    --------
    >>> print(edge_length(0.25, D=2))
    0.5
    """
    return fraction ** (1 / D)


@checked(distances=some_distances)
def relative_contrast(distances: Array) -> Array:
    """(farthest − nearest) / nearest, for each row of a table of distances.

    Parameters
    ----------
    distances : array of shape (m, p)
        Each row holds one point's distances. A 0 is the point itself or a copy, and is left out.

    Returns
    -------
    contrast : array of shape (m,)
        Near 0, the nearest neighbour is hardly nearer than any other point.

    Examples
    --------
    >>> relative_contrast([[0, 2, 3]])
    array([0.5])
    """
    nearest = distances.min(axis=1, where=distances > 0, initial=np.inf)
    farthest = distances.max(axis=1)
    return (farthest - nearest) / nearest
