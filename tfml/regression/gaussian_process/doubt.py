"""The part of a prediction's error that comes from not knowing the hyper-parameters.

If θ is off by δ, the predictive mean is off by about Jδ, where J is its slope. Near its peak the
posterior of θ is about Gaussian, with a covariance Σ (Laplace's method), so this adds JΣJᵀ.
"""

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from tfml._base.blocks import blocks
from tfml.regression.gaussian_process._fast import KeptFactor
from tfml.regression.gaussian_process.kernels import SquaredExponential, weighted_gaps


class Doubt:
    """Of a squared exponential fitted to X, where B = k(X, X) + σ²I has been ``seen``.

    ``deviations`` are the prior's: for the logarithms of the D lengths, σ_f, σ² and the average
    length, and last for the constant mean. What the user gave, and so is known, has 0.
    """

    def __init__(
        self,
        kernel: SquaredExponential,
        X: np.ndarray,
        seen: KeptFactor,
        noise_var: float,
        deviations: np.ndarray,
    ) -> None:
        self.kernel, self.X, self.alpha, self.deviations = kernel, X, seen.alpha, deviations
        pieces = blocks(len(X), len(X), at_least=256)
        moves = np.vstack([self._slopes(X[rows], kernel(X[rows], X)) for rows in pieces])
        moves[:, -3] = deviations[-3] * noise_var * seen.alpha  # The noise is in B, but not in C.
        self.shifts = cho_solve((seen.L, True), moves, check_finite=False)
        # What y tells about θ is GᵀG. The mean enters p(y) directly, and the others through B.
        G = solve_triangular(seen.L, moves, lower=True, check_finite=False)
        G[:, :-1] /= np.sqrt(2)
        # Σ = (I + GᵀG)⁻¹, kept as an SVD so that many columns need no (D, D) matrix.
        _, s, self.directions = np.linalg.svd(G, full_matrices=False)
        self.settled = 1 - 1 / np.hypot(1, s)

    def root(self, X_new: np.ndarray, C: np.ndarray) -> np.ndarray:
        """F, such that FFᵀ is the added covariance at these points. C is k(X_new, X)."""
        J = self._slopes(X_new, C) - C @ self.shifts
        return J - (J @ self.directions.T * self.settled) @ self.directions

    def _slopes(self, A: np.ndarray, C: np.ndarray) -> np.ndarray:
        """How mean + Cα moves, with α held still, for one deviation of each hyper-parameter."""
        M = C * self.alpha
        by_length = weighted_gaps(M, A, self.X, self.kernel.ell)
        by_average = by_length @ (self.deviations[:-4] > 0)
        slopes = by_length, 2 * M.sum(axis=1), np.zeros(len(A)), by_average, np.ones(len(A))
        return np.column_stack(slopes) * self.deviations
