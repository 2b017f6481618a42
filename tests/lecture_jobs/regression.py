import numpy as np

from tests.tracing import Job
from tfml import probability as pr
from tfml import regression as rg
from tfml.regression import BayesianLinearRegression, GaussianProcess, Lasso, Ridge

X = np.random.default_rng(0).normal(size=(20, 3))
y = X[:, 0] + np.cos(np.arange(20))
KERNEL = rg.SquaredExponential() * rg.Periodic() + rg.Linear()


def fitted_process():
    return GaussianProcess(KERNEL, 0.1, optimize=False).fit(X, y)


JOBS = [
    Job(rg.LinearRegression, "fit", lambda: rg.LinearRegression().fit(X, y), [rg.least_squares]),
    Job(Ridge, "fit", lambda: Ridge().fit(X, y), [rg.ridge_fit]),
    Job(Ridge, "wide", lambda: Ridge().fit(X.T, y[:3]), [rg.ridge_fit]),
    Job(rg.ridge_path, "path", lambda: rg.ridge_path(X, y, [0, 1]), [rg.ridge_fit]),
    Job(Lasso, "fit", lambda: Lasso().fit(X, y), [rg.soft_threshold]),
    Job(rg.lasso_fit, "fit", lambda: rg.lasso_fit(X, y, 0.1), [rg.soft_threshold]),
    Job(
        rg.lasso_path,
        "path",
        lambda: rg.lasso_path(X, y, [0, 1]),
        [rg.soft_threshold, rg.least_squares],
    ),
    Job(
        BayesianLinearRegression,
        "fit",
        lambda: BayesianLinearRegression().fit(X, y),
        [pr.condition_gaussian, pr.mvn_logpdf],
    ),
    Job(
        GaussianProcess,
        "fit",
        lambda: GaussianProcess().fit(X, y),
        [rg.se_kernel, rg.log_marginal_likelihood, pr.cholesky_factor, rg.log_evidence],
    ),
    Job(
        GaussianProcess,
        "predict",
        lambda: fitted_process().predict(X, return_std=True),
        [rg.se_kernel, rg.periodic_kernel, rg.linear_kernel, pr.condition_gaussian],
    ),
    Job(GaussianProcess, "sample", lambda: fitted_process().sample(X), [pr.mvn_sample]),
]
