"""Less work for a Gaussian process with many training points.

NumPy's products are brief here, and run on one thread. Its idle threads would otherwise fight
SciPy's, which factorise and solve.
"""

from typing import Any

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from tfml._base.blocks import blocks
from tfml._base.checked import checked
from tfml._base.threads import one_blas_thread
from tfml.probability.gaussians.lecture import cholesky_factor
from tfml.regression.gaussian_process.checks import from_the_middle, lengths, periods, two_sets
from tfml.regression.gaussian_process.kernel_algebra import Gradient, Kernel
from tfml.regression.gaussian_process.lecture import periodic_kernel, se_kernel

# With fewer training points, factorising again costs less than the rest of a prediction.
WORTH_KEEPING = 100
MANY_PAIRS = 4096  # For fewer pairs of points, the kernels run as the slides have them.


@checked(lengths, two_sets, then=from_the_middle)
def se_by_products(A: np.ndarray, B: np.ndarray, ell: Any, sigma_f: float) -> np.ndarray:
    """``se_kernel``, for the job of predicting from many columns.

    It restates -‖a - b‖² / 2 as a·b - ‖a‖²/2 - ‖b‖²/2, which is one matrix product.
    """
    if A.shape[1] > 4 and len(A) * len(B) >= MANY_PAIRS:
        a, b = A / ell, B / ell
        half_a, half_b = (np.einsum("nd,nd->n", each, each) / -2 for each in (a, b))
        if min(half_a.min(), half_b.min()) > -300:  # Larger terms would cancel, and lose digits.
            left = np.column_stack([a, half_a, np.ones(len(a))])
            return sigma_f**2 * np.exp(left @ np.column_stack([b, np.ones(len(b)), half_b]).T)
    return se_kernel.unchecked(A, B, ell, sigma_f)


@checked(lengths, periods, two_sets, then=from_the_middle)
def periodic_on_circles(
    A: np.ndarray, B: np.ndarray, ell: Any, period: Any, sigma_f: float
) -> np.ndarray:
    """``periodic_kernel``, for the job of many predictions, with no sine for each pair of points.

    It is restated as the squared exponential of the columns wrapped around circles.
    """
    if len(A) * len(B) < MANY_PAIRS:
        return periodic_kernel.unchecked(A, B, ell, period, sigma_f)
    return se_by_products(on_circle(A / period), on_circle(B / period), np.tile(ell, 2), sigma_f)


def on_circle(turns: np.ndarray) -> np.ndarray:
    """The cosines of all the columns, then their sines. Two such points are 2 sin(π gap) apart."""
    return np.hstack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])


class KeptFactor:
    """Values y of N(0, B), where B = LLᵀ, for the job of predicting again and again.

    ``condition_gaussian`` factorises B on every call, and solves for the variance even if only the
    mean is wanted. This restates its arithmetic for a factor that is kept.
    """

    def __init__(self, L: np.ndarray, y: np.ndarray) -> None:
        self.L, self.alpha = L, cho_solve((L, True), y, check_finite=False)

    def mean(self, C: np.ndarray) -> np.ndarray:
        """C B⁻¹ y"""
        with one_blas_thread():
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
            with one_blas_thread():
                strip, gradient_of = self.kernel.with_gradient(X[rows], X[rows.start :])
            K[rows, rows.start :], K[rows.start :, rows] = strip, strip.T
            strips.append((rows, gradient_of))

        def gradient(W: np.ndarray) -> np.ndarray:
            total = np.zeros(len(self.kernel.theta))
            for rows, gradient_of in strips:
                weights = W[rows, rows.start :].copy()
                weights[:, len(weights) :] *= 2  # These entries stand for their mirror images too.
                with one_blas_thread():
                    total += gradient_of(weights)
            return total

        return K, gradient


def observe(kernel: Kernel, X: np.ndarray, y: np.ndarray, noise_var: float) -> KeptFactor:
    """y, with the factor of its covariance B = k(X, X) + σ²I."""
    B = InStrips(kernel).with_gradient(X, X)[0]
    B[np.diag_indices_from(B)] += noise_var
    return KeptFactor(cholesky_factor.unchecked(B), y)
