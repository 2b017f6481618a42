"""Gaussian-process regression as an estimator."""

from typing import Any, Self

import numpy as np

from tfml._base.blocks import blocks
from tfml._base.rounding import constant_columns, rounding_of
from tfml._base.threads import one_blas_thread
from tfml._base.validation import Seed, check_integer, check_number, generator
from tfml.probability.gaussians.lecture import condition_gaussian, mvn_sample
from tfml.regression.checks import FEWER_ROWS, check_noise_can_be_fitted, check_size
from tfml.regression.gaussian_process._fast import WORTH_KEEPING, observe
from tfml.regression.gaussian_process.doubt import Doubt
from tfml.regression.gaussian_process.hyperparameters import likeliest, most_probable, spread_of
from tfml.regression.gaussian_process.kernel_algebra import Kernel
from tfml.regression.gaussian_process.kernels import SquaredExponential
from tfml.regression.gaussian_process.lecture import log_evidence
from tfml.regression.regressor import Regressor


class GaussianProcess(Regressor):
    """y = f(x) + noise, where f is drawn from a Gaussian process. It takes up to 10,000 rows.

    Parameters
    ----------
    kernel : Kernel, optional
        Cov[f(x), f(x')]. None is a squared exponential with one length for each column. It is
        fitted with priors, and its spread includes the doubt that remains about its values. A
        kernel that you give is fitted as in the lecture, by marginal likelihood alone.
    noise_var : float, optional
        σ². None fits it. A number is kept, and 0 makes f pass through the data.
    mean : float, optional
        The prior mean of f. None is the average of y.
    optimize : bool
        Whether to fit the kernel's hyper-parameters.

    Attributes
    ----------
    kernel_, noise_var_, mean_ : Kernel, float and float
        The values that predictions use.
    log_marginal_likelihood_ : float
        log p(y) with those values.
    X_train_, y_train_ : arrays of shapes (N, D) and (N,)
        The training data, which every prediction needs.

    Examples
    --------
    The prior is as sure as the one observation, so the mean there is halfway between 0 and 4.

    >>> from tfml.regression import SquaredExponential
    >>> model = GaussianProcess(SquaredExponential(), noise_var=1, mean=0, optimize=False)
    >>> model.fit([[0]], [4]).predict([[0], [100]])
    array([2., 0.])
    """

    def __init__(
        self,
        kernel: Kernel | None = None,
        noise_var: float | None = None,
        *,
        mean: float | None = None,
        optimize: bool = True,
    ) -> None:
        self.kernel = kernel
        self.noise_var = noise_var
        self.mean = mean
        self.optimize = optimize

    def fit(self, X: Any, y: Any) -> Self:
        """Choose the hyper-parameters that best explain y, and keep the data.

        Parameters
        ----------
        X : array or frame of shape (N, D)
            One example in each row.
        y : array of shape (N,)
            The observed values.

        Returns
        -------
        self : the fitted model
        """
        inputs, y = self._training_data(X, y)
        inputs = inputs.astype(float)
        check_size(len(y), "X", FEWER_ROWS)
        check_noise_can_be_fitted(len(y), self.noise_var)
        mean = float(y.mean()) if self.mean is None else check_number("mean", self.mean, -np.inf)
        if self.noise_var == 0:
            inputs, y = _without_repeats(inputs, y)
        # With dozens of columns, NumPy's and SciPy's threads would fight throughout the climb.
        with one_blas_thread(when=self.optimize and len(y) < 600):
            kernel, noise_var, deviations = self._hyperparameters(inputs, y - mean, given=X)
        seen = observe(kernel, inputs, y - mean, noise_var)
        if self.noise_var == 0:
            _check_passes_through(seen.mean(kernel(inputs)), y - mean)
        doubt = None if deviations is None else Doubt(kernel, inputs, seen, noise_var, deviations)
        self._seen, self._doubt, self._deviations = seen, doubt, deviations
        self.kernel_, self.noise_var_, self.mean_ = kernel, noise_var, mean
        self.X_train_, self.y_train_ = inputs, y.copy()
        self.log_marginal_likelihood_ = log_evidence.unchecked(seen.L, y - mean)
        self._note_columns(X, inputs.shape[1])
        return self

    def predict(
        self, X: Any, return_std: bool = False, return_cov: bool = False, *, noise: bool = True
    ) -> Any:
        """The predictive mean and, if asked, its standard deviation or its covariance.

        Parameters
        ----------
        X : array or frame of shape (P, D)
            New examples.
        return_std, return_cov : bool
            Whether to return the standard deviation too, or else the covariance.
        noise : bool
            True gives the spread of new observations, and False that of the function itself.

        Returns
        -------
        mean : array of shape (P,)
            It is returned alone if no spread was asked for.
        spread : array of shape (P,) or (P, P)
            The standard deviation or the covariance.
        """
        X = self._new_matrix(X)
        noise_var = noise * self.noise_var_
        if return_std and return_cov:
            raise ValueError("Ask for return_std or return_cov, not both.")
        if return_cov:
            check_size(len(X), "X", "Use fewer points, or return_std.")
            mean, covariance = self._condition(X, self.kernel_(X))
            return mean, covariance + noise_var * np.eye(len(X))
        mean, variance = np.empty((2, len(X)))
        for rows in blocks(len(X), len(self.X_train_), at_least=256):
            if return_std:
                mean[rows], variance[rows] = self._condition(
                    X[rows], self.kernel_.diagonal(X[rows])
                )
            else:
                mean[rows] = self.mean_ + self._seen.mean(self.kernel_(X[rows], self.X_train_))
        return (mean, np.sqrt(variance + noise_var)) if return_std else mean

    def sample(self, X: Any, n: int = 1, random_state: Seed = None) -> np.ndarray:
        """Draw functions from the posterior, without noise.

        Parameters
        ----------
        X : array or frame of shape (P, D)
            Where to evaluate them.
        n : int
            How many to draw.
        random_state : int, Generator or None
            The same number gives the same functions.

        Returns
        -------
        f : array of shape (n, P)
            The values of one function in each row.
        """
        mean, covariance = self.predict(X, return_cov=True, noise=False)
        return mvn_sample.unchecked(
            mean, covariance, check_integer("n", n), generator(random_state)
        )

    def _condition(self, X: np.ndarray, A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The posterior mean and covariance of f at X, where its prior covariance is A."""
        C, seen = self.kernel_(X, self.X_train_), self._seen
        if len(self.X_train_) >= WORTH_KEEPING:
            mean, spread = self.mean_ + seen.mean(C), seen.covariance(A, C)
        else:
            a, B = self.mean_, seen.L @ seen.L.T
            mean, spread = condition_gaussian.unchecked(a, a, A, B, C, self.y_train_)
        if self._doubt:
            F = self._doubt.root(X, C)
            spread += np.sum(F**2, axis=1) if A.ndim == 1 else F @ F.T
        return mean, spread

    def _hyperparameters(
        self, X: np.ndarray, y: np.ndarray, given: Any
    ) -> tuple[Any, float, np.ndarray | None]:
        """The kernel, σ² and, if the default kernel was fitted, the deviations of ``Doubt``."""
        kernel, noise_var = self.kernel, self.noise_var
        if noise_var is not None:
            noise_var = check_number("noise_var", noise_var)
        if kernel is None:
            varies = ~constant_columns(X, rounding_of(given))
            if self.optimize:
                _, fitted, noise, prior = most_probable(X, y, noise_var, varies)
                assert prior
                deviations = prior.deviations(np.append(fitted.theta, np.log(noise)))
                unknown = [*varies, True, noise_var is None, True, self.mean is None]
                return fitted, noise, np.append(deviations, np.sqrt(spread_of(y))) * unknown
            kernel = SquaredExponential(np.ones(X.shape[1]))
            kernel = kernel.sized_to(X * varies, np.sqrt(spread_of(y)), 1)
        elif not isinstance(kernel, Kernel):
            raise TypeError(
                "kernel must be built from tfml.regression's SquaredExponential, Periodic and "
                f"Linear; got {kernel!r}. gp_predict takes any function."
            )
        kernel = kernel.matched_to(given)
        kernel(X[:1])  # Says so if the kernel is for another number of columns.
        if self.optimize:
            _, kernel, noise_var, _ = likeliest(kernel, X, y, noise_var)
        elif noise_var is None:
            raise ValueError("With optimize=False nothing is fitted, so give a noise_var.")
        return kernel, noise_var, None

    def _state(self) -> dict[str, Any]:
        rebuilt = "_seen", "_doubt"
        return {name: value for name, value in super()._state().items() if name not in rebuilt}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if self.__sklearn_is_fitted__():
            kernel, X, noise_var = self.kernel_, self.X_train_, self.noise_var_
            self._seen = observe(kernel, X, self.y_train_ - self.mean_, noise_var)
            self._doubt = None
            if (deviations := state.get("_deviations")) is not None:
                self._doubt = Doubt(kernel, X, self._seen, noise_var, deviations)


def _check_passes_through(fitted: np.ndarray, y: np.ndarray) -> None:
    miss = np.abs(fitted - y).max()
    if miss > 0.01 * np.sqrt(spread_of(y)):
        raise ValueError(
            f"With noise_var=0 the function must meet every point, but this kernel cannot pass "
            f"through the data: it misses by up to {miss:.3g}. Leave noise_var as None to fit it."
        )


def _without_repeats(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Without noise, a repeated input tells nothing new, and must repeat its value."""
    _, first, copy_of = np.unique(X, axis=0, return_index=True, return_inverse=True)
    differs = np.abs(y - y[first][copy_of]) > 1e-9 * np.abs(y).max()
    if differs.any():
        row = differs.argmax()
        raise ValueError(
            f"Rows {first[copy_of[row]]} and {row} have the same input and different y, which "
            "noise_var=0 rules out. Leave noise_var as None to fit it."
        )
    return X[np.sort(first)], y[np.sort(first)]
