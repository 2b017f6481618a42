"""Points that are mostly zeros, such as word counts, held in one of SciPy's sparse matrices."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from tfml._base.blocks import blocks
from tfml._base.frames import as_pandas
from tfml._base.labels import is_frame
from tfml._base.lazy import is_lazy
from tfml._base.validation import as_matrix

Points = Any  # An (m, n) array, or a csr_array.


def is_sparse(X: Any) -> bool:
    """Whether X is a SciPy sparse matrix, or a frame of pandas' sparse columns that omit zeros."""
    if is_frame(X) and not is_lazy(X) and X.size:
        return all(getattr(dtype, "fill_value", None) == 0 for dtype in X.dtypes)
    return bool(issparse(X))


def as_points(X: Any, name: str = "X") -> Points:
    """``as_matrix``, but sparse input stays sparse: a tidy copy of its own, in double precision."""
    if not is_sparse(X := as_pandas(X)):
        return as_matrix(X, name)
    if X.ndim != 2 or 0 in X.shape or (issparse(X) and X.dtype.kind == "c"):
        as_matrix(np.empty(X.shape, X.dtype), name)  # It names the fault.
    X = csr_array(X if issparse(X) else X.sparse.to_coo(), dtype=float, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    if len(bad := np.flatnonzero(~np.isfinite(X.data))):
        what = "a missing value (NaN)" if np.isnan(X.data[bad[0]]) else "infinity"
        raise ValueError(
            f"Column {X.indices[bad[0]]} of {name} holds {what} at row "
            f"{row_numbers(X)[bad[0]]}. Drop those rows or fill them in."
        )
    return X


def dense(X: Points) -> np.ndarray:
    return X.toarray() if issparse(X) else X


def rows_of(X: Points, rows: np.ndarray) -> Points:
    """``X[rows]``, which NumPy does several times as fast by ``take``."""
    return X[rows] if issparse(X) else X.take(rows, axis=0)


def dense_rows(X: Points, rows: np.ndarray) -> np.ndarray:
    """``dense(X[rows])``, without SciPy's slow indexing."""
    if not issparse(X):
        return X[rows]
    places, stored = stored_in(X, rows)
    values = np.zeros((len(rows), X.shape[1]))
    values[places, X.indices[stored]] = X.data[stored]
    return values


def stored_in(X: csr_array, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each value in these rows, which of them it is in, and its position in ``X.data``."""
    starts, sizes = X.indptr[rows], X.indptr[rows + 1] - X.indptr[rows]
    places = np.arange(len(rows)).repeat(sizes)
    return places, np.arange(len(places)) + (starts - (sizes.cumsum() - sizes))[places]


def row_numbers(X: csr_array) -> np.ndarray:
    """The row of each stored value."""
    return np.arange(X.shape[0]).repeat(np.diff(X.indptr))


def squared_lengths(X: Points) -> np.ndarray:
    if issparse(X):
        return np.bincount(row_numbers(X), X.data**2, X.shape[0])
    return np.vecdot(X, X)


class SparseProduct:
    """Distances to the rows of Y, as ‖x − y‖² = ‖x‖² − 2 x·y + ‖y‖², in which zeros cost nothing.

    Either side may be dense. Each squared distance is right to about 11 digits.
    """

    def __init__(self, Y: Points) -> None:
        self.Y, self.lengths = Y, squared_lengths(Y)
        self.right = -2 * Y.T.tocsr() if issparse(Y) else np.multiply(Y.T, -2, order="C")

    def squared(self, X: Points, lengths: np.ndarray | None = None) -> np.ndarray:
        """The terms cancel when x is close to y, so those pairs are subtracted after all."""
        lengths = (squared_lengths(X) if lengths is None else lengths)[:, None]
        D = dense(X @ self.right)
        D += lengths
        D += self.lengths
        i, j = np.divmod(np.flatnonzero(1e-4 * lengths > D), D.shape[1])
        both_sparse = issparse(X) and issparse(self.Y)
        for part in blocks(len(i), X.nnz // (len(D) + 1) + 1 if both_sparse else X.shape[1]):
            a, b = i[part], j[part]
            gaps = X[a] - self.Y[b] if both_sparse else dense_rows(X, a) - dense_rows(self.Y, b)
            D[a, b] = squared_lengths(gaps)
        return D
