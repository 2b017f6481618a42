"""B factorised once, for the job of predicting again and again from a large training set.

``condition_gaussian`` factorises B on every call, and solves for the variance even if only the mean
is wanted. This restates its arithmetic for a factor that is kept.
"""

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

# With fewer training points, factorising again costs less than the rest of a prediction.
WORTH_KEEPING = 100


class KeptFactor:
    """Values y of N(0, B), where B = LLᵀ."""

    def __init__(self, L: np.ndarray, y: np.ndarray) -> None:
        self.L, self.alpha = L, cho_solve((L, True), y)

    def mean(self, C: np.ndarray) -> np.ndarray:
        """C B⁻¹ y"""
        return C @ self.alpha

    def covariance(self, A: np.ndarray, C: np.ndarray) -> np.ndarray:
        """A - C B⁻¹ Cᵀ, or only its diagonal if A is only a diagonal."""
        V = solve_triangular(self.L, C.T, lower=True, check_finite=False)
        # Rounding can take a variance of zero just below it.
        if A.ndim == 1:
            return np.maximum(A - np.einsum("qp,qp->p", V, V), 0)
        remaining = A - V.T @ V
        np.fill_diagonal(remaining, np.maximum(np.diag(remaining), 0))
        return remaining
