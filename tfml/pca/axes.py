"""The eigenvectors of the covariance, by whichever road is shortest for the shape of X.

Tall data goes through the (n, n) covariance, and wide data through the (m, m) matrix of dot
products between examples. If only a few axes of a large X are wanted, neither is decomposed.
"""

from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from tfml._base.chunks import Chunks
from tfml._base.moments import Moments, merged, moments
from tfml._base.threads import map_blocks
from tfml._base.validation import as_matrix, check_integer
from tfml.pca.eigen import RESOLUTION, leading_eigenpairs, worth_forming


class Axes(NamedTuple):
    """U (n, k), the variance along each of its columns (k,), and the variance of all of X."""

    mean: np.ndarray
    U: np.ndarray
    variances: np.ndarray
    total_variance: float


def principal_axes(X: np.ndarray | Chunks, k: int) -> Axes:
    """The first k axes of X (m, n)."""
    m, n = X.shape
    with np.errstate(over="ignore", invalid="ignore"):
        if isinstance(X, Chunks):
            summary = X.reduce(partial(moments, full=True), merged)
            mean, U, squares, total = _from_scatter(summary, k, X)
        else:
            mean, U, squares, total = _tall(X, k) if m >= n else _wide(X, k)
    # An axis may point either way. Near ties go to the first entry, so rounding cannot flip it.
    sizes = np.abs(U)
    largest = (sizes >= (1 - 1e-6) * sizes.max(axis=0)).argmax(axis=0)
    U = U * np.sign(U[largest, np.arange(k)])
    return Axes(mean, U, np.maximum(squares, 0) / m, total / m)


def training_examples(X: Any) -> np.ndarray:
    """``as_matrix``, but a clean array is spared the search for NaN: its variance will tell."""
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and min(X.shape) > 1:
        return X
    return as_matrix(X, keep_float32=True, min_rows=2)


def check_axis_count(X: np.ndarray | Chunks, k: int, name: str) -> int:
    if check_integer(name, k) > min(X.shape):
        raise ValueError(
            f"{name}={k} is too many: with n_samples={X.shape[0]} and n_features={X.shape[1]} "
            f"there are at most {min(X.shape)} axes."
        )
    return int(k)


_Solution = tuple[np.ndarray, np.ndarray, np.ndarray, float]  # As Axes, but not divided by m.


def _tall(X: np.ndarray, k: int) -> _Solution:
    m, n = X.shape
    if not worth_forming(n, k) and m < 100 * n:  # Taller than that, a copy of X is too dear.
        mean, centred, total = _centre(X)
        squares, U = leading_eigenpairs(centred.T, k)
        return mean, U, squares, total
    # BLAS shares out so narrow a product badly: threads do better with some of the rows each.
    parts = 8 if n <= 256 and m * n * n > 1e9 else 1
    rows = [slice(m * i // parts, m * (i + 1) // parts) for i in range(parts)]
    return _from_scatter(reduce(merged, map_blocks(lambda r: moments(X[r], full=True), rows)), k, X)


def _from_scatter(summary: Moments, k: int, X: np.ndarray | Chunks) -> _Solution:
    total = _checked_total(np.trace(summary.squares), X)
    squares, U = leading_eigenpairs(summary.squares, k, formed=True)
    return summary.mean, U, squares, total


def _wide(X: np.ndarray, k: int) -> _Solution:
    mean, centred, total = _centre(X)
    rank = min(k, len(X) - 1)  # Centred, m examples span only m − 1 directions.
    squares, V = leading_eigenpairs(centred, rank)
    if squares[-1] <= RESOLUTION * squares[0]:
        # The dot products have drowned the weakest axes. The slower SVD does not square X.
        _, singular_values, Ut = np.linalg.svd(centred, full_matrices=False)
        return mean, Ut[:k].T, singular_values[:k] ** 2, total
    U = ((V / np.sqrt(squares)).T @ centred).T  # If X̃X̃ᵀv = λv, then X̃ᵀX̃(X̃ᵀv) = λ(X̃ᵀv).
    if k > rank:
        U, squares = np.column_stack([U, _perpendicular(U)]), np.append(squares, 0)
    return mean, U, squares, total


def _centre(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """The mean, X̃, and the sum of its squares."""
    centred = np.subtract(X, X[0], dtype=np.float64)
    offset = np.ones(len(X)) @ centred / len(X)
    centred -= offset
    flat = centred.ravel(order="K")
    return X[0] + offset, centred, _checked_total(flat @ flat, X)


def _checked_total(total: float, X: np.ndarray | Chunks) -> float:
    if not 1e-280 < total < 1e280:
        data = X if isinstance(X, Chunks) else Chunks(X)
        first = data.take(np.array([0]))
        # If a NaN or an infinity is to blame, this pass says where.
        if data.reduce(lambda x: (x != first).any(), max) or not total < 1e280:
            raise ValueError(
                "The values of X are too large or too small to be squared in floating point. "
                "Rescale them to between 1e-130 and 1e130."
            )
    return float(total)


def _perpendicular(U: np.ndarray) -> np.ndarray:
    """A unit vector at right angles to every column of U."""
    j = np.einsum("ij,ij->i", U, U).argmin()
    u = -U @ U[j]
    u[j] += 1
    return u / np.linalg.norm(u)
