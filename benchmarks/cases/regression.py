"""tfml.regression beside scikit-learn, SciPy and NumPy."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import linalg
from sklearn import linear_model
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.metrics import pairwise

from benchmarks.sweep.contest import Contest, Score, Shape, cases, saving
from tfml import regression as rg

for _name in rg.__all__:
    getattr(rg, _name)  # The names load lazily, and no import is to be timed.

FLOAT64 = ("float64",)
WIDENED = "tfml widens float32 and multiplies in float64; the peer stays in float32."
FINDING_BLAS = "The first call that limits BLAS to one thread spends 12 ms finding the libraries."
FEW_ROWS = (
    "On a few dozen rows, most of a fit is the Python calls of some 50 likelihood evaluations."
)
CAUSES = {
    **dict.fromkeys(["Ridge.fit", "ridge_fit", "ridge_path"], WIDENED),
    **dict.fromkeys(["Lasso.fit", "lasso_fit", "lasso_path"], WIDENED),
    **dict.fromkeys(["Ridge.predict", "Ridge.score", "BayesianLinearRegression.predict"], WIDENED),
    **dict.fromkeys(["se_kernel", "linear_kernel"], WIDENED),
    "polynomial_features": "tfml calls this same NumPy function, after checking x and widening it.",
    "least_squares": "On a tiny table, tfml makes 120 Python calls; the peer is one LAPACK call.",
    "GaussianProcess.fit": FEW_ROWS,
    **dict.fromkeys(["gp_predict", "Kernel.sample"], FINDING_BLAS),
    "Kernel.__call__": "Each term of the kernel checks its inputs and scales its matrix by σ_f².",
}


def alone(name: str, call: Any, *arguments: Any) -> Contest:
    return Contest(f"regression.{name}", partial(call, *arguments))


def beside(
    name: str, ours: Any, theirs: Any, peer: str = "scikit-learn", **options: Any
) -> Contest:
    return Contest(
        f"regression.{name}", ours, {peer: theirs}, cause=CAUSES.get(name, ""), **options
    )


def method(name: str, ours: Any, theirs: Any, *arguments: Any, **options: Any) -> Contest:
    """The method that ``name`` ends with, called on both models."""
    called = name.partition(" ")[0].rpartition(".")[2]
    return beside(
        name, *(partial(getattr(m, called), *arguments) for m in (ours, theirs)), **options
    )


def line(shape: Shape) -> tuple[np.ndarray, np.ndarray]:
    """Correlated columns, of which about a quarter matter."""
    X, rng = shape.table(), shape.rng
    w = rng.normal(size=shape.width) * (np.arange(shape.width) % 4 == 0)
    return X, (np.einsum("nd,d->n", X, w) + rng.normal(size=shape.rows)).astype(shape.dtype)


def weights(model: Any) -> np.ndarray:
    return model.coef_


@cases(usual=2_000, widths=(8, 120))
def linear_models(shape: Shape) -> Iterator[Contest]:
    (X, y), N = line(shape), shape.rows
    lambda_ = 2 * float(np.abs(np.einsum("n,nd->d", y - y.mean(), X)).max()) / N / 100

    def loss(w: np.ndarray, b: float = 0.0) -> float:
        return np.mean((X @ w.astype(float) + b - y) ** 2) + lambda_ * np.abs(w).sum()

    fitted_loss = Score("loss", lambda model: loss(model.coef_, model.intercept_))
    for name, ours, theirs, options in [
        (
            "LinearRegression",
            rg.LinearRegression(),
            linear_model.LinearRegression(),
            {"same": weights},
        ),
        ("Lasso", rg.Lasso(lambda_), linear_model.Lasso(lambda_ / 2), {"score": fitted_loss}),
        ("Ridge", rg.Ridge(0.1), linear_model.Ridge(0.1 * N), {"same": weights}),
    ]:
        yield method(f"{name}.fit", ours, theirs, X, y, **options)
        if shape.dtype == "float64":
            yield from saving(f"regression.{name}", shape, ours, theirs)
    yield method("Ridge.predict", ours, theirs, X)
    yield method("Ridge.score", ours, theirs, X, y)

    yield beside(
        "least_squares",
        lambda: rg.least_squares(X, y),
        lambda: linalg.lstsq(X, y, lapack_driver="gelsy")[0],
        "SciPy",
    )
    yield beside(
        "ridge_fit",
        lambda: rg.ridge_fit(X, y, 0.1),
        lambda: linear_model.ridge_regression(X, y, 0.1 * N),
    )
    lasso = linear_model.Lasso(lambda_ / 2, fit_intercept=False)
    yield beside(
        "lasso_fit",
        lambda: rg.lasso_fit(X, y, lambda_),
        lambda: lasso.fit(X, y).coef_,
        score=Score("loss", loss),
    )
    lambdas = lambda_ * np.logspace(2, 0, 30)
    yield beside(
        "lasso_path",
        lambda: rg.lasso_path(X, y, lambdas),
        lambda: linear_model.lasso_path(X, y, alphas=lambdas / 2)[1].T,
        score=Score("loss", lambda path: loss(path[-1])),
    )
    targets = np.tile(y[:, None], len(lambdas))  # scikit-learn takes one penalty for each target.
    yield beside(
        "ridge_path",
        lambda: rg.ridge_path(X, y, lambdas),
        lambda: linear_model.ridge_regression(X, targets, N * lambdas),
    )


@cases(usual=2_000, widths=(8, 120))
def bayesian_regression(shape: Shape) -> Iterator[Contest]:
    (X, y), name = line(shape), "BayesianLinearRegression"
    ours, theirs = rg.BayesianLinearRegression(), linear_model.BayesianRidge()
    yield method(
        f"{name}.fit", ours, theirs, X, y, score=Score("R²", lambda m: m.score(X, y), True)
    )
    error = Score("RMSE", lambda both: np.sqrt(np.mean((both[0] - y) ** 2)))
    yield method(f"{name}.predict", ours, theirs, X, True, score=error)
    yield alone(f"{name}.sample", ours.sample, X, 10, 0)
    if shape.dtype == "float64":
        yield from saving(f"regression.{name}", shape, ours, theirs)


@cases(usual=10_000, widths=(3, 20))
def features(shape: Shape) -> Iterator[Contest]:
    x, M = shape.rng.uniform(-1, 1, shape.rows).astype(shape.dtype), shape.width
    centres = np.linspace(-1, 1, M, dtype=shape.dtype)
    yield beside(
        "polynomial_features",
        lambda: rg.polynomial_features(x, M),
        lambda: np.polynomial.polynomial.polyvander(x, M),
        "NumPy",
    )
    yield beside(
        "gaussian_features",
        lambda: rg.gaussian_features(x, centres, 0.5),
        lambda: pairwise.rbf_kernel(x[:, None], centres[:, None], gamma=2.0),
    )
    yield alone("soft_threshold", rg.soft_threshold, x, 0.3)


@cases(usual=1_000, widths=(1, 32))
def kernel_matrices(shape: Shape) -> Iterator[Contest]:
    """Between the rows and 200 other points."""
    A, ell = shape.table(), shape.width**0.5
    B = shape.rng.normal(size=(200, shape.width)).astype(shape.dtype)
    yield beside(
        "se_kernel",
        lambda: rg.se_kernel(A, B, ell),
        lambda: pairwise.rbf_kernel(A, B, 0.5 / ell**2),
    )
    yield beside(
        "linear_kernel", lambda: rg.linear_kernel(A, B), lambda: pairwise.linear_kernel(A, B)
    )
    ours = rg.SquaredExponential(ell) * rg.SquaredExponential(3 * ell) + rg.Linear()
    theirs = kernels.RBF(ell) * kernels.RBF(3 * ell) + kernels.DotProduct(0)
    yield method("Kernel.__call__", ours, theirs, A, B)
    if shape.width == 1:  # With more columns, scikit-learn's is another function.
        periodic = kernels.ExpSineSquared(1.0, 3.0)
        yield beside(
            "periodic_kernel", lambda: rg.periodic_kernel(A, B, 1.0, 3.0), lambda: periodic(A, B)
        )


@cases(usual=40, small=20, widths=(4,), dtypes=FLOAT64)
def kernel_parts(shape: Shape) -> Iterator[Contest]:
    """The steps of a fit. scikit-learn's own are timed within ``log_marginal_likelihood``."""
    X, W = shape.table(), shape.rng.normal(size=(shape.rows, shape.rows))
    basic = [rg.SquaredExponential(), rg.Periodic(), rg.Linear()]

    def gradient(kernel: rg.Kernel) -> np.ndarray:
        return kernel.with_gradient(X, X)[1](W)

    for kernel in *basic, basic[0] + basic[2], basic[0] * basic[1]:
        name = type(kernel).__name__
        yield alone(f"{name}.with_gradient", gradient, kernel)
        yield alone(f"{name}.diagonal", kernel.diagonal, X)
        yield alone(f"{name}.with_theta", kernel.with_theta, kernel.theta)
    prior = GaussianProcessRegressor(kernels.RBF())
    yield beside(
        "Kernel.sample", lambda: basic[0].sample(X, 5, 0), lambda: prior.sample_y(X, 5), same=None
    )


def wave(shape: Shape) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A smooth function of the columns with noise, and 500 new points."""
    X = shape.rng.uniform(-2, 2, (shape.rows + 500, shape.width)).astype(shape.dtype)
    y = np.sin(X[500:] * shape.rng.uniform(0.5, 2, shape.width)).sum(axis=1)
    y += shape.rng.normal(0, 0.2, shape.rows)
    return X[500:], (y - y.mean()).astype(shape.dtype), X[:500]


@cases(usual=40, small=20, widths=(1, 6))
def process_fitting(shape: Shape) -> Iterator[Contest]:
    X, y, _ = wave(shape)
    ours = rg.GaussianProcess()
    theirs = GaussianProcessRegressor(
        1.0 * kernels.RBF(np.ones(shape.width)) + kernels.WhiteKernel()
    )

    def log_p(model: Any) -> float:
        return (
            ours.log_marginal_likelihood_
            if model is ours
            else theirs.log_marginal_likelihood_value_
        )

    yield method("GaussianProcess.fit", ours, theirs, X, y, score=Score("log p(y)", log_p, True))


@cases(usual=100, small=30, widths=(1, 16))
def process_predictions(shape: Shape) -> Iterator[Contest]:
    (X, y, new), ell = wave(shape), shape.width**0.5
    kernel = rg.SquaredExponential(ell)
    ours = rg.GaussianProcess(kernel, 0.1, mean=0, optimize=False)
    theirs = GaussianProcessRegressor(
        1.0 * kernels.RBF(ell) + kernels.WhiteKernel(0.1), optimizer=None
    )

    def afresh(model: GaussianProcessRegressor) -> Callable[[], Any]:
        def predicted() -> tuple[np.ndarray, np.ndarray]:
            mean, std = model.fit(X, y).predict(new, return_std=True)
            return mean, std**2

        return predicted

    yield beside("gp_predict", lambda: rg.gp_predict(kernel, X, y, new, 0.1), afresh(theirs))
    lines = GaussianProcessRegressor(
        kernels.DotProduct(0) + kernels.WhiteKernel(0.1), optimizer=None
    )
    m0, S0 = np.zeros(shape.width), np.eye(shape.width)
    yield beside("bayes_predict", lambda: rg.bayes_predict(X, y, new, m0, S0, 0.1), afresh(lines))
    yield method(
        "GaussianProcess.fit (kernel kept)", ours, theirs, X, y, same=lambda m: m.predict(new)
    )
    yield method("GaussianProcess.predict", ours, theirs, new, True)
    yield beside(
        "log_marginal_likelihood",
        lambda: rg.log_marginal_likelihood(kernel, X, y, 0.1),
        lambda: theirs.log_marginal_likelihood(theirs.kernel_.theta, eval_gradient=True),
        same=lambda both: both[0],
    )
    if shape.dtype == "float64":
        few = new[:100]
        yield beside(
            "GaussianProcess.sample",
            lambda: ours.sample(few, 5, 0),
            lambda: theirs.sample_y(few, 5),
            same=None,
        )
        save, load = saving("regression.GaussianProcess", shape, ours, theirs)
        yield save
        yield replace(load, cause="The file holds no N × N factor, so loading computes it again.")
