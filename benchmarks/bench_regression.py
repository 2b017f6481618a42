"""Regression beside scikit-learn. With a data folder, it reads mauna-loa-co2/co2_mm_mlo.csv."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ExpSineSquared, WhiteKernel

from benchmarks.harness import Row, cold, warm
from tfml import regression
from tfml.datasets import load_co2, load_concrete
from tfml.regression import GaussianProcess, Periodic, SquaredExponential

PEER = "scikit-learn"


def run(data: Path | None) -> Iterator[Row]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield from linear_rows()
        yield from gaussian_process_rows(data)


def correlated(N: int, D: int) -> tuple[np.ndarray, np.ndarray]:
    """Columns that share five factors, a tenth of which matter."""
    rng = np.random.default_rng(N + D)
    X = rng.normal(size=(N, D)) + 0.5 * rng.normal(size=(N, 5)) @ rng.normal(size=(5, D))
    y = X @ (rng.normal(size=D) * (rng.random(D) < 0.1)) + rng.normal(size=N)
    return X, y


def linear_rows() -> Iterator[Row]:
    table = load_concrete().to_numpy()
    concrete = (table[:, :-1] - table[:, :-1].mean(axis=0)) / table[:, :-1].std(axis=0)
    sets = {
        "concrete, 1,030 × 8": (concrete, table[:, -1] - table[:, -1].mean()),
        "2,000 × 200": correlated(2000, 200),
        "100,000 × 100": correlated(100_000, 100),
        "200 × 2,000": correlated(200, 2000),
    }
    for name, (X, y) in sets.items():
        largest = 2 * np.abs(X.T @ y).max() / len(y)
        lambda_ = largest / 100
        for task, ours, theirs, penalty in [
            (
                "Least squares",
                regression.LinearRegression(),
                linear_model.LinearRegression(),
                lambda w: 0,
            ),
            (
                "Ridge",
                regression.Ridge(0.1),
                linear_model.Ridge(0.1 * len(y)),
                lambda w: 0.1 * w @ w,
            ),
            (
                "LASSO",
                regression.Lasso(lambda_),
                linear_model.Lasso(lambda_ / 2),
                partial(l1, lambda_),
            ),
        ]:
            seconds, peer_seconds = (warm(partial(m.fit, X, y), 15, 1.5)[0] for m in (ours, theirs))
            losses = [np.mean((m.predict(X) - y) ** 2) + penalty(m.coef_) for m in (ours, theirs)]
            yield Row(
                f"{task}, {name}",
                seconds,
                PEER,
                peer_seconds,
                *(f"loss {round(v, 12):.8g}" for v in losses),
            )
        yield path_row(name, X, y, largest * np.logspace(0, -3, 100))

    X, y = sets["100,000 × 100"]
    models = regression.BayesianLinearRegression(), linear_model.BayesianRidge()
    seconds, peer_seconds = (
        warm(partial(m.fit, X[:90_000], y[:90_000]), 5, 1.5)[0] for m in models
    )
    scores = [f"held-out R² {m.score(X[90_000:], y[90_000:]):.5f}" for m in models]
    yield Row("Bayesian regression, 90,000 × 100", seconds, PEER, peer_seconds, *scores)

    setup = "import numpy as np; X = np.random.default_rng(0).random((1000, 9))"
    fit = "from {} import Ridge; Ridge().fit(X[:, 1:], X[:, 0])"
    seconds, peer_seconds = (
        cold(setup, fit.format(m)) for m in ("tfml.regression", "sklearn.linear_model")
    )
    yield Row("Import and first ridge fit", seconds, PEER, peer_seconds)


def l1(lambda_: float, w: np.ndarray) -> float:
    return lambda_ * np.abs(w).sum()


def path_row(name: str, X: np.ndarray, y: np.ndarray, lambdas: np.ndarray) -> Row:
    def mean_loss(path: np.ndarray) -> str:
        losses = [np.mean((X @ w - y) ** 2) + l1(v, w) for w, v in zip(path, lambdas, strict=True)]
        return f"mean loss {np.mean(losses):.8g}"

    seconds, ours = warm(lambda: regression.lasso_path(X, y, lambdas), 15, 1.5)
    peer_seconds, theirs = warm(lambda: linear_model.lasso_path(X, y, alphas=lambdas / 2), 15, 1.5)
    task = f"LASSO path of 100 λ, {name}"
    return Row(task, seconds, PEER, peer_seconds, mean_loss(ours), mean_loss(theirs[1].T))


def gaussian_process_rows(data: Path | None) -> Iterator[Row]:
    if data:
        co2 = pd.read_csv(data / "mauna-loa-co2" / "co2_mm_mlo.csv")[["decimal date", "average"]]
    else:
        co2 = load_co2()
    X, y = co2.to_numpy()[:, :1], co2.to_numpy()[:, 1] - co2.to_numpy()[:, 1].mean()
    season = SquaredExponential(100, 2) * Periodic(1, 1, fixed=["period", "sigma_f"])
    ours = GaussianProcess(SquaredExponential(50, 50) + season + SquaredExponential(1, 0.5))
    peer_season = 2**2 * RBF(100) * ExpSineSquared(1, 1, periodicity_bounds="fixed")
    theirs = GaussianProcessRegressor(
        50**2 * RBF(50) + peer_season + 0.5**2 * RBF(1) + WhiteKernel(0.1)
    )
    yield fit_row(f"GP fit, CO₂, {len(X)} months", ours, theirs, X, y)

    grid = np.linspace(X.min(), X.max() + 10, 5000)[:, None]
    seconds, peer_seconds = (warm(partial(m.predict, grid, True), 3)[0] for m in (ours, theirs))
    yield Row("GP mean and deviation at 5,000 points", seconds, PEER, peer_seconds)

    table = load_concrete().sample(500, random_state=0).to_numpy()
    table = (table - table.mean(axis=0)) / table.std(axis=0)
    theirs = GaussianProcessRegressor(1.0 * RBF(np.ones(8)) + WhiteKernel())
    yield fit_row(
        "GP fit, concrete, 500 × 8", GaussianProcess(), theirs, table[:, :-1], table[:, -1]
    )

    rng = np.random.default_rng(0)
    X = rng.uniform(0, 6, (30, 1))
    y = np.sin(X[:, 0]) + rng.normal(0, 0.2, 30)
    theirs = GaussianProcessRegressor(1.0 * RBF() + WhiteKernel())
    yield fit_row("GP fit, 30 points", GaussianProcess(), theirs, X, y - y.mean())


def fit_row(
    task: str, ours: GaussianProcess, theirs: GaussianProcessRegressor, X: np.ndarray, y: np.ndarray
) -> Row:
    seconds, peer_seconds = (warm(partial(m.fit, X, y), 5, 3)[0] for m in (ours, theirs))
    log_p = ours.log_marginal_likelihood_, theirs.log_marginal_likelihood_value_
    return Row(task, seconds, PEER, peer_seconds, *(f"log p(y) {value:.3f}" for value in log_p))
