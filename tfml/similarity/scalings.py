"""The three scalings. Each is (x − shift) / spread, column by column, learned on training data."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.blocks import blocks
from tfml._base.validation import as_matrix, check_option
from tfml.similarity.tables import matching

ShiftAndSpread = tuple[np.ndarray, np.ndarray]


def min_and_range(X: np.ndarray) -> ShiftAndSpread:
    """Min-max: (X − X_min) / (X_max − X_min), which puts the training data in [0, 1]."""
    low, high = _extremes(X)
    return low, _or_one(high - low)


def mean_and_deviation(X: np.ndarray) -> ShiftAndSpread:
    """Z-score: (X − μ) / σ, where σ² divides by m."""
    # From the first row, a constant column is exactly zero; the mean of 0.1, 0.1, 0.1 is not 0.1.
    deviations = np.subtract(X, X[0], dtype=np.float64)
    mean = np.einsum("ij->j", deviations) / len(X)
    deviations -= mean
    with np.errstate(over="ignore", under="ignore"):
        sigma = np.sqrt(np.einsum("ij,ij->j", deviations, deviations) / len(X))
    # Where the squares left the range of floats, measure in units of the largest deviation.
    for j in np.flatnonzero((sigma < 1e-140) | (sigma == np.inf)):
        unit = np.abs(deviations[:, j]).max() or 1.0
        sigma[j] = unit * (deviations[:, j] / unit).std()
    return X[0] + mean, _or_one(sigma)


def zero_and_maximum(X: np.ndarray) -> ShiftAndSpread:
    """Max scaling: X / max |X|. Without the absolute value, negative columns would flip."""
    low, high = _extremes(X)
    return np.zeros(X.shape[1]), _or_one(np.maximum(high, -low))


METHODS: dict[str, Callable[[np.ndarray], ShiftAndSpread]] = {
    "min-max": min_and_range,
    "z-score": mean_and_deviation,
    "max": zero_and_maximum,
}


def scale(X_train: ArrayLike, X: ArrayLike, method: str = "z-score") -> np.ndarray:
    """X (p, n) scaled by the statistics of X_train (m, n): "min-max", "z-score" or "max"."""
    check_option("method", method, METHODS)
    train = as_matrix(X_train, "X_train")
    return rescale(matching(X, X_train, train, "X", "X_train"), *METHODS[method](train))


def rescale(X: np.ndarray, shift: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """(X − shift) / spread"""
    return _by_column(X, (np.subtract, shift), (np.divide, spread))


def restore(X: np.ndarray, shift: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """X · spread + shift"""
    return _by_column(X, (np.multiply, spread), (np.add, shift))


def _by_column(X: np.ndarray, *steps: tuple[np.ufunc, np.ndarray]) -> np.ndarray:
    """Apply each step, with its number for each column, to one cache-sized piece at a time."""
    result, pieces = np.empty_like(X, np.float64), [slice(None)]
    if X.flags.c_contiguous and X.size > 2**13:
        # NumPy is slow to broadcast along short rows, so the numbers are written out in full.
        pieces = list(blocks(len(X), 8 * X.shape[1]))
        steps = tuple((step, np.tile(by, (pieces[0].stop, 1))) for step, by in steps)
    for rows in pieces:
        source, target = X[rows], result[rows]
        for step, by in steps:
            source = step(source, by if by.ndim == 1 else by[: len(source)], out=target)
    return result


def _or_one(spread: np.ndarray) -> np.ndarray:
    """A constant column has no spread to divide by, and keeps its own units."""
    return np.where(spread > 0, spread, 1.0)


def _extremes(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's least and greatest value."""
    m, n = X.shape
    if m < 1024 or not X.flags.c_contiguous:
        return X.min(axis=0).astype(np.float64), X.max(axis=0).astype(np.float64)
    # NumPy reduces short rows slowly, so 64 rows are laid end to end first.
    whole = m - m % 64
    long_rows = X[:whole].reshape(-1, 64 * n)
    ends = np.vstack([long_rows.min(axis=0), long_rows.max(axis=0)]).reshape(-1, n)
    candidates = np.vstack([ends, X[whole:]], dtype=np.float64)
    return candidates.min(axis=0), candidates.max(axis=0)
