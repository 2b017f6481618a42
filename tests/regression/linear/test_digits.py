"""Ill-conditioned problems keep their digits, and rounding in the input is not taken for signal."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.probability.closeness import assert_allclose
from tests.regression.linear.test_linear import exact_ridge, problem
from tfml import regression as rg
from tfml.regression import BayesianLinearRegression, Lasso, LinearRegression, Ridge
from tfml.regression.linear.residuals import residual_products

UNPENALISED = [LinearRegression(), Ridge(0), Lasso(0), BayesianLinearRegression()]


def weights(model, X, y):
    model.fit(X, y)
    return np.r_[model.intercept_, model.coef_]


@pytest.mark.parametrize("model", UNPENALISED, ids=repr)
@pytest.mark.parametrize(
    ("low", "high", "M"),
    [(0, 21, 5), (0, 21, 8), (-10, 30, 6), (100, 140, 3), (0, 10_000, 2), (0, 60_000, 2)],
)
def test_exact_polynomials(model, low, high, M):
    Phi, w = rg.polynomial_features(np.arange(low, high), M), (-1.0) ** np.arange(M + 1)
    assert_allclose(weights(model, Phi[:, 1:], Phi @ w), w, rtol=1e-9)
    assert_allclose(weights(model, Phi, Phi @ w), [w[0], 0, *w[1:]], rtol=1e-9, atol=1e-9)
    assert_allclose(rg.least_squares(Phi, Phi @ w), w, rtol=1e-9)


@pytest.mark.parametrize("size", [0, 1e2, 1e4, 1e6])
def test_a_large_residual_costs_no_digits(size):
    Phi = rg.polynomial_features(np.arange(21), 5)
    # Sixth differences of a quintic are 0, so this residual is at right angles to every column.
    residual = np.convolve(np.arange(15) % 4 - 1, [1, -6, 15, -20, 15, -6, 1])
    y = Phi.sum(axis=1) + size * residual
    assert_allclose(weights(LinearRegression(), Phi[:, 1:], y), 1, rtol=1e-9)
    assert_allclose(rg.least_squares(Phi, y), 1, rtol=1e-9)


@given(st.integers(0, 10**6), st.sampled_from(["trends", "powers"]), st.sampled_from([0, 1e-9]))
def test_nearly_collinear_columns_against_exact_arithmetic(seed, kind, lambda_):
    rng = np.random.default_rng(seed)
    if kind == "trends":  # Yearly figures that all rise together.
        X = (np.arange(1950, 1966)[:, None] + rng.normal(0, 0.01, (16, 5))) * 10.0 ** np.arange(5)
        X = np.c_[np.ones(16), X]
    else:
        X = rg.polynomial_features(rng.uniform(-9, -3, 40), 10)
    y = np.sin(X[:, 1]) + rng.normal(0, 0.01, len(X))
    assert_allclose(rg.ridge_fit(X, y, lambda_), exact_ridge(X, y, len(X) * lambda_), rtol=1e-8)
    assert_allclose(weights(LinearRegression(), X[:, 1:], y), exact_ridge(X, y), rtol=1e-8)


def test_residuals_against_exact_arithmetic():
    X, y = problem(0, 3000, 4)
    *w, b = np.linalg.lstsq(np.c_[X, np.ones(3000)], y)[0]
    exact = np.vectorize(Fraction, otypes=[object])
    A = exact(np.c_[X, np.ones(3000)])
    expected = (exact(y) - A @ exact([*w, b])) @ A
    assert_allclose(residual_products(X, y, np.array(w), b), expected.astype(float), rtol=1e-10)


def parts_and_total(N, parts, offset, dtype):
    rng = np.random.default_rng(N)
    X = (rng.normal(size=(N, parts)) + offset).astype(dtype)
    other = rng.normal(size=N)
    y = X.astype(float).sum(axis=1) + other + rng.normal(size=N)
    frame = pd.DataFrame(X).assign(total=X.sum(axis=1), other=other)
    return frame, frame.astype(float).assign(total=X.astype(float).sum(axis=1)), y


@pytest.mark.parametrize(
    "model", [LinearRegression(), Ridge(1e-12), Lasso(1e-12), BayesianLinearRegression()], ids=repr
)
@pytest.mark.parametrize(("N", "parts"), [(40, 2), (5000, 20), (12, 3)])
@pytest.mark.parametrize(
    ("offset", "dtype"), [(0, np.float32), (100, np.float32), (1e4, np.float32), (0, np.float16)]
)
def test_narrow_columns_that_add_up_are_collinear(model, N, parts, offset, dtype):
    frame, exact, y = parts_and_total(N, parts, offset, dtype)
    for columns in frame.columns, frame.columns[:-1]:  # Mixed types, and one type.
        assert np.abs(model.fit(frame[columns], y).coef_).max() < 3
        predicted = model.predict(frame[columns])
        assert_allclose(predicted, model.fit(exact[columns], y).predict(exact[columns]), atol=0.1)


@pytest.mark.parametrize("offset", [0, 1000])
def test_the_functions_see_the_types_in_a_frame(offset):
    frame, exact, y = parts_and_total(40, 2, offset, np.float32)
    expected = np.linalg.lstsq(exact, y)[0]
    assert_allclose(rg.least_squares(frame, y), expected, atol=1e-3)
    assert_allclose(rg.ridge_path(frame, y, np.zeros(11))[0], expected, atol=1e-3)
    assert np.abs(rg.lasso_fit(frame, y, 1e-12)).max() < 3


def test_wide_float32_data_of_low_rank():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, 3)) @ rng.normal(size=(3, 200)), rng.normal(size=20)
    expected = LinearRegression().fit(X, y).predict(X)
    X += 1e4
    assert_allclose(LinearRegression().fit(np.float32(X), y).predict(X), expected, atol=0.01)


def test_a_faint_difference_counts_if_its_own_type_can_hold_it():
    a, b, c = np.random.default_rng(0).normal(size=(3, 50))
    frame = pd.DataFrame({"a": a, "near": a + 1e-9 * b, "c": np.float32(c)})
    assert LinearRegression().fit(frame, b).score(frame, b) > 0.999
    narrow = np.float32(np.c_[a, a + 1e-5 * b])
    assert LinearRegression().fit(narrow, b).score(narrow, b) > 0.999


@pytest.mark.parametrize("model", [*UNPENALISED, Ridge(), Lasso(), rg.GaussianProcess()], ids=repr)
@pytest.mark.parametrize("value", [0.3, 3e17, np.float32(0.3), np.float32(3e9)], ids=repr)
def test_a_column_that_differs_only_by_rounding_is_constant(model, value):
    X, y = problem(1, 30, 2)
    column = value + np.spacing(value) * np.sign(y - y.mean()).astype(type(value))
    frame, expected = pd.DataFrame(X).assign(same=column), model.fit(X, y).predict(X)
    assert_allclose(model.fit(frame, y).predict(frame), expected, atol=1e-3)


def test_a_wide_bayesian_fit_needs_no_square_matrix():
    X, y = problem(2, 20, 4000)
    tracemalloc.start()
    BayesianLinearRegression().fit(X, y).predict(X + 1, return_std=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * X.nbytes
