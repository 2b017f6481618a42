"""Less work for a Gaussian process with many training points."""

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from tfml._base.blocks import blocks
from tfml.regression.gaussian_process.kernel_algebra import Gradient, Kernel

# With fewer training points, factorising again costs less than the rest of a prediction.
WORTH_KEEPING = 100


class KeptFactor:
    """Values y of N(0, B), where B = LLᵀ, for the job of predicting again and again.

    ``condition_gaussian`` factorises B on every call, and solves for the variance even if only the
    mean is wanted. This restates its arithmetic for a factor that is kept.
    """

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


class InStrips:
    """A kernel that is asked for only one triangle of k(X, X), for the job of fitting it.

    The strips stay in the processor's cache, and the gradient keeps half as much in memory.
    """

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def with_gradient(self, X: np.ndarray, _: np.ndarray) -> tuple[np.ndarray, Gradient]:
        K, strips = np.empty((len(X), len(X))), []
        for rows in blocks(len(X), len(X), at_least=32):
            strip, gradient_of = self.kernel.with_gradient(X[rows], X[rows.start :])
            K[rows, rows.start :], K[rows.start :, rows] = strip, strip.T
            strips.append((rows, gradient_of))

        def gradient(W: np.ndarray) -> np.ndarray:
            total = np.zeros(len(self.kernel.theta))
            for rows, gradient_of in strips:
                weights = W[rows, rows.start :].copy()
                weights[:, len(weights) :] *= 2  # These entries stand for their mirror images too.
                total += gradient_of(weights)
            return total

        return K, gradient
