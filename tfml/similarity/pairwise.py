"""The distance between every row of one table and every row of another."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from tfml._base.blocks import blocks
from tfml.similarity._fast import ProductForm
from tfml.similarity.checks import check_table_size, matching_tables, order, unit_for
from tfml.similarity.lecture import minkowski

# SciPy's compiled loops for the usual orders, which need no array of all the differences.
COMPILED = {1.0: "cityblock", 2.0: "euclidean", math.inf: "chebyshev"}


def pairwise_distances(X: ArrayLike, Y: ArrayLike | None = None, q: float = 2) -> np.ndarray:
    """D[i, j] = minkowski(X[i], Y[j], q), for every pair of rows.

    Parameters
    ----------
    X : array of shape (m, n)
        One point in each row.
    Y : array of shape (p, n), optional
        The other points. By default they are X's own.
    q : float
        The order of the distance, from 1 to ``math.inf``.

    Returns
    -------
    D : array of shape (m, p)
        A table of more than 20,000 × 20,000 entries is refused.

    Examples
    --------
    >>> pairwise_distances([[0, 0], [3, 4]])
    array([[0., 5.],
           [5., 0.]])
    """
    q, (left, right) = order(q), matching_tables(X, X if Y is None else Y, "X", "Y")
    check_table_size(len(left), len(right), "Work in pieces, or use nearest_neighbors.")
    D = np.empty((len(left), len(right)))
    for _ in distance_blocks(left, right, q, out=D):
        pass
    return D


def distance_blocks(
    X: np.ndarray, Y: np.ndarray, q: float, out: np.ndarray | None = None
) -> Iterator[np.ndarray]:
    """The table of distances, a few rows at a time. They are written in ``out``, if it is given."""
    unit, n = unit_for(X, Y), X.shape[1]
    X, Y = (np.ascontiguousarray(each if unit == 1 else each / unit) for each in (X, Y))
    product = ProductForm(Y) if q == 2 and n > 8 and min(len(X), len(Y)) > 32 else None
    for rows in blocks(
        len(X), len(Y) // 4 + 1 if q in COMPILED else Y.size, at_least=64 if product else 1
    ):
        D = np.empty((rows.stop - rows.start, len(Y))) if out is None else out[rows]
        if product:
            np.sqrt(product.squared(X[rows], out=D), out=D)
        elif q in COMPILED:
            cdist(X[rows], Y, COMPILED[q], out=D)
        else:
            pairs = X[rows].repeat(len(Y), axis=0), np.tile(Y, (len(D), 1))
            D[:] = minkowski.unchecked(*pairs, q).reshape(D.shape)
        if unit != 1:
            D *= unit
        yield D
