"""Linear regression that keeps a whole Gaussian over its weights."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, optimize

from tfml._base.validation import Seed, as_vector, check_integer, check_number, generator
from tfml.probability.gaussian import Observation, aligned_gaussian, as_covariance, covariance_root
from tfml.regression.estimators import LinearModel
from tfml.regression.predictive import check_noise_can_be_fitted, check_size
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
        X = self._new_matrix(X)
        mean = X @ self.coef_ + self.intercept_
        if not return_std:
            return mean
        spread = (X - self._x_mean) @ self._root
        variance = np.einsum("pd,pd->p", spread, spread) + self._offset_var
        return mean, np.sqrt(variance + noise * self.noise_var_)

    def sample(self, X: Any, n: int = 1, random_state: Seed = None) -> np.ndarray:
        """n functions drawn from the posterior, as an (n, len(X)) array, without noise."""
        X, rng = self._new_matrix(X), generator(random_state)
        z = rng.standard_normal((check_integer("n", n), self._root.shape[1]))
        offsets = rng.normal(scale=np.sqrt(self._offset_var), size=(n, 1))
        return X @ self.coef_ + self.intercept_ + z @ self._root.T @ (X - self._x_mean).T + offsets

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
        U, s, Vt = linalg.svd(R @ L, check_finite=False)
        surprise, L = (z - R @ m0) @ U, L @ Vt.T
        others = max(error.N - error.center - len(s), 0)
        strength, noise_var = self._variances(s, surprise, remainder, others)

        seen = Observation(0.0, np.diag(strength * s**2 + noise_var), surprise)
        C = strength * np.eye(error.D, len(s)) * s
        # A - C B⁻¹ Cᵀ is diagonal here. Written as a quotient, it keeps its digits when it is tiny.
        variances = np.full(error.D, strength)
        variances[: len(s)] *= noise_var / (strength * s**2 + noise_var)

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

        def cost(log_variances: np.ndarray) -> tuple[float, np.ndarray]:
            strength, noise = np.exp(log_variances)
            B = strength * s**2 + noise
            value = (surprise**2 / B + np.log(B)).sum() + remainder / noise + others * np.log(noise)
            slope = (1 - surprise**2 / B) / B
            by_noise = noise * slope.sum() - remainder / noise + others
            return value - N * np.log(y_var), np.array([strength * slope @ s**2, by_noise])

        strengths = y_var * np.logspace(-10, 10, 11) if self.S0 is None else np.ones(1)
        if self.noise_var is None:
            noises = y_var * np.geomspace(LEAST_NOISE, 4, 8)
        else:
            noises = np.array([check_number("noise_var", self.noise_var) or LEAST_NOISE * y_var])
        if len(strengths) == len(noises) == 1:
            return 1.0, float(noises[0])
        grid = np.log([(strength, noise) for strength in strengths for noise in noises])
        start = min(grid, key=lambda point: cost(point)[0])
        bounds = list(zip(grid[0], grid[-1], strict=True))
        best = optimize.minimize(cost, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-13)
        strength, noise = np.exp(best.x)
        return float(strength), float(noise)


def _standardizing_root(error: SquaredError) -> np.ndarray:
    """Prior deviations under which every column matters equally, whatever its unit."""
    spread = np.linalg.norm(error.triangle[0], axis=0) / np.sqrt(error.N)
    varies = spread > 1e-14 * np.abs(error.x_mean)
    return np.diag(varies / np.where(varies, spread, 1))


def _prior_root(S0: Any, D: int) -> np.ndarray:
    if np.ndim(S0) < 2:
        S0 = np.diag(as_vector(np.full(D, S0) if np.ndim(S0) == 0 else S0, "S0", length=D))
    return covariance_root(as_covariance(S0, "S0", D))
