"""Distances between all the rows of two tables, and the nearest rows to a query."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from tfml._base.blocks import blocks
from tfml._base.labels import aligned
from tfml._base.threads import map_blocks
from tfml._base.validation import as_matrix, check_integer
from tfml.similarity.distances import check_order, norms

MAX_TABLE_ROWS = 20_000  # A square table of this many rows takes 3.2 GB.
TREE_FEATURES = 10  # With more features than this, a KD-tree ends up looking at most points.
_COMPILED = {1.0: "cityblock", 2.0: "euclidean", math.inf: "chebyshev"}


def pairwise_distances(X: ArrayLike, Y: ArrayLike | None = None, q: float = 2) -> np.ndarray:
    """D[i, j] = minkowski(X[i], Y[j], q). X is (m, k), Y is (p, k) or X itself, and D is (m, p)."""
    q = check_order(q)
    left = as_matrix(X)
    right = left if Y is None else _matching(Y, X, left, "Y")
    check_table_size(len(left), len(right), "Work in pieces, or use nearest_neighbors.")
    D = np.empty((len(left), len(right)))
    map_distances(lambda _: None, left, right, q, out=D)
    return D


def nearest_neighbors(
    X: ArrayLike, queries: ArrayLike, k: int = 1, q: float = 2
) -> tuple[np.ndarray, np.ndarray]:
    """The distances and the positions of the k rows of X nearest to each query, nearest first.

    X is (m, n) and ``queries`` is (p, n). Both results are (p, k).
    """
    q, k, points = check_order(q), check_integer("k", k), as_matrix(X)
    asked = _matching(queries, X, points, "queries")
    if k > len(points):
        raise ValueError(f"k={k} is more than the {len(points):,} rows of X.")
    if points.shape[1] <= TREE_FEATURES and q in _COMPILED and len(asked) > 50:
        unit = unit_for(points, asked)
        tree, workers = KDTree(points / unit, balanced_tree=False), workers_for(len(asked))
        distances, positions = tree.query(asked / unit, range(1, k + 1), p=q, workers=workers)
        return distances * unit, positions
    found = map_distances(lambda D: _smallest(D, k), asked, points, q)
    distances, positions = map(np.vstack, zip(*found, strict=True))
    return distances, positions


def _smallest(D: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The k smallest entries of each row in ascending order, and their columns."""
    if k > 10:
        columns = D.argpartition(k - 1, axis=1)[:, :k]
        values = np.take_along_axis(D, columns, axis=1)
        return np.sort(values), np.take_along_axis(columns, np.lexsort((columns, values)), axis=1)
    # A few passes of argmin are faster than one partition.
    rows, values, columns = np.arange(len(D)), np.empty((k, len(D))), np.empty((k, len(D)), np.intp)
    for j in range(k):
        columns[j] = D.argmin(axis=1)
        values[j], D[rows, columns[j]] = D[rows, columns[j]], np.inf
    return values.T, columns.T


def check_table_size(n_rows: int, n_columns: int, advice: str) -> None:
    if n_rows * n_columns > MAX_TABLE_ROWS**2:
        raise ValueError(
            f"This needs a table of {n_rows:,} × {n_columns:,} distances "
            f"({n_rows * n_columns * 8 / 1e9:,.1f} GB), and the limit is {MAX_TABLE_ROWS:,} × "
            f"{MAX_TABLE_ROWS:,}. {advice}"
        )


def workers_for(n_queries: int) -> int:
    """A KD-tree's threads: all the cores, once there is enough work to be worth starting them."""
    return -1 if n_queries > 2000 else 1


def unit_for(*tables: np.ndarray) -> float:
    """1, unless squares of these numbers would overflow or vanish; then a power of two near them.

    Dividing by a power of two changes no digit.
    """
    largest = max(max(table.max(), -table.min()) for table in tables)
    return 1.0 if 1e-50 < largest < 1e50 else math.ldexp(0.5, math.frexp(largest)[1])


def map_distances(
    summarise: Callable[[np.ndarray], Any],
    X: np.ndarray,
    Y: np.ndarray,
    q: float,
    out: np.ndarray | None = None,
) -> list[Any]:
    """``summarise`` the table of distances a few rows at a time. ``out`` collects the table."""
    unit, n = unit_for(X, Y), X.shape[1]
    X, Y = np.ascontiguousarray(X / unit), np.ascontiguousarray(Y / unit)
    by_product = _ProductForm(Y) if q == 2 and n > 8 and min(len(X), len(Y)) > 32 else None

    def work(rows: slice) -> Any:
        D = np.empty((rows.stop - rows.start, len(Y))) if out is None else out[rows]
        if by_product:
            by_product.fill(D, X[rows])
        elif q in _COMPILED:
            cdist(X[rows], Y, _COMPILED[q], out=D)
        else:
            D[:] = norms((X[rows, None] - Y).reshape(-1, n), q).reshape(D.shape)
        if unit != 1:
            D *= unit
        return summarise(D)

    width = len(Y) // 4 + 1 if q in _COMPILED else Y.size
    return list(map_blocks(work, list(blocks(len(X), width, at_least=64 if by_product else 1))))


class _ProductForm:
    """‖x − y‖² = ‖x‖² − 2 x·y + ‖y‖² is one matrix product: with many features, far the fastest.

    Its terms cancel when x is close to y, so those pairs are measured again the plain way.
    """

    def __init__(self, Y: np.ndarray) -> None:
        self.Y, self.origin = Y, np.median(Y[:: len(Y) // 64 + 1], axis=0)
        y = Y - self.origin
        self.right = np.column_stack([-2 * y, np.ones(len(y)), np.einsum("ij,ij->i", y, y)]).T

    def fill(self, D: np.ndarray, X: np.ndarray) -> None:
        x = X - self.origin
        squares = np.einsum("ij,ij->i", x, x)
        np.matmul(np.column_stack([x, squares, np.ones(len(x))]), self.right, out=D)
        i, j = np.divmod(np.flatnonzero(1e-4 * squares[:, None] >= D), D.shape[1])
        for part in blocks(len(i), X.shape[1]):
            differences = X[i[part]] - self.Y[j[part]]
            D[i[part], j[part]] = np.einsum("ij,ij->i", differences, differences)
        np.sqrt(D, out=D)


def _matching(Y: Any, X: Any, left: np.ndarray, name: str) -> np.ndarray:
    right = as_matrix(aligned(Y, X, name, "X"), name)
    if right.shape[1] != left.shape[1]:
        raise ValueError(f"X has {left.shape[1]} features and {name} has {right.shape[1]}.")
    return right
