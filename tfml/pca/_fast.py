"""Less work for a large X: finding only a few of its axes."""

import numpy as np
from scipy.sparse.linalg import ArpackError, aslinearoperator, eigsh

from tfml.pca.checks import oriented
from tfml.pca.faint_axes import RESOLUTION


def few_are_wanted(m: int, n: int, k: int) -> bool:
    """On a much taller X, forming the covariance costs less than the iteration's passes."""
    return min(m, n) >= 700 + 20 * k and m < 10 * n


def leading_axes(centred: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray] | None:
    """U and the variances, or None if some of the k axes are too weak to be found this way.

    For a job such as 10 axes of a 2,000 × 2,000 X. This is another algorithm than ``eigh``: SciPy's
    Lanczos iteration, which only multiplies vectors by X̃ and X̃ᵀ, until the axes have converged.
    """
    m, n = centred.shape
    X = aslinearoperator(centred)
    start = np.random.default_rng(0).standard_normal(n)
    try:
        squares, U = eigsh(X.T @ X, k, v0=start, tol=1e-10)
    except ArpackError:
        return None
    if squares[0] <= RESOLUTION * squares[-1]:
        return None
    return oriented((U[:, ::-1], squares[::-1] / m))
