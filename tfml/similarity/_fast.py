"""Less work for the distances and the scalings."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tfml._base.blocks import blocks
from tfml._base.moments import middle
from tfml._base.repeats import distinct_rows
from tfml.similarity.checks import unit_for
from tfml.similarity.lecture import euclidean

Nearest = tuple[np.ndarray, np.ndarray]


class ProductForm:
    """Distances to the rows of Y. The job is a table of thousands of rows with many features.

    ‖x − y‖² = ‖x‖² − 2 x·y + ‖y‖² restates ``euclidean`` as one matrix product. Nothing is
    rescaled, so whole numbers get exact distances, and tie where they should.
    """

    def __init__(self, Y: np.ndarray, precision: type = np.float64) -> None:
        self.Y, self.origin = Y, middle(Y)
        y = Y - self.origin
        columns = [-2 * y, np.ones((len(y), 1)), np.vecdot(y, y)[:, None]]
        self.right: np.ndarray = np.hstack(columns, dtype=precision).T.copy()
        # The product errs by at most γ(‖x‖ + ‖y‖)², which is below 8γ‖x‖² + 2γ‖x − y‖².
        self.gamma = (Y.shape[1] + 8) * float(np.finfo(precision).eps) / 2

    def left(self, X: np.ndarray) -> np.ndarray:
        """Rows of x, ‖x‖², 1, whose product with ``right`` gives the rough squared distances."""
        x = X - self.origin
        columns = [x, np.vecdot(x, x)[:, None], np.ones((len(x), 1))]
        return np.hstack(columns, dtype=self.right.dtype)

    def squared(self, X: np.ndarray, out: Any = None) -> np.ndarray:
        """The terms cancel when x is close to y, so those pairs go to the lecture's formula."""
        left = self.left(X)
        D = np.matmul(left, self.right, out=out)
        i, j = np.divmod(np.flatnonzero(1e-4 * left[:, -2:-1] > D), D.shape[1])
        for part in blocks(len(i), X.shape[1]):
            D[i[part], j[part]] = euclidean.unchecked(X[i[part]], self.Y[j[part]]) ** 2
        return D


def likely_nearest(points: np.ndarray, asked: np.ndarray, k: int) -> tuple[np.ndarray, ...]:
    """Each query's k distances and positions, and whether rounding could have hidden a nearer row.

    A product in single precision picks the k rows that ``euclidean`` is asked about. The job is
    thousands of queries with many features.
    """
    n, unit = points.shape[1], unit_for(points, asked, within=1e10)
    product, found = ProductForm(points / unit, np.float32), []
    for rows in blocks(len(asked), max(len(points) // 8, k * n), at_least=64):
        left, gamma = product.left(asked[rows] / unit), product.gamma
        rough, columns = smallest(left @ product.right, k + 1)
        pairs = asked[rows].repeat(k, axis=0), points[columns[:, :k].ravel()]
        exact, columns = _ascending(euclidean.unchecked(*pairs).reshape(-1, k), columns[:, :k])
        next_best = (rough[:, k] - 8 * gamma * left[:, -2] - 1e-30) / (1 + 2 * gamma)
        found.append((exact, columns, next_best < (exact[:, -1] / unit) ** 2))
    return tuple(map(np.concatenate, zip(*found, strict=True)))


def once_for_repeats(
    search: Callable[[np.ndarray, np.ndarray, int], Nearest],
    points: np.ndarray,
    asked: np.ndarray,
    k: int,
) -> Nearest:
    """Search among the distinct points, and hand out their copies until each query has its k.

    The job is a table of codes or counts. No search can tell its many equal rows apart, so each
    query would visit them all.
    """
    first, copy_of = distinct_rows(points)
    if len(first) == len(points):
        return search(points, asked, k)
    distances, found = search(points[first], asked, min(k, len(first)))
    copies, in_groups = np.bincount(copy_of), copy_of.argsort(kind="stable")
    taken = np.diff(np.minimum(copies[found].cumsum(axis=1), k), prepend=0).ravel()
    # Each run of answers counts up from the place where its group starts.
    shift = (copies.cumsum() - copies)[found].ravel() - (taken.cumsum() - taken)
    positions = in_groups[shift.repeat(taken) + np.arange(len(asked) * k)]
    return distances.repeat(taken).reshape(-1, k), positions.reshape(-1, k)


def smallest(D: np.ndarray, k: int) -> Nearest:
    """The k smallest entries of each row in ascending order, and their columns. It spoils D.

    The job is a few neighbours among thousands of rows, where k passes beat one partition.
    """
    if k > 10:
        columns = D.argpartition(k - 1, axis=1)[:, :k]
        return _ascending(np.take_along_axis(D, columns, axis=1), columns)
    rows, values, columns = np.arange(len(D)), np.empty((k, len(D))), np.empty((k, len(D)), np.intp)
    for j in range(k):
        columns[j] = D.argmin(axis=1)
        values[j], D[rows, columns[j]] = D[rows, columns[j]], np.inf
    return values.T, columns.T


def _ascending(values: np.ndarray, columns: np.ndarray) -> Nearest:
    return np.sort(values), np.take_along_axis(columns, np.lexsort((columns, values)), axis=1)


def extreme_rows(X: np.ndarray) -> np.ndarray:
    """A few rows with the same least and greatest value in each column as X, in double precision.

    The job is min-max or max scaling of millions of short rows. NumPy reduces those slowly, so 64
    rows are laid end to end first.
    """
    m, n = X.shape
    fold = 64 if m >= 64 and X.flags.c_contiguous else 1
    whole = m - m % fold
    long_rows = X[:whole].reshape(-1, fold * n)
    ends = np.vstack([long_rows.min(axis=0), long_rows.max(axis=0)]).reshape(-1, n)
    return np.vstack([ends, X[whole:]], dtype=np.float64)
