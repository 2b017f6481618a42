"""Linear regression that keeps a whole Gaussian over its weights."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from tfml._base.blocks import shifted_blocks
from tfml._base.threads import one_blas_thread
from tfml._base.validation import Seed, as_vector, check_integer, check_number, generator
from tfml.probability.gaussian import (
    SMALL,
    Observation,
    aligned_gaussian,
    as_covariance,
    covariance_root,
)
from tfml.regression.estimators import LinearModel
from tfml.regression.limits import check_noise_can_be_fitted, check_size
from tfml.regression.squared_error import SquaredError

# Noise-free data is given this share of y's variance as noise, which keeps every logarithm finite.
LEAST_NOISE = 1e-14


class BayesianLinearRegression(LinearModel):
    """y = Xw + b + noise, with the prior w ~ N(m0, S0) and a flat prior on the intercept b.

    Parameters
    ----------
    m0 : the prior mean, a number or (D,).
    S0 : the prior covariance: one variance, (D,) variances or a (D, D) matrix. None gives the
        weights of the standardised columns one variance, chosen by marginal likelihood.
    noise_var : σ². None chooses it by marginal likelihood.
    fit_intercept : False leaves b out, as the slides do.

    Attributes
    ----------
    coef_, coef_covariance_ : the posterior mean and covariance of w.
    intercept_, noise_var_ : the posterior mean of b, and the σ² that was used.
    log_marginal_likelihood_ : log p(y). With an intercept, that of y less its mean.
    """

    def __init__(
        self,
        m0: ArrayLike = 0.0,
        S0: ArrayLike | None = None,
        noise_var: float | None = None,
        *,
        fit_intercept: bool = True,
    ) -> None:
        self.m0 = m0
        self.S0 = S0
        self.noise_var = noise_var
        self.fit_intercept = fit_intercept

    def predict(self, X: Any, return_std: bool = False, *, noise: bool = True) -> Any:
        """The predictive mean and, if asked, its standard deviation.

        That is the spread of a new observation; with ``noise=False``, of the line itself.
        """
        X = self._new_matrix(X, keep_float32=True)
        mean = self._line(X)
        if not return_std:
            return mean
        variance = np.full(len(mean), self._offset_var + noise * self.noise_var_)
        for rows, centered in shifted_blocks(X, self._x_mean, at_least=256):
            spread = centered @ self._root
            variance[rows] += np.einsum("pd,pd->p", spread, spread)
        return mean, np.sqrt(variance)

    def sample(self, X: Any, n: int = 1, random_state: Seed = None) -> np.ndarray:
        """n functions drawn from the posterior, as an (n, len(X)) array, without noise."""
        X, rng = self._new_matrix(X), generator(random_state)
        z = rng.standard_normal((check_integer("n", n), self._root.shape[1]))
        offsets = rng.normal(scale=np.sqrt(self._offset_var), size=(n, 1))
        return self._line(X) + z @ self._root.T @ (X - self._x_mean).T + offsets

    @property
    def coef_covariance_(self) -> np.ndarray:
        self._check_fitted()
        return self._root @ self._root.T

    def _weights(self, error: SquaredError, X: Any) -> np.ndarray:
        check_size(error.D, "X", "Use Ridge, or GaussianProcess(Linear()).", what="columns")
        check_noise_can_be_fitted(error.N, self.noise_var)
        # All that the N values say about w is in D combinations of them: z = Rw + noise.
        R, z, remainder = error.triangle
        m0, S0 = aligned_gaussian(self.m0, self.S0, X, "m0", "S0")
        m0 = as_vector(np.full(error.D, m0) if np.ndim(m0) == 0 else m0, "m0", length=error.D)
        L = _standardizing_root(error) if S0 is None else _prior_root(S0, error.D)
        # With w = m0 + Lu, the prior of u is spherical, and the SVD makes its parts independent.
        with one_blas_thread(when=50 < error.D < SMALL):
            U, s, Vt = linalg.svd(R * L if L.ndim == 1 else R @ L, check_finite=False)
            surprise, L = (z - R @ m0) @ U, (Vt * L).T if L.ndim == 1 else L @ Vt.T
        others = max(error.N - error.center - len(s), 0)
        strength, noise_var = self._variances(s, surprise, remainder, others)

        seen = Observation(0.0, np.diag(strength * s**2 + noise_var), surprise)
        C = strength * np.eye(error.D, len(s)) * s
        # Here A - C B⁻¹ Cᵀ equals A σ² B⁻¹, and that form keeps its digits when it is tiny.
        variances = np.full(error.D, strength)
        variances[: len(s)] *= noise_var * seen.solve(np.ones(len(s)))

        unexplained = remainder / noise_var + others * np.log(2 * np.pi * noise_var)
        self.log_marginal_likelihood_ = float(seen.log_density() - unexplained / 2)
        self.noise_var_, self._root = noise_var, L * np.sqrt(variances)
        self._x_mean, self._offset_var = error.x_mean, error.center * noise_var / error.N
        return m0 + L @ seen.mean(0.0, C)

    def _variances(
        self, s: np.ndarray, surprise: np.ndarray, remainder: float, others: int
    ) -> tuple[float, float]:
        """The prior covariance's factor, and σ²: as given, or those that make y most likely."""
        N = len(s) + others
        y_var = float(surprise @ surprise + remainder) / N or 1.0

        least = LEAST_NOISE * y_var
        given = (
            None if self.noise_var is None else check_number("noise_var", self.noise_var) or least
        )
        if given and self.S0 is not None:
            return 1.0, given

        # One number is searched for: the ratio of the two. The best σ² for a ratio has a formula.
        if self.S0 is not None:
            low, high = 1 / (4 * y_var), 1 / least
        else:
            low, high = 1e-10 * y_var / (given or y_var), 1e10 * y_var / (given or least)
        grid = np.linspace(np.log(low), np.log(high), 100)
        for _ in range(7):  # Each grid spans the neighbours of the last one's best point.
            ratios = np.exp(grid)
            B = 1 + np.outer(ratios, s**2)  # In units of σ².
            misfit = (1 / B) @ surprise**2 + remainder
            if self.S0 is not None:
                noise = 1 / ratios
            else:
                noise = np.full(len(grid), given) if given else np.maximum(misfit / N, least)
            best = (misfit / noise + N * np.log(noise / y_var) + np.log(B).sum(axis=1)).argmin()
            grid = np.linspace(grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)], 31)
        return float(ratios[best] * noise[best]), float(noise[best])


def _standardizing_root(error: SquaredError) -> np.ndarray:
    """Prior deviations under which every column matters equally, whatever its unit."""
    spread = np.linalg.norm(error.triangle[0], axis=0) / np.sqrt(error.N)
    varies = spread > 1e-14 * np.abs(error.x_mean)
    return varies / np.where(varies, spread, 1)


def _prior_root(S0: Any, D: int) -> np.ndarray:
    """L with LLᵀ = S0, or only its diagonal if S0 is only variances."""
    if np.ndim(S0) == 2:
        return covariance_root(as_covariance(S0, "S0", D))
    variances = as_vector(np.full(D, S0) if np.ndim(S0) == 0 else S0, "S0", length=D)
    if variances.min() < 0:
        raise ValueError(f"S0 holds variances, so it cannot be negative; got {variances.min():g}.")
    return np.sqrt(variances)
