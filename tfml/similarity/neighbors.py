"""The nearest rows to a query: by a KD-tree with few features, and by a product with many."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from tfml._base.blocks import blocks
from tfml._base.threads import map_blocks
from tfml._base.validation import as_matrix, check_integer
from tfml.similarity.distances import check_order, norms
from tfml.similarity.tables import COMPILED, ProductForm, map_distances, matching, unit_for

TREE_FEATURES = 10  # With more features than this, a KD-tree ends up looking at most points.

Nearest = tuple[np.ndarray, np.ndarray]


def nearest_neighbors(X: ArrayLike, queries: ArrayLike, k: int = 1, q: float = 2) -> Nearest:
    """The distances and the positions of the k rows of X nearest to each query, nearest first.

    X is (m, n) and ``queries`` is (p, n). Both results are (p, k).
    """
    q, k, points = check_order(q), check_integer("k", k), as_matrix(X)
    asked, (m, n) = matching(queries, X, points, "queries"), points.shape
    if k > m:
        raise ValueError(f"k={k} is more than the {m:,} rows of X.")
    if len(asked) > 50 and n <= TREE_FEATURES and q in COMPILED:
        return _by_tree(points, asked, k, q)
    if len(asked) > 50 and q == 2 and m > 100 * k:
        return _by_shortlist(points, asked, k)
    return _by_table(points, asked, k, q)


def workers_for(n_queries: int) -> int:
    """A KD-tree's threads: all the cores, once there is enough work to be worth starting them."""
    return -1 if n_queries > 500 else 1


def _by_tree(points: np.ndarray, asked: np.ndarray, k: int, q: float) -> Nearest:
    unit = unit_for(points, asked)
    tree, workers = KDTree(points / unit, balanced_tree=False), workers_for(len(asked))
    distances, positions = tree.query(asked / unit, range(1, k + 1), p=q, workers=workers)
    return distances * unit, positions


def _by_table(points: np.ndarray, asked: np.ndarray, k: int, q: float) -> Nearest:
    found = map_distances(lambda D: _smallest(D, k), asked, points, q)
    distances, positions = map(np.vstack, zip(*found, strict=True))
    return distances, positions


def _by_shortlist(points: np.ndarray, asked: np.ndarray, k: int) -> Nearest:
    """A product in single precision picks k rows, which are then measured exactly.

    They stand if the next row is farther even after the worst rounding. The rest get a table.
    """
    n, unit = points.shape[1], unit_for(points, asked, within=1e10)
    product = ProductForm(points / unit, np.float32)
    distances, positions = np.empty((len(asked), k)), np.empty((len(asked), k), np.intp)
    # The product errs by at most γ(‖x‖ + ‖y‖)², which is below 8γ‖x‖² + 2γ‖x − y‖².
    gamma = (n + 6) * float(np.finfo(np.float32).eps) / 2

    def in_doubt(rows: slice) -> np.ndarray:
        rough, squares = product.squared(asked[rows] / unit)
        rough, found = _smallest(rough, k + 1)
        exact = norms((asked[rows, None] - points[found[:, :k]]).reshape(-1, n), 2).reshape(-1, k)
        distances[rows], positions[rows] = _ascending(exact, found[:, :k])
        at_least = (rough[:, k] - 8 * gamma * squares - 1e-30) / (1 + 2 * gamma)
        return at_least < (distances[rows, -1] / unit) ** 2

    parts = list(blocks(len(asked), max(len(points) // 8, k * n), at_least=64))
    if len(again := np.flatnonzero(np.concatenate(list(map_blocks(in_doubt, parts))))):
        distances[again], positions[again] = _by_table(points, asked[again], k, 2)
    return distances, positions


def _smallest(D: np.ndarray, k: int) -> Nearest:
    """The k smallest entries of each row in ascending order, and their columns."""
    if k > 10:
        columns = D.argpartition(k - 1, axis=1)[:, :k]
        return _ascending(np.take_along_axis(D, columns, axis=1), columns)
    # A few passes of argmin are faster than one partition.
    rows, values, columns = np.arange(len(D)), np.empty((k, len(D))), np.empty((k, len(D)), np.intp)
    for j in range(k):
        columns[j] = D.argmin(axis=1)
        values[j], D[rows, columns[j]] = D[rows, columns[j]], np.inf
    return values.T, columns.T


def _ascending(values: np.ndarray, columns: np.ndarray) -> Nearest:
    return np.sort(values), np.take_along_axis(columns, np.lexsort((columns, values)), axis=1)
