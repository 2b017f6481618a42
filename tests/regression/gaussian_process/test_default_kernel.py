"""The default Gaussian process finds the curve, and its band is honest on few rows."""

import pickle

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from benchmarks.regression_bands import curve, development, held_out, measure, uniform
from tests.probability.closeness import assert_allclose
from tests.regression.gaussian_process.test_gaussian_process import GRID, wave
from tfml import regression as rg
from tfml.regression import BayesianLinearRegression, GaussianProcess, SquaredExponential
from tfml.regression.gaussian_process.kernels import weighted_gaps
from tfml.regression.gaussian_process.priors import Prior

either_kernel = pytest.mark.parametrize("kernel", [None, SquaredExponential()], ids=repr)


@pytest.mark.slow
@pytest.mark.parametrize("model", [GaussianProcess(), BayesianLinearRegression()], ids=repr)
@pytest.mark.parametrize(
    "name", ["diabetes", "concrete", "bodies", "linear, 7, alike", "linear, noise alone, 10"]
)
def test_the_band_covers_what_it_says_after_twenty_rows(model, name):
    covered, error = measure(model, (development() | held_out(None))[name], 20, range(2000, 2030))
    assert 0.9 <= covered <= 0.99
    assert error < 1.1


@pytest.mark.slow
def test_rounding_in_a_tall_kernel_does_not_stand_in_for_the_noise():
    bowl = curve(uniform(3), lambda x: (x**2).sum(axis=0), 0.001)
    assert 0.9 <= measure(GaussianProcess(), bowl, 300, range(100, 105))[0] <= 0.99


@either_kernel
@pytest.mark.parametrize(("far", "gap"), [(30, 1e3), (30, 1e11), (1, 1e5), (1, 1e30)])
def test_a_curve_is_followed_beside_far_points(kernel, far, gap):
    X, y = wave(70)
    X[:far] += gap
    assert_allclose(GaussianProcess(kernel).fit(X, y).predict(GRID), np.sin(GRID[:, 0]), atol=0.25)


@either_kernel
def test_a_quick_wave_is_not_taken_for_noise(kernel):
    X = np.linspace(0, 10, 250)[:, None]
    y = np.sin(25 * X[:, 0]) + np.random.default_rng(0).normal(0, 0.05, 250)
    predicted = GaussianProcess(kernel).fit(X, y).predict(GRID)
    assert_allclose(predicted, np.sin(25 * GRID[:, 0]), atol=0.15)


@pytest.mark.parametrize("seed", range(3))
def test_a_wave_along_one_column_is_found_behind_a_slope_along_another(seed):
    draw = curve(uniform(8, 10), lambda x: np.sin(2 * x[6]) + x[1] / 2, 0.1)
    X, y = draw(200, np.random.default_rng(seed))
    assert np.std(GaussianProcess().fit(X[:100], y[:100]).predict(X[100:]) - y[100:]) < 0.2


def test_the_priors_gradient_agrees_with_finite_differences():
    prior = Prior(np.array([1.0, 30, 1, 0.1]), np.array([True, True, False, True]), 4.0)
    for theta in np.random.default_rng(0).normal(0, 4, (5, 6)):
        slopes = approx_fprime(theta, lambda each: prior.log_density(each)[0])
        assert_allclose(prior.log_density(theta)[1], slopes, atol=1e-5)


@pytest.mark.parametrize("far", [0, 1e9])
def test_weighted_gaps_against_the_plain_sum(far):
    A = np.random.default_rng(0).normal(size=(6, 2)) + far * (np.arange(6)[:, None] % 2) * [1, 0]
    M = rg.se_kernel(A[:4], A, [2, 3])
    expected = np.einsum("ij,ijd->id", M, ((A[:4, None] - A) / [2, 3]) ** 2)
    assert_allclose(weighted_gaps(M, A[:4], A, (2, 3)), expected)


def test_the_added_spread_is_laplaces_with_slopes_from_finite_differences():
    (X, y), h = wave(15), 1e-5
    model = GaussianProcess(mean=0).fit(X, y)
    theta = np.append(model.kernel_.theta, np.log(model.noise_var_))

    def at(theta):
        kernel, noise_var = SquaredExponential(*np.exp(theta[:2])), np.exp(theta[2])
        return kernel(X) + noise_var * np.eye(15), *rg.gp_predict(kernel, X, y, GRID, noise_var)

    B, mean, variance = at(theta)
    moved = [at(theta + step) for step in h * np.eye(3)]
    J = np.column_stack([(each[1] - mean) / h for each in moved])
    pushes = np.column_stack([(each[0] - B) / h @ np.linalg.solve(B, y) for each in moved])
    own, height, noise, average = Prior(X.std(axis=0), np.array([True]), np.mean(y**2)).deviations(
        theta
    )
    prior = np.diag(1 / np.square([np.hypot(own, average), height, noise]))
    Sigma = np.linalg.inv(prior + pushes.T @ np.linalg.solve(B, pushes) / 2)
    predicted, std = model.predict(GRID, return_std=True)
    assert_allclose(predicted, mean)
    assert_allclose(std**2 - variance, np.diag(J @ Sigma @ J.T), rtol=1e-3)


def test_the_spread_the_covariance_and_the_samples_agree():
    model, points = GaussianProcess().fit(*wave(12)), GRID[::5]
    covariance = model.predict(points, return_cov=True, noise=False)[1]
    assert_allclose(model.predict(points, True)[1] ** 2, np.diag(covariance) + model.noise_var_)
    samples = model.sample(points, 40_000, random_state=0)
    assert_allclose(np.cov(samples.T), covariance, atol=0.03 * covariance.max())


def test_a_given_kernel_has_the_lectures_spread():
    X, y = wave(15)
    model = GaussianProcess(SquaredExponential(), mean=0).fit(X, y)
    mean, variance = rg.gp_predict(model.kernel_, X, y, GRID, model.noise_var_)
    assert_allclose(model.predict(GRID, return_std=True), [mean, np.sqrt(variance)])


def test_the_doubt_is_saved_and_pickled(check_saving):
    model = GaussianProcess().fit(*wave(15))
    check_saving(model, lambda model: model.predict(GRID, True), "GaussianProcess-default")
    copy = pickle.loads(pickle.dumps(model))
    assert_allclose(copy.predict(GRID, True), model.predict(GRID, True))
