import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from sklearn.linear_model import BayesianRidge

from tests.probability.closeness import assert_allclose
from tfml import regression as rg
from tfml.regression import BayesianLinearRegression


def problem(seed, N=None):
    rng = np.random.default_rng(seed)
    N, D = N or rng.integers(1, 12), rng.integers(1, 6)
    X, root = rng.normal(size=(N, D)), rng.normal(size=(D, D + 2))
    y = X @ rng.normal(size=D) + rng.normal(size=N)
    return X, y, rng.normal(size=(4, D)), rng.normal(size=D), root @ root.T


def test_one_point_by_hand():
    assert_allclose(rg.bayes_predict([[1]], [3], [[2]], [1], [[1]], 1), [[4], [3]])


@given(st.integers(0, 10**6))
def test_conditioning_agrees_with_the_posterior_in_precision_form(seed):
    X, y, X_new, m0, S0 = problem(seed)
    S = np.linalg.inv(np.linalg.inv(S0) + X.T @ X / 0.3)
    m = S @ (np.linalg.solve(S0, m0) + X.T @ y / 0.3)
    expected = [X_new @ m, np.diag(X_new @ S @ X_new.T) + 0.3]
    assert_allclose(rg.bayes_predict(X, y, X_new, m0, S0, 0.3), expected, atol=1e-9)

    model = BayesianLinearRegression(m0, S0, 0.3, fit_intercept=False).fit(X, y)
    mean, std = model.predict(X_new, return_std=True)
    assert_allclose([mean, std**2], expected, atol=1e-9)
    assert_allclose(model.coef_covariance_, S, atol=1e-9)
    evidence = stats.multivariate_normal(X @ m0, X @ S0 @ X.T + 0.3 * np.eye(len(y))).logpdf(y)
    assert_allclose(model.log_marginal_likelihood_, evidence, atol=1e-9)


def test_a_gaussian_process_with_the_linear_kernel_is_the_same_model():
    X, y, X_new, *_ = problem(1, N=20)
    weights = BayesianLinearRegression(0, 4.0, 0.3, fit_intercept=False).fit(X, y)
    functions = rg.GaussianProcess(rg.Linear(sigma_f=2), 0.3, mean=0, optimize=False).fit(X, y)
    assert_allclose(weights.predict(X_new, True), functions.predict(X_new, True), atol=1e-10)
    assert_allclose(weights.log_marginal_likelihood_, functions.log_marginal_likelihood_)


def test_map_is_ridge_with_lambda_noise_over_n_prior():
    X, y, *_ = problem(2, N=20)
    model = BayesianLinearRegression(S0=0.5, noise_var=2.0).fit(X, y)
    assert_allclose(model.coef_, rg.Ridge(2.0 / (20 * 0.5)).fit(X, y).coef_)


def test_the_intercept_is_a_weight_with_a_very_wide_prior():
    X, y, X_new, m0, _ = problem(3, N=8)
    flat = BayesianLinearRegression(m0, 1.0, 0.3).fit(X + 2, y)
    wide = BayesianLinearRegression([*m0, 0], [1] * len(m0) + [1e9], 0.3, fit_intercept=False)
    wide.fit(np.c_[X + 2, np.ones(8)], y)
    assert_allclose(flat.predict(X_new, True), wide.predict(np.c_[X_new, np.ones(4)], True), 1e-6)


def test_fitted_variances_agree_with_scikit_learn_and_ignore_units():
    X, y, X_new, *_ = problem(4, N=2000)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    ours, theirs = BayesianLinearRegression().fit(X, y), BayesianRidge().fit(X, y)
    assert_allclose(ours.predict(X_new, True), theirs.predict(X_new, True), rtol=2e-3)
    units = 1e3 ** np.arange(X.shape[1])
    rescaled = BayesianLinearRegression().fit(X * units, y * 1e-9)
    assert_allclose(
        rescaled.predict(X_new * units, True), np.multiply(ours.predict(X_new, True), 1e-9), 1e-5
    )


@pytest.mark.parametrize("given", [{}, {"S0": 0.7}, {"noise_var": 2.0}], ids=str)
def test_the_fitted_variances_are_a_maximum_of_the_evidence(given):
    X, y, *_ = problem(7, N=30)
    X = (X - X.mean(axis=0)) / X.std(axis=0)

    def cost(logs):
        settings = dict(zip(["S0", "noise_var"], np.exp(logs), strict=True)) | given
        return -BayesianLinearRegression(**settings).fit(X, y).log_marginal_likelihood_

    best = optimize.minimize(cost, [0, 0]).fun
    assert_allclose(BayesianLinearRegression(**given).fit(X, y).log_marginal_likelihood_, -best)


@pytest.mark.parametrize(("N", "D"), [(5, 1), (6, 5), (12, 11), (12, 40), (60, 4)])
@pytest.mark.parametrize("signal", [0.5, 2, 8])
def test_the_band_holds_new_values_even_on_few_rows(N, D, signal):
    rng, inside = np.random.default_rng([7, N, D]), []
    for _ in range(60):
        X = rng.normal(size=(N + 40, D))
        y = X @ rng.normal(scale=signal / D**0.5, size=D) + rng.normal(size=N + 40)
        mean, std = BayesianLinearRegression().fit(X[:N], y[:N]).predict(X[N:], return_std=True)
        inside.append(np.abs(y[N:] - mean) < 1.96 * std)
    assert 0.9 < np.mean(inside) < 0.999


def test_the_spread_is_the_average_over_both_variances():
    X, y, X_new, *_ = problem(8, N=12)
    X = X / np.sqrt((X**2).mean(axis=0))
    model = BayesianLinearRegression(fit_intercept=False).fit(X, y)
    mean, std = model.predict(X_new, return_std=True)
    chances, errors = [], []
    for ratio in np.geomspace(1e-6, 1e6, 50):
        for noise in np.geomspace(0.02, 200, 30):
            evidence = stats.multivariate_normal(cov=noise * (ratio * X @ X.T + np.eye(12))).pdf(y)
            odds, D = ratio * X.shape[1], X.shape[1]
            chances.append(evidence * np.sqrt(odds) / (1 + odds))
            m, v = rg.bayes_predict(X, y, X_new, np.zeros(D), ratio * noise * np.eye(D), noise)
            errors.append(v + (m - mean) ** 2)
    assert_allclose(std, np.sqrt(np.average(errors, axis=0, weights=chances)), rtol=0.01)


def test_a_negative_prior_variance_is_refused():
    with pytest.raises(ValueError, match="S0 holds variances"):
        BayesianLinearRegression(S0=[1, -1]).fit(np.eye(2), [0, 1])


def test_a_tiny_posterior_variance_keeps_its_digits():
    X = 1e9 * np.arange(1.0, 6)[:, None]
    model = BayesianLinearRegression(0, 1.0, 1.0, fit_intercept=False).fit(X, np.arange(5))
    assert_allclose(model.coef_covariance_, [[1 / 55e18]])


@pytest.mark.parametrize("noise_var", [None, 0])
def test_noise_free_data_with_repeats(noise_var):
    X = np.array([[0.0], [1], [1], [2]])
    model = BayesianLinearRegression(noise_var=noise_var).fit(X, 3 * X[:, 0] + 1)
    mean, std = model.predict([[10]], return_std=True)
    assert_allclose(mean, [31], atol=1e-4)
    assert std < (1e-4 if noise_var == 0 else 1e-2)  # Four points do not quite rule noise out.


def test_samples_have_the_predicted_spread():
    X, y, X_new, *_ = problem(5, N=10)
    model = BayesianLinearRegression().fit(X, y)
    lines = model.sample(X_new, 40_000, random_state=0)
    expected = model.predict(X_new, return_std=True, noise=False)
    assert_allclose([lines.mean(axis=0), lines.std(axis=0)], expected, atol=0.03)


def test_saving(check_saving):
    X, y, X_new, *_ = problem(6, N=10)
    check_saving(BayesianLinearRegression().fit(X, y), lambda model: model.predict(X_new, True))


def test_a_wide_model_is_saved_and_its_samples_have_the_predicted_spread(check_saving):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(12, 20)), rng.normal(size=8)
    model = BayesianLinearRegression().fit(X[:8], y)
    std = model.predict(X[8:], return_std=True, noise=False)[1]
    assert_allclose(model.sample(X[8:], 40_000, random_state=0).std(axis=0), std, rtol=0.02)
    check_saving(model, lambda model: model.predict(X[8:], True), "BayesianLinearRegression-wide")


@pytest.mark.parametrize("Model", [BayesianLinearRegression, rg.GaussianProcess])
def test_one_row_gives_no_noise_level(Model):
    with pytest.raises(ValueError, match=r"1 sample.*noise_var"):
        Model().fit([[1]], [2])
    assert Model(noise_var=4).fit([[1]], [2]).predict([[3]], return_std=True)[1] >= 2
