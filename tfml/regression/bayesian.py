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
from tfml.regression.variances import Variances, fit_variances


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
    coef_, intercept_ : the posterior means of w and b, under the likeliest variances.
    coef_covariance_, noise_var_ : the covariance of w about ``coef_``, and σ². Variances that were
        not given are uncertain too, so these two are averaged over their possible values.
    log_marginal_likelihood_ : log p(y) at its highest. With an intercept, that of y less its mean.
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
        given = None if self.noise_var is None else check_number("noise_var", self.noise_var)
        (strength, noise_var), candidates, chances = fit_variances(
            s, surprise, remainder, len(s) + others, self.S0 is not None, given
        )

        seen = Observation(0.0, np.diag(strength * s**2 + noise_var), surprise)
        u = seen.mean(0.0, strength * np.eye(error.D, len(s)) * s)
        unexplained = remainder / noise_var + others * np.log(2 * np.pi * noise_var)
        self.log_marginal_likelihood_ = float(seen.log_density() - unexplained / 2)
        with one_blas_thread(when=50 < error.D < SMALL):
            self._root = L @ _error_root(u, s, surprise, candidates, chances)
        self.noise_var_ = given or float(chances @ candidates.noise)
        self._x_mean, self._offset_var = error.x_mean, error.center * self.noise_var_ / error.N
        return m0 + L @ u


def _error_root(
    u: np.ndarray, s: np.ndarray, surprise: np.ndarray, candidates: Variances, chances: np.ndarray
) -> np.ndarray:
    """A root of the expected squared error of u, averaged over the variances that could be.

    On few rows, the likeliest pair can have the line meet every point and leave no noise. Taken as
    known, it would give a band that misses half of the new values.
    """
    s, surprise = (np.append(each, np.zeros(len(u) - len(s))) for each in (s, surprise))
    strength, noise = candidates.strength[:, None], candidates.noise[:, None]
    # Here A - C B⁻¹ Cᵀ equals A σ² B⁻¹, and that form keeps its digits when it is tiny.
    gains = strength / (strength * s**2 + noise)
    deviations = np.sqrt(chances @ (gains * noise))
    gaps = np.sqrt(chances)[:, None] * (gains * s * surprise - u) / deviations
    return deviations[:, None] * np.linalg.cholesky(np.eye(len(u)) + gaps.T @ gaps)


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
