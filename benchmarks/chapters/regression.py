"""Linear models and Gaussian processes, beside scikit-learn."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import linear_model
from sklearn.datasets import load_diabetes
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ExpSineSquared, WhiteKernel

from benchmarks.inputs import standardized
from benchmarks.job import Job, shape
from tfml import regression
from tfml.datasets import load_co2, load_concrete
from tfml.regression import GaussianProcess, Periodic, SquaredExponential


def jobs(data: Path | None) -> Iterator[Job]:
    table = standardized(load_concrete())
    concrete, tall = (table[:, :-1], table[:, -1]), correlated(200_000, 100)
    for X, y in concrete, tall:
        yield linear(regression.Ridge(0.1), linear_model.Ridge(0.1 * len(y)), X, y)
    yield linear(regression.LinearRegression(), linear_model.LinearRegression(), *tall)
    yield linear(regression.BayesianLinearRegression(), linear_model.BayesianRidge(), *tall)
    wide = correlated(100, 5000)
    yield linear(regression.BayesianLinearRegression(), linear_model.BayesianRidge(), *wide)
    for X, y in tall, correlated(200, 2000):
        yield linear(regression.Lasso(0.1), linear_model.Lasso(0.05), X, y)
    yield ridge_function(*tall)
    yield from map(lasso_path, *zip(concrete, correlated(200, 2000), strict=True))
    yield from co2()
    diabetes = standardized(load_diabetes(as_frame=True).frame)
    yield band("500 concretes", table, 500)
    yield band("30 patients", diabetes, 30)


def band(name: str, table: np.ndarray, N: int) -> Job:
    """The default fit, and its 95% band on the other rows. regression_bands.py has more sets."""
    theirs = GaussianProcessRegressor(1.0 * RBF(np.ones(table.shape[1] - 1)) + WhiteKernel())

    def fitted(model: Any, seed: int) -> tuple[Any, np.ndarray]:
        train, test = np.split(np.random.default_rng(seed).permutation(table), [N])
        return model.fit(train[:, :-1], train[:, -1]), test

    def covered(result: tuple[Any, np.ndarray]) -> float:
        model, test = result
        mean, std = model.predict(test[:, :-1], return_std=True)
        return np.mean(np.abs(test[:, -1] - mean) < 1.96 * std)

    ours, peers = partial(fitted, GaussianProcess()), {"sklearn": partial(fitted, theirs)}
    return Job("`GaussianProcess`", name, ours, peers, "covers", covered)


def correlated(N: int, D: int) -> tuple[np.ndarray, np.ndarray]:
    """Columns that share five factors, a tenth of which matter."""
    rng = np.random.default_rng(N + D)
    X = rng.normal(size=(N, D)) + 0.5 * rng.normal(size=(N, 5)) @ rng.normal(size=(5, D))
    return X, X @ (rng.normal(size=D) * (rng.random(D) < 0.1)) + rng.normal(size=N)


def linear(ours: Any, theirs: Any, X: np.ndarray, y: np.ndarray) -> Job:
    return Job(
        f"`{type(ours).__name__}`",
        shape(X),
        lambda _: ours.fit(X, y),
        {"sklearn": lambda _: theirs.fit(X, y)},
        "R²",
        lambda model: model.score(X, y),
    )


def ridge_function(X: np.ndarray, y: np.ndarray) -> Job:
    peers = {"sklearn": lambda _: linear_model.ridge_regression(X, y, 0.1 * len(y))}
    return Job("`ridge_fit`", shape(X), lambda _: regression.ridge_fit(X, y, 0.1), peers)


def lasso_path(X: np.ndarray, y: np.ndarray) -> Job:
    lambdas = 2 * np.abs(X.T @ y).max() / len(y) * np.logspace(0, -3, 100)

    def mean_loss(path: np.ndarray) -> float:
        return np.mean(((path @ X.T - y) ** 2).mean(axis=1) + lambdas * np.abs(path).sum(axis=1))

    return Job(
        "`lasso_path`",
        shape(X),
        lambda _: regression.lasso_path(X, y, lambdas),
        {"sklearn": lambda _: linear_model.lasso_path(X, y, alphas=lambdas / 2)[1].T},
        "loss",
        mean_loss,
    )


def co2() -> Iterator[Job]:
    months = load_co2().to_numpy()
    X, y = months[:, :1], months[:, 1] - months[:, 1].mean()
    season = SquaredExponential(100, 2) * Periodic(1, 1, fixed=["period", "sigma_f"])
    kernel = SquaredExponential(50, 50) + season + SquaredExponential(1, 0.5)
    their_season = 2**2 * RBF(100) * ExpSineSquared(1, 1, periodicity_bounds="fixed")
    their_kernel = 50**2 * RBF(50) + their_season + 0.5**2 * RBF(1) + WhiteKernel(0.1)
    yield process("CO₂", GaussianProcess(kernel), GaussianProcessRegressor(their_kernel), X, y)

    grid = np.linspace(X.min(), X.max() + 10, 2000)[:, None]
    fixed = GaussianProcessRegressor(their_kernel, optimizer=None)
    peers = {"sklearn": lambda _: fixed.fit(X, y).predict(grid, return_cov=True)}
    given = "CO₂, 2,000 points"
    yield Job(
        "`gp_predict`", given, lambda _: regression.gp_predict(kernel, X, y, grid, 0.1), peers
    )


def process(name: str, ours: Any, theirs: Any, X: np.ndarray, y: np.ndarray) -> Job:
    peers = {"sklearn": lambda _: theirs.fit(X, y).log_marginal_likelihood_value_}
    call = "`GaussianProcess`"
    return Job(call, name, lambda _: ours.fit(X, y).log_marginal_likelihood_, peers, "log-p")
