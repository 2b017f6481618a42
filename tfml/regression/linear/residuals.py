"""y - Xw - b with twice the usual digits, from which a solution can be corrected.

Where Xw nearly equals y, the plain difference is all rounding. Here each product and each sum is
kept in two floats, the usual result and its error. That works alike on every processor.
"""

import numpy as np

from tfml._base.blocks import blocks

Pair = tuple[np.ndarray, np.ndarray]  # The value is their sum.


@np.errstate(over="ignore", invalid="ignore")
def residual_products(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """Xᵀr and, last, Σr, where r = y - Xw - b. Values near 1e300 give NaN."""
    weights, parts = np.append(-w, [-b, 1])[:, None], []
    for rows in blocks(len(X), 4 * len(weights), at_least=16):
        columns = np.vstack([X[rows].T, np.ones(len(y[rows])), y[rows]])
        r, r_error = _sum(*_product(columns, weights), axis=0)
        terms, errors = _product(columns[:-1], r)
        parts.append(_sum(terms, errors + columns[:-1] * r_error, axis=1))
    totals, errors = np.swapaxes(parts, 0, 1)
    return _sum(totals, errors, axis=0)[0]


def _product(a: np.ndarray, b: np.ndarray) -> Pair:
    """Dekker's product: the halves are short enough to multiply exactly."""
    (a1, a2), (b1, b2), product = _halves(a), _halves(b), a * b
    return product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2


def _halves(a: np.ndarray) -> Pair:
    wide = a * (2**27 + 1)
    leading = wide - (wide - a)
    return leading, a - leading


def _sum(terms: np.ndarray, errors: np.ndarray, axis: int) -> Pair:
    """Rounded to one coarse grid, the terms add exactly. What that leaves of them is tiny."""
    grid = 4 * np.abs(terms).sum(axis=axis, keepdims=True)
    coarse = terms + grid - grid
    exact, rest = coarse.sum(axis=axis), (terms - coarse + errors).sum(axis=axis)
    total = exact + rest
    return total, exact - total + rest
