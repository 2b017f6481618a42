"""Axes with far less variance than the first: finding their digits, and telling them from rounding.

Σ holds squares, so it has lost an axis that is a hundred million times shorter than the first. The
data still has it. So the faint axes are measured again, from the data and among themselves.
"""

import copy
from collections.abc import Callable

import numpy as np

from tfml._base.rounding import rounding_noise

RESOLUTION = 1e-9  # An eigenvalue this far below the largest has lost most of its digits.

Axes = tuple[np.ndarray, np.ndarray]  # U, and the variances or the mean.
Product = Callable[[np.ndarray], np.ndarray]  # Takes U to ΣU, as X̃ᵀ(X̃U) / m and without Σ.


class Rounding:
    """What rounding alone can give these columns. ``share`` is ``rounding_of`` their types."""

    def __init__(self, mean: np.ndarray, variances: np.ndarray, share: np.ndarray | float) -> None:
        deviations = np.sqrt(np.maximum(variances, 0))
        noise = rounding_noise(share, np.hypot(mean, deviations))
        self.varies = deviations > 2 * noise
        self.noise = noise * self.varies
        self.total = float(variances[self.varies].sum())
        # The arithmetic rounds too, but that must not cost a column in small units its axis.
        smallest = variances[self.varies].min(initial=np.inf)
        self.least = min(1e-29 * self.total, RESOLUTION * smallest)

    def of_rows(self, m: int) -> "Rounding":
        """The same for X̃X̃ᵀ / m, whose eigenvectors have an entry for each row."""
        rows = copy.copy(self)
        rows.varies, rows.noise = np.arange(m) < self.varies.sum(), np.zeros(m)
        return rows

    def along(self, U: np.ndarray) -> np.ndarray:
        """The variance along each axis that could be rounding."""
        return np.einsum("n,nk,nk->k", self.noise**2, U, U) + self.least


def resolved(axes: Axes, k: int, times_Sigma: Product, rounding: Rounding) -> Axes:
    """All of Σ's eigenvectors and eigenvalues, corrected as far as the first k need it."""
    U, variances = axes[0].copy(), axes[1].copy()
    start, varying = 0, min(k, rounding.varies.sum())
    while True:  # Each round is a pass over the data, and resolves the next nine powers of ten.
        start += max(1, int(np.sum(variances[start:] > RESOLUTION * variances[start])))
        if start >= varying:
            return U, variances
        strong, faint = U[:, :start], U[:, start:]
        product = times_Sigma(faint)
        # A faint axis that leans the slightest bit towards a strong one borrows its variance.
        shared = strong.T @ product
        real = variances[:start] > rounding.along(strong)
        lean = shared / np.where(real, variances[:start], np.inf)[:, None]
        values, turn = np.linalg.eigh(faint.T @ product - shared.T @ lean)
        variances[start:] = np.maximum(values[::-1], 0)
        U = np.hstack([strong + faint @ lean.T, (faint - strong @ lean) @ turn[:, ::-1]])
        if variances[start] <= rounding.along(U[:, start:]).min():
            return U, variances


def without_rounding(axes: Axes, rounding: Rounding) -> Axes:
    """An axis along which only rounding varies has no variance, and so comes last."""
    U, variances = axes
    real = variances > rounding.along(U)
    real[real] = np.arange(real.sum()) < rounding.varies.sum()
    order = np.argsort(~real, kind="stable")
    # Rounding must not put equal variances out of order.
    return U[:, order], np.minimum.accumulate((variances * real)[order])


def covariance_times(X: np.ndarray, U: np.ndarray, mean: np.ndarray | float, m: int) -> np.ndarray:
    """What these rows, of m in all, add to ΣU."""
    centred = X - mean
    return centred.T @ (centred @ U) / m
