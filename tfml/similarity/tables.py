"""Tables of distances: how to read one, and how to keep one from being read as points."""

import math
from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from tfml._base.blocks import blocks
from tfml._base.frames import as_pandas
from tfml._base.labels import is_frame
from tfml._base.lazy import is_lazy
from tfml._base.validation import as_matrix, as_vector

_ROUNDING = 0.02  # The share of a typical distance that rounding may have changed.
_USE_AS_TABLE = (
    'To use it as one, pass metric="precomputed" to KMedoids, AgglomerativeClustering, linkage, '
    "DBSCAN, OPTICS, nearest_neighbors or silhouette_score."
)


def refuse_distance_table(X: Any, name: str = "X") -> None:
    """The rows of a table of distances can be clustered as points, but the answer is wrong."""
    X = np.asarray(X, dtype=object) if isinstance(X, list | tuple) and _may_be_table(X) else X
    if is_lazy(X := as_pandas(X)) and hasattr(X, "columns"):
        return  # Counting a Dask frame's rows takes a pass. Ask again once it has been computed.
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if len(shape) == 1 and not is_lazy(X) and _points_in_condensed(shape[0]) > 2:
        raise ValueError(
            f"{name} must be 2-D, one row per example, but has shape {shape}, as the condensed "
            f"table of distances from pdist does. {_USE_AS_TABLE} If these are points: Reshape "
            "your data with .reshape(-1, 1) for one feature, or .reshape(1, -1) for one example."
        )
    if len(shape) == 2 and shape[0] == shape[1] > 2 and _holds_distances(X, name):
        raise ValueError(
            f"{name} looks like a table of distances, and here its rows would be read as points. "
            f"{_USE_AS_TABLE} If its rows really are points, add a column of zeros, which changes "
            "no distance between them."
        )


def not_a_table(X: Any) -> None:
    """The same, as a rule for ``@checked``."""
    refuse_distance_table(X)


def distance_table(D: Any, name: str = "X", *, symmetric: bool = True) -> np.ndarray:
    """A square table, a labelled frame or SciPy's condensed vector, as a clean (m, m) table."""
    D = as_pandas(D)
    D = D if hasattr(D, "shape") else np.asarray(D, dtype=object)
    if len(D.shape) == 1:
        D = as_vector(D, name)
        if not _points_in_condensed(len(D)):
            raise ValueError(
                f"{name} has {len(D):,} distances, but a condensed table has m(m − 1)/2 of them."
            )
        D = squareform(D)
    D = as_matrix(columns_as_rows(D), name)
    if D.shape[0] != D.shape[1]:
        raise ValueError(f"Precomputed distances must be square; got shape {D.shape}.")
    slack = _ROUNDING * D.mean()
    like_correlations = D.diagonal().min() >= (1 - _ROUNDING) * D.max()
    if D.diagonal().max() > abs(slack) and (like_correlations or D.min() >= -abs(slack)):
        raise ValueError(
            "The distance from an example to itself must be 0, but the diagonal holds "
            f"{D.diagonal().max():g}. Turn similarities into distances first."
        )
    D = not_negative(D)
    if D.diagonal().any():
        D = D - np.diag(D.diagonal())
    if not (gap := _asymmetry(D)):
        return D
    if not (np.triu(D).any() and np.tril(D).any()):
        raise ValueError(f"Only one triangle of {name} holds distances. Pass {name} + {name}.T.")
    if symmetric and gap > _ROUNDING * D.max():
        raise ValueError(
            f"The distances in {name} must be symmetric, but the two ways between a pair differ by "
            f"up to {gap:g}. Pass their mean, ({name} + {name}.T) / 2."
        )
    return (D + D.T) / 2 if symmetric else D


def not_negative(D: np.ndarray) -> np.ndarray:
    """Rows of a table of distances, with 0 for any that rounding has put just below 0."""
    if (least := D.min()) < -_ROUNDING * D.mean():
        raise ValueError("Negative values in data: precomputed distances must be 0 or more.")
    return np.maximum(D, 0) if least < 0 else D


def columns_as_rows(D: Any) -> Any:
    """Sort a frame's columns as its rows are, if they share labels and its diagonal is not 0."""
    if not is_frame(D) or is_lazy(D) or D.index.equals(D.columns) or not D.index.is_unique:
        return D
    rows, columns = D.index.astype(str), D.columns.astype(str)  # A CSV's header is always text.
    misplaced = set(rows) == set(columns) and as_matrix(D, "D").diagonal().any()
    return D.iloc[:, columns.get_indexer(rows)] if misplaced and columns.is_unique else D


def _may_be_table(rows: Any) -> bool:
    """Whether a list is flat or square. Any other is spared a conversion."""
    return len(rows) > 0 and (not hasattr(rows[0], "__len__") or len(rows[0]) == len(rows))


def _points_in_condensed(length: int) -> int:
    """The m for which m(m − 1)/2 is this length, or 0."""
    m = (1 + math.isqrt(1 + 8 * length)) // 2
    return m if m * (m - 1) == 2 * length else 0


def _holds_distances(X: Any, name: str) -> bool:
    """Whether a square X has a diagonal of zeros, and a distance for every pair."""
    if hasattr(X, "toarray"):
        if X.nnz < X.shape[0] * (X.shape[0] - 1) / 2:  # Most pairs have no entry.
            return False
        X = X.toarray()
    if is_lazy(X) or isinstance(X, np.memmap):  # The corner of a huge table is a table too.
        X = X[:1000, :1000]
    D = as_matrix(columns_as_rows(X), name, keep_float32=True)
    slack = _ROUNDING * D.mean()
    if slack <= 0 or D.min() < -slack or D.diagonal().max() > slack:
        return False
    if _asymmetry(D) <= _ROUNDING * D.max():
        return _zeros_mean_repeats(D)
    # Travel times differ with the direction, and some tables fill in only one triangle.
    m = len(D)
    return m > 3 and not D.diagonal().any() and np.count_nonzero(D + D.T) == m * (m - 1)


def _zeros_mean_repeats(D: np.ndarray) -> bool:
    """Two points at distance 0 have similar rows. In a table of links or counts, they need not."""
    rows = D[-100:]  # A sample spares a second table.
    return bool(np.abs(rows - D[rows.argmin(axis=1)]).max() <= D.max() / 2)


def _asymmetry(D: np.ndarray) -> float:
    """The largest |D[i, j] − D[j, i]|, with no second table."""
    parts = blocks(len(D), len(D), at_least=64)
    return max(float(np.abs(D[i, i.start :] - D[i.start :, i].T).max()) for i in parts)
