"""The distance between every row of one table and every row of another."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from scipy.spatial.distance import cdist

from tfml._base.blocks import blocks
from tfml.similarity._fast import ProductForm
from tfml.similarity.checks import check_table_size, unit_for
from tfml.similarity.lecture import minkowski
from tfml.similarity.metrics import Measure, both_measurable, measurable, measure_or_order
from tfml.similarity.sparse import Points, SparseProduct

# SciPy's compiled loops for the usual orders, which need no array of all the differences.
COMPILED: dict[Measure, str] = {1.0: "cityblock", 2.0: "euclidean", math.inf: "chebyshev"}


def pairwise_distances(
    X: ArrayLike, Y: ArrayLike | None = None, q: float = 2, metric: str = "minkowski"
) -> np.ndarray:
    """D[i, j] = minkowski(X[i], Y[j], q), for every pair of rows.

    Parameters
    ----------
    X : array of shape (m, n)
        One point in each row. For the Euclidean and cosine distances, it may be sparse.
    Y : array of shape (p, n), optional
        The other points. By default they are X's own.
    q : float
        The order of the distance, from 1 to ``math.inf``.
    metric : {"minkowski", "euclidean", "manhattan", "chebyshev", "cosine"}
        A distance by its name, in place of an order.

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
    measure, advice = measure_or_order(metric, q), "Work in pieces, or use nearest_neighbors."
    if Y is None:
        return whole_table(points := measurable(X, measure), points, measure, advice)
    return whole_table(*both_measurable(X, Y, measure, "Y"), measure, advice)


def whole_table(X: Points, Y: Points, measure: Measure, advice: str = "") -> np.ndarray:
    """All of ``distance_blocks`` in a new array. ``advice`` goes with the refusal of a huge one."""
    check_table_size(X.shape[0], Y.shape[0], advice)
    D = np.empty((X.shape[0], Y.shape[0]))
    for _ in distance_blocks(X, Y, measure, out=D):
        pass
    return D


def distance_blocks(
    X: Points, Y: Points, measure: Measure, out: np.ndarray | None = None
) -> Iterator[tuple[slice, np.ndarray]]:
    """The table of distances, a few rows at a time. They are written in ``out``, if it is given.

    X and Y come from ``measurable``. If the distances are precomputed, X holds them.
    """
    q = 2 if measure == "cosine" else measure
    unit = 1 if measure == "precomputed" else unit_for(X, Y)
    X, Y = (each if unit == 1 else each / unit for each in (X, Y))
    (m, n), p = X.shape, Y.shape[0]
    product: ProductForm | SparseProduct | None = None
    if issparse(X) or issparse(Y):
        product = SparseProduct(Y)
    elif q != "precomputed":
        X, Y = np.ascontiguousarray(X), np.ascontiguousarray(Y)
        product = ProductForm(Y) if q == 2 and n > 8 and min(m, p) > 32 else None
    width = p // 4 + 1 if q in COMPILED or q == "precomputed" else p * n
    for rows in blocks(m, width, at_least=64 if product else 1):
        D = np.empty((rows.stop - rows.start, p)) if out is None else out[rows]
        if measure == "precomputed":
            D[:] = X[rows]
        elif measure == "cosine":
            # For rows of length 1, 1 − x·y = ‖x − y‖² / 2, which keeps the digits of small angles.
            squares = product.squared(X[rows]) if product else cdist(X[rows], Y, "sqeuclidean")
            np.divide(squares, 2, out=D)
        elif isinstance(product, ProductForm):
            np.sqrt(product.squared(X[rows], out=D), out=D)
        elif product:
            np.sqrt(product.squared(X[rows]), out=D)
        elif q in COMPILED:
            cdist(X[rows], Y, COMPILED[q], out=D)
        else:
            pairs = X[rows].repeat(p, axis=0), np.tile(Y, (len(D), 1))
            D[:] = minkowski.unchecked(*pairs, q).reshape(D.shape)
        if unit != 1:
            D *= unit
        yield rows, D
