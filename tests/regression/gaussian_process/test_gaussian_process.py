import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct, ExpSineSquared, WhiteKernel
from sklearn.utils.estimator_checks import check_estimator

import tfml
from tests.probability.closeness import approx, assert_allclose
from tfml import regression as rg
from tfml.datasets import load_co2
from tfml.probability import condition_gaussian
from tfml.regression import GaussianProcess, Linear, Periodic, SquaredExponential
from tfml.regression.gaussian_process._fast import WORTH_KEEPING, InStrips

GRID = np.linspace(0.5, 9.5, 25)[:, None]
KERNELS = [
    SquaredExponential(0.7, 2),
    SquaredExponential([0.7, 3]),
    Periodic(0.8, 1.7, 2),
    Periodic([0.8, 2], [1.7, 0.9], fixed="sigma_f"),
    Linear(0.3, 2),
    Linear([0.3, -1]) * Linear(),
    (SquaredExponential() + Linear(fixed=["c", "sigma_f"])) * Periodic(1, 2.3),
]


def wave(N=40, noise=0.1):
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 10, (N, 1))
    return X, np.sin(X[:, 0]) + noise * rng.normal(size=N)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_estimator_checks():
    check_estimator(GaussianProcess())


def test_kernels_by_hand():
    assert_allclose(rg.se_kernel([0], [0, 2], 2, 3), [[9, 9 * np.exp(-0.5)]])
    assert_allclose(rg.periodic_kernel([0], [2, 4], 2, 4, 3), [[9 * np.exp(-0.5), 9]])
    assert_allclose(rg.linear_kernel([3], [1, 5], 1, 3), [[0, 72]])
    assert_allclose(rg.se_kernel(np.uint8([[10, 0]]), np.uint8([[13, 4]]), 5), np.exp(-0.5))


def test_the_periodic_kernel_is_a_product_over_columns():
    X = np.array([[0, 0], [1, 0], [1, 1]])
    for period in 1, 1.3:
        K = Periodic(0.5, period)(X)
        by_column = [ExpSineSquared(0.5, period)(column[:, None]) for column in X.T]
        assert_allclose(K, np.prod(by_column, axis=0))
        assert np.linalg.eigvalsh(K).min() > -1e-12


def test_timestamps_keep_their_digits():
    kernel, x = SquaredExponential(3) * Periodic(1, 7), np.arange(9.0)
    assert_allclose(kernel(x + 1.7e15), kernel(x), rtol=1e-12)


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_gradients_agree_with_finite_differences(kernel):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(270, 2)), rng.normal(size=270)
    assert_allclose(kernel.diagonal(X), np.diag(kernel(X)))

    def log_p(theta):
        return rg.log_marginal_likelihood(kernel.with_theta(theta[:-1]), X, y, np.exp(theta[-1]))

    theta = np.append(kernel.theta, -0.5)
    slopes = [(log_p(theta + h)[0] - log_p(theta - h)[0]) / 2e-5 for h in 1e-5 * np.eye(len(theta))]
    assert_allclose(log_p(theta)[1], slopes, rtol=1e-5, atol=1e-5)


def test_predictions_agree_with_scikit_learn():
    X, y = wave()
    kernel = SquaredExponential(2, 3) * Periodic(0.9, 6) + Linear(0, 0.5)
    peer_kernel = 9 * RBF(2) * ExpSineSquared(0.9, 6) + 0.25 * DotProduct(1e-99) + WhiteKernel(0.1)
    theirs = GaussianProcessRegressor(peer_kernel, alpha=0, optimizer=None).fit(X, y)
    ours = GaussianProcess(kernel, 0.1, mean=0, optimize=False).fit(X, y)
    many = np.linspace(-2, 12, 15_000)[:, None]
    mean, std = theirs.predict(many, return_std=True)
    assert_allclose(ours.predict(many, return_std=True), [mean, std], atol=1e-9)
    assert_allclose(
        rg.gp_predict(kernel, X, y, many[:600], 0.1), [mean[:600], std[:600] ** 2], 1e-8
    )
    assert_allclose(
        ours.predict(GRID, return_cov=True)[1], theirs.predict(GRID, False, True)[1], atol=1e-9
    )
    assert_allclose(ours.log_marginal_likelihood_, theirs.log_marginal_likelihood_value_, 1e-10)


def test_fitting_reaches_scikit_learns_maximum_and_leaves_the_kernel_alone():
    (X, y), kernel = wave(), SquaredExponential()
    theirs = GaussianProcessRegressor(1.0 * RBF() + WhiteKernel(), alpha=0).fit(X, y)
    ours = GaussianProcess(kernel, mean=0).fit(X, y)
    assert ours.log_marginal_likelihood_ >= theirs.log_marginal_likelihood_value_ - 1e-6
    assert kernel == SquaredExponential(1, 1) != ours.kernel_


@pytest.mark.parametrize(
    "kernel", [None, SquaredExponential(), SquaredExponential() + Linear()], ids=repr
)
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1), (1e6, 1e-8), (1e-6, 1e8)])
def test_fitting_works_in_any_units(kernel, x_unit, y_unit):
    X, y = wave()
    model = GaussianProcess(kernel).fit((X + 1000) * x_unit, (y + 50) * y_unit)
    assert_allclose(
        model.predict((GRID + 1000) * x_unit) / y_unit - 50, np.sin(GRID[:, 0]), atol=0.2
    )
    assert 0.07 < np.sqrt(model.noise_var_) / y_unit < 0.13


def test_a_period_is_refined_unless_it_is_fixed():
    X, y = wave(80)
    assert GaussianProcess(Periodic(period=6)).fit(X, y).kernel_.period == approx(6.28, 0.02)
    model = GaussianProcess(Periodic(period=6, fixed="period"), noise_var=0.3).fit(X, y)
    assert (model.kernel_.period, model.noise_var_) == (6, 0.3)


@pytest.mark.parametrize("noise_var", [None, 0])
def test_noise_free_data_with_repeated_inputs(noise_var):
    X, y = (np.concatenate([part, part]) for part in wave(noise=0))
    mean, std = GaussianProcess(noise_var=noise_var).fit(X, y).predict(GRID, return_std=True)
    assert_allclose(mean, np.sin(GRID[:, 0]), atol=1e-4)
    assert 0 <= std.min() <= std.max() < 1e-3
    assert_allclose(rg.gp_predict(SquaredExponential(), X, y, X, 0), [y, 0 * y], atol=1e-5)


def test_repeats_that_disagree_are_noise():
    X, y = [[0], [1], [1], [2]], [0, 1, 2, 3]
    assert GaussianProcess().fit(X, y).noise_var_ > 0.1
    with pytest.raises(ValueError, match="Rows 1 and 2"):
        GaussianProcess(noise_var=0).fit(X, y)


def test_a_constant_target_and_a_constant_column():
    X = np.column_stack([np.arange(6), np.full(6, 0.1)])
    assert_allclose(GaussianProcess().fit(X, np.full(6, 0.1)).predict(X + 0.5), 0.1)


def test_samples_have_the_prior_and_posterior_covariance():
    kernel, points = SquaredExponential(2) * Periodic(1, 3), GRID[:5]
    assert_allclose(np.cov(kernel.sample(points, 40_000, 0).T), kernel(points), atol=0.03)
    model = GaussianProcess(kernel, 0.5, optimize=False).fit(*wave())
    functions = model.sample(points, 40_000, random_state=0)
    mean, covariance = model.predict(points, return_cov=True, noise=False)
    assert_allclose(functions.mean(axis=0), mean, atol=0.02)
    assert_allclose(np.cov(functions.T), covariance, atol=0.02)


def test_co2_is_forecast_on_held_out_years():
    co2 = load_co2()
    past, future = co2[co2["year"] < 1992], co2[co2["year"] >= 1992]
    season = SquaredExponential(100, 2) * Periodic(1, 1, fixed=["period", "sigma_f"])
    model = GaussianProcess(SquaredExponential(50, 50) + season + SquaredExponential(1, 0.5))
    forecast = model.fit(past[["year"]], past["co2"]).predict(future[["year"]])
    line = np.polyval(np.polyfit(past["year"], past["co2"], 1), future["year"])
    assert np.mean((forecast - future["co2"]) ** 2) < np.mean((line - future["co2"]) ** 2) / 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GaussianProcess().fit(np.zeros((10_001, 1)), np.zeros(10_001)), "limit is 10,000"),
        (lambda: rg.gp_predict(Linear(), np.zeros(10_001), np.zeros(10_001), [0], 1), "limit"),
        (lambda: Linear().sample(np.zeros(10_001)), "limit"),
        (lambda: GaussianProcess(SquaredExponential([1, 2])).fit(*wave()), "ell has 2 values"),
        (lambda: GaussianProcess(optimize=False).fit(*wave()), "give a noise_var"),
        (lambda: GaussianProcess(RBF()).fit(*wave()), "kernel must be"),
        (lambda: GaussianProcess(Linear(), noise_var=0).fit(*wave()), "cannot pass through"),
        (lambda: SquaredExponential(0), "ell must be"),
        (lambda: Periodic(fixed="p"), "'period'"),
        (lambda: 4 * Linear(), "sigma_f"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_saving(check_saving):
    kernel = SquaredExponential(3) * Periodic(1, 6, fixed="period") + Linear()
    check_saving(GaussianProcess(kernel).fit(*wave(15)), lambda model: model.predict(GRID, True))


@pytest.mark.parametrize("spread", [1, 1e6])
def test_the_kernel_on_many_columns_keeps_its_digits(spread):
    rng = np.random.default_rng(0)
    A = spread * rng.normal(size=(30, 12))
    B = A + rng.normal(size=A.shape)
    assert_allclose(rg.se_kernel(A, B, 2, 3), 9 * RBF(2)(A, B), atol=1e-12)


def labelled_problem():
    rng = np.random.default_rng(3)
    X = pd.DataFrame(rng.normal(size=(12, 3)) * [1, 10, 100], columns=["a", "b", "c"])
    return X, np.sin(X["a"]), pd.Series({"c": 300.0, "a": 2.0, "b": 40.0})


@pytest.mark.parametrize(
    "call",
    [
        lambda k, X, y: k(X, X[:3]),
        lambda k, X, y: k(X.to_numpy(), X[:3]),
        lambda k, X, y: k.sample(X, random_state=0),
        lambda k, X, y: rg.gp_predict(k, X, y, X[:3], 0.1),
        lambda k, X, y: rg.log_marginal_likelihood(k, X, y, 0.1)[1],
        lambda k, X, y: clone(rg.GaussianProcess(k, 0.1, optimize=False)).fit(X, y).predict(X),
        lambda k, X, y: rg.GaussianProcess(k).fit(X, y).predict(X[["b", "c", "a"]]),
    ],
)
def test_a_kernel_matches_a_series_to_the_columns_by_name(call):
    X, y, values = labelled_problem()

    def kernel(v):
        return rg.SquaredExponential(v) * rg.Periodic(v / v, v) + rg.Linear(v, 0.01)

    assert_allclose(call(kernel(values), X, y), call(kernel(np.array([2.0, 40, 300])), X, y))
    with pytest.raises(ValueError, match="only one has 'c', 'z'"):
        call(kernel(values.rename({"c": "z"})), X, y)


@pytest.mark.parametrize("function", [rg.se_kernel, rg.periodic_kernel, rg.linear_kernel])
def test_a_kernel_function_matches_a_series_to_the_columns_by_name(function):
    X, _, values = labelled_problem()
    assert_allclose(function(X, X, values), function(X, X, [2, 40, 300]))


def test_a_saved_kernel_keeps_its_names(tmp_path):
    X, y, values = labelled_problem()
    rg.GaussianProcess(rg.SquaredExponential(values), 0.1, optimize=False).save(tmp_path / "model")
    assert tfml.load(tmp_path / "model").fit(X, y).kernel_.ell == (2, 40, 300)


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_strips_give_the_whole_matrixs_likelihood_and_gradient(kernel):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(270, 2)), rng.normal(size=270)  # Enough rows for two strips.
    in_strips = rg.log_marginal_likelihood.unchecked(InStrips(kernel), X, y, 0.5)
    assert_allclose(np.hstack(in_strips), np.hstack(rg.log_marginal_likelihood(kernel, X, y, 0.5)))


@pytest.mark.parametrize("N", [WORTH_KEEPING - 1, WORTH_KEEPING])
def test_a_kept_factor_gives_the_lectures_predictions(N):
    (X, y), kernel = wave(N), SquaredExponential(2) + Linear()
    model = GaussianProcess(kernel, 0.1, mean=3, optimize=False).fit(X, y + 3)
    mean, variance = rg.gp_predict(kernel, X, y, GRID, 0.1)
    assert_allclose(model.predict(GRID), mean + 3)
    assert_allclose(model.predict(GRID, return_std=True), [mean + 3, np.sqrt(variance)])
    B, C = kernel(X) + 0.1 * np.eye(N), kernel(GRID, X)
    _, covariance = condition_gaussian(0 * mean, 0 * y, kernel(GRID), B, C, y)
    assert_allclose(model.predict(GRID, return_cov=True, noise=False)[1], covariance, atol=1e-10)


def test_many_new_points_are_predicted_in_blocks():
    (X, y), many = wave(), np.linspace(0, 10, 20_000)
    whole = np.array(rg.gp_predict(rg.se_kernel, X, y, many, 0.1))
    assert_allclose(whole[:, ::999], rg.gp_predict(rg.se_kernel, X, y, many[::999], 0.1))


@pytest.mark.parametrize(("D", "ell"), [(1, 2), (6, 2), (6, 1e-3)])
def test_large_kernel_matrices_are_those_of_the_lecture_functions(D, ell):
    A = np.random.default_rng(0).normal(1e9, 1, size=(80, D))
    ell, period = ell * np.linspace(1, 2, D), np.linspace(2, 3, D)
    assert_allclose(SquaredExponential(ell, 3)(A), rg.se_kernel(A, A, ell, 3), atol=1e-11)
    expected = rg.periodic_kernel(A, A, ell, period, 3)
    assert_allclose(rg.Periodic(ell, period, 3)(A), expected, atol=1e-11)
