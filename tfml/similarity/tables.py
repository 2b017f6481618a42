"""Distances between all the rows of two tables."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from tfml._base.blocks import blocks
from tfml._base.labels import aligned, is_frame
from tfml._base.moments import middle
from tfml._base.threads import map_blocks
from tfml._base.validation import as_matrix
from tfml.similarity.distances import check_order, norms

MAX_TABLE_ROWS = 20_000  # A square table of this many rows takes 3.2 GB.
COMPILED = {1.0: "cityblock", 2.0: "euclidean", math.inf: "chebyshev"}


def pairwise_distances(X: ArrayLike, Y: ArrayLike | None = None, q: float = 2) -> np.ndarray:
    """D[i, j] = minkowski(X[i], Y[j], q). X is (m, k), Y is (p, k) or X itself, and D is (m, p)."""
    q = check_order(q)
    left = as_matrix(X)
    right = left if Y is None else matching(Y, X, left, "Y")
    check_table_size(len(left), len(right), "Work in pieces, or use nearest_neighbors.")
    D = np.empty((len(left), len(right)))
    map_distances(lambda _: None, left, right, q, out=D)
    return D


def check_table_size(n_rows: int, n_columns: int, advice: str) -> None:
    if n_rows * n_columns > MAX_TABLE_ROWS**2:
        raise ValueError(
            f"This needs a table of {n_rows:,} × {n_columns:,} distances "
            f"({n_rows * n_columns * 8 / 1e9:,.1f} GB), and the limit is {MAX_TABLE_ROWS:,} × "
            f"{MAX_TABLE_ROWS:,}. {advice}"
        )


def square_table(D: Any, name: str = "D") -> np.ndarray:
    """A table of distances (m, m). A frame's columns are put in the order of its rows."""
    values = as_matrix(columns_as_rows(D), name)
    if values.shape[0] != values.shape[1]:
        raise ValueError(f"{name} must be a square table of distances; got shape {values.shape}.")
    return values


def columns_as_rows(D: Any) -> Any:
    """Sort a frame's columns as its rows are, if they share labels and its diagonal is not 0."""
    if not is_frame(D) or D.index.equals(D.columns) or not D.index.is_unique:
        return D
    misplaced = set(D.index) == set(D.columns) and as_matrix(D, "D").diagonal().any()
    return D.loc[:, D.index] if misplaced else D


def unit_for(*tables: np.ndarray, within: float = 1e50) -> float:
    """1, unless squares of these numbers would overflow or vanish; then a power of two near them.

    Dividing by a power of two changes no digit.
    """
    largest = max(max(table.max(), -table.min()) for table in tables)
    return 1.0 if 1 / within < largest < within else math.ldexp(0.5, math.frexp(largest)[1])


def map_distances(
    summarise: Callable[[np.ndarray], Any],
    X: np.ndarray,
    Y: np.ndarray,
    q: float,
    out: np.ndarray | None = None,
) -> list[Any]:
    """``summarise`` the table of distances a few rows at a time. ``out`` collects the table."""
    unit, n = unit_for(X, Y), X.shape[1]
    X, Y = (np.ascontiguousarray(each if unit == 1 else each / unit) for each in (X, Y))
    by_product = ProductForm(Y) if q == 2 and n > 8 and min(len(X), len(Y)) > 32 else None

    def work(rows: slice) -> Any:
        D = np.empty((rows.stop - rows.start, len(Y))) if out is None else out[rows]
        if by_product:
            by_product.fill(D, X[rows])
        elif q in COMPILED:
            cdist(X[rows], Y, COMPILED[q], out=D)
        else:
            D[:] = norms((X[rows, None] - Y).reshape(-1, n), q).reshape(D.shape)
        if unit != 1:
            D *= unit
        return summarise(D)

    width = len(Y) // 4 + 1 if q in COMPILED else Y.size
    return list(map_blocks(work, list(blocks(len(X), width, at_least=64 if by_product else 1))))


class ProductForm:
    """‖x − y‖² = ‖x‖² − 2 x·y + ‖y‖² is one matrix product: with many features, far the fastest.

    Unlike k-means' screen it does not rescale, so that whole numbers get exact distances and tie.
    """

    def __init__(self, Y: np.ndarray, precision: type = np.float64) -> None:
        self.Y, self.origin = Y, middle(Y)
        y = Y - self.origin
        columns = [-2 * y, np.ones((len(y), 1)), np.einsum("ij,ij->i", y, y)[:, None]]
        self.right: np.ndarray = np.hstack(columns, dtype=precision).T

    def squared(self, X: np.ndarray, out: Any = None) -> tuple[np.ndarray, np.ndarray]:
        """The rough squared distances, and each ‖x‖², with which their errors grow."""
        x = X - self.origin
        squares = np.einsum("ij,ij->i", x, x)
        left = np.hstack([x, squares[:, None], np.ones((len(x), 1))], dtype=self.right.dtype)
        return np.matmul(left, self.right, out=out), squares

    def fill(self, D: np.ndarray, X: np.ndarray) -> None:
        """The terms cancel when x is close to y, so those pairs are measured the plain way."""
        _, squares = self.squared(X, out=D)
        i, j = np.divmod(np.flatnonzero(1e-4 * squares[:, None] >= D), D.shape[1])
        for part in blocks(len(i), X.shape[1]):
            differences = X[i[part]] - self.Y[j[part]]
            D[i[part], j[part]] = np.einsum("ij,ij->i", differences, differences)
        np.sqrt(D, out=D)


def matching(Y: Any, X: Any, left: np.ndarray, name: str, left_name: str = "X") -> np.ndarray:
    """Y as a matrix with the features of X, whose own matrix is ``left``."""
    right = as_matrix(aligned(Y, X, name, left_name), name)
    if right.shape[1] != left.shape[1]:
        raise ValueError(
            f"{left_name} has {left.shape[1]} features and {name} has {right.shape[1]}."
        )
    return right
