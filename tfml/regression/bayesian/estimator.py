"""Linear regression that keeps a whole Gaussian over its weights."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.blocks import blocks
from tfml._base.threads import one_blas_thread
from tfml._base.validation import Seed, as_vector, check_integer, check_number, generator
from tfml.probability.gaussians.checks import aligned_gaussian, as_covariance
from tfml.probability.gaussians.lecture import condition_gaussian, covariance_root, mvn_logpdf
from tfml.regression.bayesian.variances import Variances, fit_variances
from tfml.regression.checks import check_noise_can_be_fitted, check_size
from tfml.regression.linear.estimator import LinearModel
from tfml.regression.linear.squared_error import EPSILON, SquaredError


class BayesianLinearRegression(LinearModel):
    """y = Xw + b + noise, with the prior w ~ N(m0, S0) and a flat prior on the intercept b.

    Parameters
    ----------
    m0 : float or array of shape (D,)
        The prior mean.
    S0 : float, or array of shape (D,) or (D, D), optional
        The prior covariance: one variance, one for each column, or a matrix. None gives the
        weights of the standardised columns one variance, chosen by marginal likelihood.
    noise_var : float, optional
        σ². None chooses it by marginal likelihood.
    fit_intercept : bool
        False leaves b out, as the slides do.

    Attributes
    ----------
    coef_, intercept_ : array of shape (D,), and float
        The posterior means of w and b, under the likeliest variances.
    coef_covariance_, noise_var_ : array of shape (D, D), and float
        The covariance of w about ``coef_``, and σ². Variances that were not given are uncertain
        too, so these two are averaged over their possible values.
    log_marginal_likelihood_ : float
        log p(y) at its highest. With an intercept, it is that of y less its mean.

    Examples
    --------
    The prior says w = 1 and the one point says w = 3. They are equally sure, so w = 2.

    >>> model = BayesianLinearRegression(m0=1, S0=1, noise_var=1, fit_intercept=False)
    >>> model.fit([[1]], [3]).coef_, model.coef_covariance_
    (array([2.]), array([[0.5]]))
    """

    _unseen: tuple[np.ndarray, np.ndarray] | None = None  # Only with more columns than rows.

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

        Parameters
        ----------
        X : array or frame of shape (P, D)
            New examples.
        return_std : bool
            Whether to return the standard deviation too.
        noise : bool
            True gives the spread of a new observation, and False that of the line itself.

        Returns
        -------
        mean, std : arrays of shape (P,)
            Without ``return_std``, only the mean is returned.
        """
        X = self._new_matrix(X, keep_float32=True)
        mean = self._line(X)
        if not return_std:
            return mean
        variance = np.full(len(mean), self._offset_var + noise * self.noise_var_)
        for rows in blocks(len(X), X.shape[1], at_least=256):
            spread = self._spread(X[rows] - self._x_mean)
            variance[rows] += np.einsum("pd,pd->p", spread, spread)
        return mean, np.sqrt(variance)

    def sample(self, X: Any, n: int = 1, random_state: Seed = None) -> np.ndarray:
        """Draw lines from the posterior, without noise.

        Parameters
        ----------
        X : array or frame of shape (P, D)
            Where to evaluate them.
        n : int
            How many to draw.
        random_state : int, Generator or None
            The same number gives the same lines.

        Returns
        -------
        f : array of shape (n, P)
            The values of one line in each row.
        """
        X, rng = self._new_matrix(X), generator(random_state)
        spread = self._spread(X - self._x_mean)
        z = rng.standard_normal((check_integer("n", n), spread.shape[1]))
        offsets = rng.normal(scale=np.sqrt(self._offset_var), size=(n, 1))
        return self._line(X) + z @ spread.T + offsets

    @property
    def coef_covariance_(self) -> np.ndarray:
        self._check_fitted()
        root = self._spread(np.eye(self.n_features_in_))
        return root @ root.T

    def _spread(self, X: np.ndarray) -> np.ndarray:
        """F, such that FFᵀ is the covariance of Xw."""
        if self._unseen is None:
            return X @ self._root
        L, Vt = self._unseen  # Outside the few directions Vt that the rows span, the prior stands.
        prior = X * L if L.ndim == 1 else X @ L
        return np.hstack([X @ self._root, prior - prior @ Vt.T @ Vt])

    def _weights(self, error: SquaredError, X: Any) -> np.ndarray:
        check_size(error.D, "X", "Use Ridge, or GaussianProcess(Linear()).", what="columns")
        check_noise_can_be_fitted(error.N, self.noise_var)
        # All that the N values say about w is in D combinations of them: z = Rw + noise.
        R, z, remainder = error.triangle
        m0, S0 = aligned_gaussian(self.m0, self.S0, X, "m0", "S0")
        m0 = as_vector(np.full(error.D, m0) if np.ndim(m0) == 0 else m0, "m0", length=error.D)
        L = _standardizing_root(error) if S0 is None else _prior_root(S0, error.D)
        # With w = m0 + Lu, the prior of u is spherical, and the SVD makes its parts independent.
        U, s, Vt = np.linalg.svd(R * L if L.ndim == 1 else R @ L, full_matrices=False)
        s[s < EPSILON * error.D * s[0]] = 0
        surprise, axes = (z - R @ m0) @ U, (Vt * L).T if L.ndim == 1 else L @ Vt.T
        others = max(error.N - error.center - len(s), 0)
        given = None if self.noise_var is None else check_number("noise_var", self.noise_var)
        (strength, noise_var), candidates, chances = fit_variances(
            s, surprise, remainder, len(s) + others, self.S0 is not None, given
        )

        # Now surprise = s · u + noise, so u and the surprise are jointly Gaussian.
        zeros, B = np.zeros(len(s)), strength * s**2 + noise_var
        A, C = np.full(len(s), strength), np.diag(strength * s)
        with one_blas_thread():  # In a run of fits, SciPy's idle threads would fight NumPy's.
            u, _ = condition_gaussian.unchecked(zeros, zeros, A, np.diag(B), C, surprise)
        explained = mvn_logpdf.unchecked(surprise[None], zeros, B)[0]
        unexplained = remainder / noise_var + others * np.log(2 * np.pi * noise_var)
        self.log_marginal_likelihood_ = float(explained - unexplained / 2)
        self._root = axes @ _error_root(u, s, surprise, candidates, chances)
        unseen = np.sqrt(chances @ candidates.strength) * L, Vt
        self._unseen = unseen if len(s) < error.D else None
        self.noise_var_ = given or float(chances @ candidates.noise)
        self._x_mean, self._offset_var = error.x_mean, error.center * self.noise_var_ / error.N
        return _refined_mean(error, m0, axes, u, s, noise_var / strength)


def _refined_mean(
    error: SquaredError, m0: Any, axes: np.ndarray, u: np.ndarray, s: np.ndarray, penalty: float
) -> np.ndarray:
    """m0 + axes · u, with the digits that rounding took. It is ridge's answer in terms of u."""
    gains = (s > 0) / (s**2 + penalty)

    def step(slope: np.ndarray, _: np.ndarray) -> np.ndarray:
        nonlocal u
        change = gains * (slope @ axes - penalty * u)
        u = u + change
        return axes @ change

    R, z, _ = error.triangle
    size = EPSILON * s[0] ** 2 * gains.max() * np.abs(z).max()
    return error.refined(m0 + axes @ u, step, size, np.abs(R).max(axis=0))


def _error_root(
    u: np.ndarray, s: np.ndarray, surprise: np.ndarray, candidates: Variances, chances: np.ndarray
) -> np.ndarray:
    """A root of the expected squared error of u, averaged over the variances that could be.

    On few rows, the likeliest pair can have the line meet every point and leave no noise. Taken as
    known, it would give a band that misses half of the new values.
    """
    strength, noise = candidates.strength[:, None], candidates.noise[:, None]
    # Here A - C B⁻¹ Cᵀ equals A σ² B⁻¹, and that form keeps its digits when it is tiny.
    gains = strength / (strength * s**2 + noise)
    deviations = np.sqrt(chances @ (gains * noise))
    gaps = np.sqrt(chances)[:, None] * (gains * s * surprise - u) / deviations
    return deviations[:, None] * np.linalg.cholesky(np.eye(len(u)) + gaps.T @ gaps)


def _standardizing_root(error: SquaredError) -> np.ndarray:
    """Prior deviations under which every column matters equally, whatever its unit."""
    spread = np.linalg.norm(error.triangle[0], axis=0) / np.sqrt(error.N)
    return (spread > 0) / np.where(spread > 0, spread, 1)


def _prior_root(S0: Any, D: int) -> np.ndarray:
    """L with LLᵀ = S0, or only its diagonal if S0 is only variances."""
    if np.ndim(S0) == 2:
        return covariance_root(as_covariance(S0, "S0", D))
    variances = as_vector(np.full(D, S0) if np.ndim(S0) == 0 else S0, "S0", length=D)
    if variances.min() < 0:
        raise ValueError(f"S0 holds variances, so it cannot be negative; got {variances.min():g}.")
    return np.sqrt(variances)
