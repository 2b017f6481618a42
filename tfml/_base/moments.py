"""The mean of some rows and their squared deviations from it, in a form that can be merged."""

from typing import NamedTuple

import numpy as np

from tfml._base.blocks import shifted_blocks


class Moments(NamedTuple):
    """Of m rows. ``squares`` is Σᵢ (x − mean)², (n,), or Σᵢ (x − mean)(x − mean)ᵀ, (n, n).

    The mean is kept in two parts, since near 1e9 their sum has too few digits to merge by.
    """

    m: int
    origin: np.ndarray
    offset: np.ndarray
    squares: np.ndarray

    @property
    def mean(self) -> np.ndarray:
        return self.origin + self.offset


def middle(X: np.ndarray) -> np.ndarray:
    """A point amid the data: the median of a few rows, which no outlier can drag away."""
    few = np.sort(X[:: len(X) // 32 + 1], axis=0)
    return few[len(few) // 2].copy()


@np.errstate(over="ignore", invalid="ignore")  # Callers look at the result, and name the cause.
def moments(X: np.ndarray, *, full: bool = False) -> Moments:
    """Σ (x − mean)² = Σ x² − m·mean², but on data far from zero that cancels to nothing.

    So x is measured from a point amid the data. A constant feature then gets exactly zero.
    """
    (m, n), origin = X.shape, middle(X).astype(float)
    sums, squares = np.zeros(n), np.zeros((n, n) if full else n)
    for _, x in shifted_blocks(X, origin, at_least=32 * n if full else 1):
        sums += np.ones(len(x)) @ x
        squares += x.T @ x if full else np.einsum("ij,ij->j", x, x)
    squares -= np.outer(sums, sums / m) if full else sums * (sums / m)
    return Moments(m, origin, sums / m, squares)


@np.errstate(over="ignore", invalid="ignore")
def merged(a: Moments, b: Moments) -> Moments:
    """Those of both sets of rows (Chan, Golub and LeVeque): the gap between the means adds too."""
    m, gap = a.m + b.m, (b.origin - a.origin) + (b.offset - a.offset)
    weighted = gap * (a.m * b.m / m)
    squares = np.outer(gap, weighted) if a.squares.ndim == 2 else gap * weighted
    squares += a.squares
    squares += b.squares
    return Moments(m, a.origin, a.offset + gap * (b.m / m), squares)
