from fractions import Fraction
from inspect import unwrap

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model
from sklearn.metrics import r2_score
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_info, threadpool_limits

from tests.probability.closeness import assert_allclose
from tfml import regression as rg
from tfml._base.threads import one_blas_thread
from tfml.regression import BayesianLinearRegression, Lasso, LinearRegression, Ridge

seeds = st.integers(0, 10**6)
every_model = pytest.mark.parametrize(
    "kind", [LinearRegression, Ridge, Lasso, BayesianLinearRegression]
)


def problem(seed, N=None, D=None):
    rng = np.random.default_rng(seed)
    N, D = N or rng.integers(2, 40), D or rng.integers(1, 40)
    X = rng.normal(size=(N, D)) + rng.normal(size=(N, 1)) + rng.normal(size=D)
    return X, X @ rng.normal(size=D) + rng.normal(size=N) + 3


def exact_ridge(X, y, penalty=0):
    """The normal equations in rational arithmetic."""
    A = np.vectorize(Fraction, otypes=[object])(np.column_stack([X, y]))
    A = A[:, :-1].T @ A
    for j in range(len(A)):
        A[j, j] += Fraction(penalty)
    for j in range(len(A)):
        pivot = A[j] / A[j, j]
        A -= np.outer(A[:, j], pivot)
        A[j] = pivot
    return A[:, -1].astype(float)


def assert_lasso_minimum(X, y, w, lambda_):
    """The conditions for a minimum, which do not depend on how it was found."""
    pull = 2 * X.T @ (y - X @ w) / len(y)
    slack = 1e-10 * np.abs(X).T @ (np.abs(y) + np.abs(X) @ np.abs(w)) / len(y)
    assert (np.abs(pull) <= lambda_ + slack).all()
    assert (np.abs(pull - lambda_ * np.sign(w)) <= slack)[w != 0].all()


@every_model
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_estimator_checks(kind):
    check_estimator(kind())


def test_basis_functions_by_hand():
    assert rg.polynomial_features(np.uint8([2, 100]), 2).tolist() == [[1, 2, 4], [1, 100, 10_000]]
    assert rg.polynomial_features([5], 0).tolist() == [[1]]
    assert_allclose(rg.gaussian_features([1], [1, 3], 2), [[1, np.exp(-0.5)]])
    assert rg.soft_threshold([-3, -1, 0.5, 2], 1).tolist() == [-2, 0, 0, 1]


def test_the_penalties_keep_the_one_over_n():
    X, y = [[-1], [0], [1]], [-2, 0, 2]
    assert_allclose([rg.ridge_fit(X, y, 1), Ridge(1).fit(X, y).coef_], 0.8)
    assert_allclose([rg.lasso_fit(X, y, 1), Lasso(1).fit(X, y).coef_], 1.25)


@given(seeds, st.booleans())
def test_agrees_with_scikit_learn_tall_or_wide(seed, fit_intercept):
    (X, y), options = problem(seed), {"fit_intercept": fit_intercept}
    for ours, theirs in [
        (LinearRegression(**options), linear_model.LinearRegression(**options)),
        (Ridge(0.3, **options), linear_model.Ridge(0.3 * len(y), **options)),
    ]:
        assert_allclose(ours.fit(X, y).coef_, theirs.fit(X, y).coef_, atol=1e-8)
        assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-8)


def test_lasso_agrees_with_scikit_learn():
    X, y = problem(0, 60, 12)
    ours, theirs = Lasso(0.8).fit(X, y), linear_model.Lasso(0.4, tol=1e-14).fit(X, y)
    assert_allclose([*ours.coef_, ours.intercept_], [*theirs.coef_, theirs.intercept_], atol=1e-8)
    assert ((ours.coef_ == 0) == (theirs.coef_ == 0)).all()


@given(seeds, st.sampled_from(["plain", "copies", "scales", "binary", "powers"]))
def test_every_point_of_a_lasso_path_is_a_minimum(seed, kind):
    (X, y), rng = problem(seed), np.random.default_rng(seed)
    X = {
        "plain": X,
        "copies": np.hstack([X, -X[:, :3], X[:, :1] + X[:, -1:], 0 * X[:, :1]]),
        "scales": X * 10.0 ** rng.integers(-4, 5, X.shape[1]),
        "binary": 1.0 * (X > 0),
        "powers": rg.polynomial_features(rng.random(len(y)), 9),
    }[kind]
    lambdas = rng.permutation(np.logspace(-7, 2, 12))
    for w, lambda_ in zip(rg.lasso_path(X, y, lambdas), lambdas, strict=True):
        assert_lasso_minimum(X, y, w, lambda_)
    assert_lasso_minimum(X, y, rg.lasso_fit(X, y, lambdas[0]), lambdas[0])


@pytest.mark.parametrize("share", [0.3, 0.01])
def test_a_lasso_with_many_columns_under_strong_and_weak_penalties(share):
    X, y = problem(0, 300, 160)
    lambda_ = share * 2 * np.abs(X.T @ y).max() / 300
    assert_lasso_minimum(X, y, rg.lasso_fit(X, y, lambda_), lambda_)


def test_paths_run_from_least_squares_to_zero():
    X, y = problem(1, 30, 4)
    largest = 2 * np.abs(X.T @ y).max() / 30
    assert_allclose(rg.lasso_path(X, y, [0, largest]), [exact_ridge(X, y), np.zeros(4)])
    assert_allclose(rg.ridge_path(X, y, [2, 0]), [exact_ridge(X, y, 60), exact_ridge(X, y)])


@pytest.mark.parametrize(("low", "high"), [(0, 1), (0, 1000), (-9, -3)])
def test_a_tenth_degree_polynomial_against_exact_arithmetic(low, high):
    x = np.linspace(low, high, 40)
    X, y = rg.polynomial_features(x, 10), np.sin(9 * x / (high - low)) + np.cos(np.arange(40)) / 9
    exact = exact_ridge(X, y)
    assert_allclose(rg.least_squares(X, y), exact, rtol=1e-5)
    assert_allclose(LinearRegression().fit(X, y).predict(X), X @ exact, atol=1e-5)
    assert_allclose(rg.ridge_fit(X, y, 1e-9), exact_ridge(X, y, 40e-9), rtol=1e-5)


@pytest.mark.parametrize("high", [1, 1000])
def test_a_faint_lasso_on_a_twelfth_degree_polynomial_fits_as_well_as_least_squares(high):
    x = np.linspace(0, high, 30)
    X, y = rg.polynomial_features(x, 12), np.random.default_rng(0).normal(size=30)
    assert_allclose(X @ rg.lasso_fit(X, y, 1e-20), X @ exact_ridge(X, y), atol=1e-3)


@pytest.mark.parametrize("scale", [1e-170, 1e-20, 1e20, 1e170])
def test_least_squares_ignores_a_columns_unit(scale):
    X, y = problem(2, 20, 3)
    units = np.array([1, scale, 1])
    expected = LinearRegression().fit(X, y).coef_
    assert_allclose(LinearRegression().fit(X * units, y).coef_ * units, expected)


@every_model
def test_offsets_and_constant_columns_change_nothing(kind):
    X, y = problem(3, 50, 3)
    X = np.round(X * 64) / 64
    moved = kind().fit(np.column_stack([X + 1.7e9, np.full(50, 0.1)]), y)
    assert_allclose(moved.coef_, [*kind().fit(X, y).coef_, 0], atol=1e-6)


def test_celsius_and_kelvin_share_one_weight():
    celsius = np.random.default_rng(0).normal(20, 0.5, 100)
    y = 2 * celsius + np.cos(np.arange(100))
    model = LinearRegression().fit(np.column_stack([celsius, celsius + 273.15]), y)
    assert_allclose(model.coef_, np.polyfit(celsius, y, 1)[0] / 2)


@pytest.mark.parametrize("collinear", [False, True])
def test_many_rows_are_taken_in_blocks_and_thread_limits_are_restored(collinear):
    X, y = problem(4, 30_000, 20)
    X[:, 0] = X[:, 1] + X[:, 2] if collinear else X[:, 0]
    before = threadpool_info()
    assert_allclose(rg.least_squares(X, y), np.linalg.lstsq(X, y)[0], atol=1e-9)
    assert threadpool_info() == before


def test_overlapping_fits_restore_the_thread_limit():
    with threadpool_limits(2):
        before, first, second = threadpool_info(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        second.__exit__(None, None, None)
        assert threadpool_info() == before


def test_wide_ridge_with_repeated_rows_and_a_tiny_penalty():
    X, y = problem(5, 3, 6)
    X, y = np.vstack([X, X]), np.tile(y, 2)
    assert_allclose(rg.ridge_fit(X[:5], y[:5], 1e-10), exact_ridge(X[:5], y[:5], 5e-10), atol=1e-8)


@every_model
def test_frames_and_small_integers(kind):
    X = np.random.default_rng(0).integers(256, size=(30, 3))
    y, frame = X @ [1, -2, 0.5] + np.cos(np.arange(30)), pd.DataFrame(np.uint8(X), columns=[*"abc"])
    assert_allclose(kind().fit(frame, y).predict(frame[[*"cab"]]), kind().fit(X, y).predict(X))
    with pytest.raises(ValueError, match="Column 'b'"):
        kind().fit(frame.assign(b="text"), y)


def test_too_many_columns_for_a_covariance_are_refused():
    with pytest.raises(ValueError, match="10,001 columns"):
        BayesianLinearRegression().fit(np.zeros((2, 10_001)), [0, 1])


@pytest.mark.parametrize("kind", [Ridge, Lasso])
def test_a_failed_fit_leaves_the_model_whole(kind):
    X, y = problem(6, 9, 2)
    model = kind().fit(X, y)
    before = model.predict(X)
    with pytest.raises(ValueError, match="lambda_"):
        model.set_params(lambda_=-1).fit(X[:, :1], y)
    assert_allclose(model.predict(X), before)


@pytest.mark.parametrize("kind", [LinearRegression, Ridge, Lasso])
def test_saving(kind, check_saving):
    X, y = problem(7, 9, 2)
    check_saving(kind().fit(X, y), lambda model: model.predict(X))


@every_model
@pytest.mark.parametrize(("N", "D"), [(3000, 30), (20, 30), (400, 160)])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_float32_is_worked_on_in_float64(kind, N, D, fit_intercept):
    X, y = problem(8, N, D)
    narrow, model = (X + 100).astype(np.float32), kind(fit_intercept=fit_intercept)
    expected = model.fit(narrow.astype(float), y).predict(narrow.astype(float))
    assert_allclose(model.fit(narrow, y).predict(narrow), expected, atol=1e-6)


@pytest.mark.parametrize("weights", [None, np.arange(9)])
def test_the_score_is_r_squared(weights):
    X, y = problem(9, 9, 2)
    model = Ridge(3).fit(X, y)
    for target in y, np.full(9, 2.0):
        expected = r2_score(target, model.predict(X), sample_weight=weights)
        assert_allclose(model.score(X, target, weights), expected)
    assert Ridge().fit(X, np.ones(9)).score(X, np.ones(9)) == 1


@pytest.mark.parametrize(("N", "D"), [(60, 8), (10, 25)])
def test_the_sign_search_ends_where_coordinate_descent_leads(N, D):
    X, y = problem(10, N, D)
    X[:, 3] = 0
    path = list(rg.lasso_steps(X, y, 1.0, sweeps=600))
    losses = [np.mean((X @ w - y) ** 2) + np.abs(w).sum() for w in path]
    assert np.diff(losses).max() < 1e-12
    assert_allclose(rg.lasso_fit(X, y, 1.0), path[-1], atol=1e-7)


@pytest.mark.parametrize(("N", "unit"), [(300, 1), (40, 1), (300, 1e9)])
def test_a_long_ridge_path_is_ridge_fit_at_each_point(N, unit):
    (X, y), lambdas = problem(11, N, 110), [0, *np.logspace(-9, 2, 12)]
    X[:, 5] *= unit
    expected = [rg.ridge_fit(X, y, lambda_) for lambda_ in lambdas]
    assert_allclose(rg.ridge_path(X, y, lambdas), expected, atol=1e-9)


@given(seeds, st.sampled_from([0, 1e-6, 1.0]))
def test_columns_in_any_units_against_exact_arithmetic(seed, lambda_):
    X, y = problem(seed, 12, 4)
    X *= 10.0 ** np.random.default_rng(seed).integers(-12, 13, 4)
    assert_allclose(rg.ridge_fit(X, y, lambda_), exact_ridge(X, y, 12 * lambda_), rtol=1e-7)


def test_ridge_on_collinear_columns_and_on_zeros():
    X, y = np.eye(3)[np.arange(9) % 3], np.arange(9.0)
    X = np.column_stack([X, np.ones(9), np.zeros(9)])
    assert_allclose(rg.ridge_fit(X, y, 0.1), exact_ridge(X, y, 0.9), atol=1e-12)
    for lambda_ in 0, 0.1:
        assert rg.ridge_fit(0 * X, y, lambda_).tolist() == [0] * 5


@pytest.mark.parametrize(("N", "D"), [(200, 60), (9000, 10), (30, 70)])
def test_a_large_problem_gets_the_answer_of_the_formula_as_written(N, D):
    X, y = problem(12, N, D)
    assert_allclose(
        Ridge(0.1, fit_intercept=False).fit(X, y).coef_, unwrap(rg.ridge_fit)(X, y, 0.1)
    )
