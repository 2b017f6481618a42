"""A few axes of a large X, such as 10 of a 2,000 × 2,000 one, without finding all the others.

This is another algorithm than ``principal_axes``: SciPy's Lanczos iteration, which only multiplies
vectors by X̃ and X̃ᵀ. It runs until the axes have converged.
"""

import numpy as np
from scipy.sparse.linalg import ArpackError, aslinearoperator, eigsh

from tfml.pca.lecture import RESOLUTION, orient_axes


def few_are_wanted(m: int, n: int, k: int) -> bool:
    """On a much taller X, forming the covariance costs less than the iteration's passes."""
    return min(m, n) >= 700 + 20 * k and m < 10 * n


def leading_axes(centred: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray] | None:
    """U and the variances, or None if some of the k axes are too weak to be found this way."""
    m, n = centred.shape
    X = aslinearoperator(centred)
    start = np.random.default_rng(0).standard_normal(n)
    try:
        squares, U = eigsh(X.T @ X, k, v0=start, tol=1e-10)
    except ArpackError:
        return None
    if squares[0] <= RESOLUTION * squares[-1]:
        return None
    return orient_axes.unchecked(U[:, ::-1]), squares[::-1] / m
