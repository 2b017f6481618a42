"""Gaussian-process regression as an estimator."""

from typing import Any, Self

import numpy as np

from tfml._base.blocks import blocks
from tfml._base.threads import map_blocks, one_blas_thread
from tfml._base.validation import Seed, check_number
from tfml.probability.gaussian import SMALL, draws
from tfml.regression.estimators import Regressor
from tfml.regression.evidence import best_hyperparameters, observe, spread_of
from tfml.regression.kernel_algebra import Kernel
from tfml.regression.kernels import SquaredExponential
from tfml.regression.limits import check_noise_can_be_fitted, check_size


class GaussianProcess(Regressor):
    """y = f(x) + noise, where f is drawn from a Gaussian process. It takes up to 10,000 rows.

    Parameters
    ----------
    kernel : Cov[f(x), f(x')]. None is a squared exponential with one length for each column.
    noise_var : σ². None fits it; a number is kept, and 0 makes f pass through the data.
    mean : the prior mean of f. None is the average of y.
    optimize : whether to fit the kernel's hyper-parameters by marginal likelihood.

    Attributes
    ----------
    kernel_, noise_var_, mean_ : the values that predictions use.
    log_marginal_likelihood_ : log p(y) with those values.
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
        inputs, y = self._training_data(X, y)
        inputs = inputs.astype(float)
        check_size(
            len(y), "X", "Use a sample of them, or BayesianLinearRegression on basis functions."
        )
        check_noise_can_be_fitted(len(y), self.noise_var)
        mean = float(y.mean()) if self.mean is None else check_number("mean", self.mean, -np.inf)
        if self.noise_var == 0:
            inputs, y = _without_repeats(inputs, y)
        with one_blas_thread(when=self.optimize and len(y) < SMALL):
            kernel, noise_var = self._hyperparameters(inputs, y - mean, given=X)
        seen = observe(kernel, inputs, y - mean, noise_var)[0]
        if self.noise_var == 0:
            _check_passes_through(seen.mean(0.0, kernel(inputs)), y - mean)
        self._seen = seen
        self.kernel_, self.noise_var_, self.mean_ = kernel, noise_var, mean
        self.X_train_, self.y_train_ = inputs, y.copy()
        self.log_marginal_likelihood_ = seen.log_density()
        self._note_columns(X, inputs.shape[1])
        return self

    def predict(
        self, X: Any, return_std: bool = False, return_cov: bool = False, *, noise: bool = True
    ) -> Any:
        """The predictive mean and, if asked, its standard deviation or its covariance.

        Those are the spread of new observations; with ``noise=False``, of the function itself.
        """
        X, seen = self._new_matrix(X), self._seen
        noise_var = noise * self.noise_var_
        if return_std and return_cov:
            raise ValueError("Ask for return_std or return_cov, not both.")
        if return_cov:
            check_size(len(X), "X", "Use fewer points, or return_std.")
            C, A = self.kernel_(X, self.X_train_), self.kernel_(X) + noise_var * np.eye(len(X))
            return seen.mean(self.mean_, C), seen.covariance(A, C)

        def predicted(block: slice) -> list[np.ndarray]:
            with one_blas_thread(when=return_std):  # Keeps the cores free for SciPy's solve.
                C = self.kernel_(X[block], self.X_train_)
                mean = seen.mean(self.mean_, C)
            if not return_std:
                return [mean]
            return [mean, np.sqrt(seen.covariance(self.kernel_.diagonal(X[block]), C) + noise_var)]

        pieces = list(blocks(len(X), len(self.X_train_), at_least=256))
        columns = np.hstack(list(map_blocks(predicted, pieces)))
        return tuple(columns) if return_std else columns[0]

    def sample(self, X: Any, n: int = 1, random_state: Seed = None) -> np.ndarray:
        """n functions drawn from the posterior, as an (n, len(X)) array, without noise."""
        with one_blas_thread(when=len(self._new_matrix(X)) < SMALL):
            mean, covariance = self.predict(X, return_cov=True, noise=False)
            return draws(mean, covariance, n, random_state)

    def _hyperparameters(self, X: np.ndarray, y: np.ndarray, given: Any) -> tuple[Kernel, float]:
        kernel, noise_var = self.kernel, self.noise_var
        if kernel is None:
            kernel = SquaredExponential(np.ones(X.shape[1]))._sized_to(X, np.sqrt(spread_of(y)), 1)
        elif not isinstance(kernel, Kernel):
            raise TypeError(
                "kernel must be built from tfml.regression's SquaredExponential, Periodic and "
                f"Linear; got {kernel!r}. gp_predict takes any function."
            )
        kernel = kernel._matched_to(given)
        kernel(X[:1])  # Says so if the kernel is for another number of columns.
        if noise_var is not None:
            noise_var = check_number("noise_var", noise_var)
        if self.optimize:
            return best_hyperparameters(
                kernel, X, y, noise_var, trust_kernel=self.kernel is not None
            )
        if noise_var is None:
            raise ValueError("With optimize=False nothing is fitted, so give a noise_var.")
        return kernel, noise_var

    def _state(self) -> dict[str, Any]:
        return {name: value for name, value in super()._state().items() if name != "_seen"}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        if self.__sklearn_is_fitted__():
            centered = self.y_train_ - self.mean_
            self._seen = observe(self.kernel_, self.X_train_, centered, self.noise_var_)[0]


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
