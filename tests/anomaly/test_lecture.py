import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.metrics import f1_score

from tfml.anomaly import (
    estimate_gaussian,
    log_density,
    log_transform,
    precision_recall_f1,
    select_threshold,
)


def test_worked_example_divides_by_m():
    X = np.uint8([[1, 200], [2, 100], [6, 0]])
    mu, var = estimate_gaussian(X)
    assert_allclose(mu, [3, 100])
    assert_allclose(var, [14 / 3, 20_000 / 3])
    assert estimate_gaussian(X, full=True)[1][0, 1] == pytest.approx(-500 / 3)


def test_constant_and_offset_columns():
    assert_allclose(estimate_gaussian([[0.1, 1e12 + i] for i in range(3)])[1], [0, 2 / 3])


def test_a_density_can_exceed_one():
    assert np.exp(log_density([[0]], [0], [0.1**2])) == pytest.approx(3.99, abs=0.005)


def test_many_features_do_not_underflow():
    X = np.random.default_rng(0).normal(size=(3, 2000))
    assert_allclose(log_density(X, np.zeros(2000), np.ones(2000)), stats.norm.logpdf(X).sum(axis=1))


def test_full_covariance_matches_scipy_in_any_units():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50, 3)) @ rng.normal(size=(3, 3))
    expected = stats.multivariate_normal(X.mean(axis=0), np.cov(X.T, bias=True)).logpdf(X)
    for scaled in X, X * [1e9, 1, 1e-9]:
        assert_allclose(log_density(scaled, *estimate_gaussian(scaled, full=True)), expected)


@pytest.mark.parametrize(
    ("var", "message"),
    [
        ([1, 0], "Feature 1 has variance 0"),
        ([[1, 1], [1, 1]], "no inverse"),
        ([1, 1, 1], "3 values where 2"),
    ],
)
def test_impossible_variances_are_named(var, message):
    with pytest.raises(ValueError, match=message):
        log_density([[0, 0]], [0, 0], var)


@pytest.mark.parametrize("var", [[1, 1], [[1, 0.5], [0.5, 1]]])
def test_the_farthest_row_has_a_finite_score(var):
    assert -np.inf < log_density([[1e300, 1e300]], [0, 0], var)[0] < -1e100


def test_worked_scores():
    assert precision_recall_f1([1, 1, 1, 0, 0], [1, 0, 0, 1, 0]) == pytest.approx((0.5, 1 / 3, 0.4))
    assert precision_recall_f1([0, 0], [False, False]) == (0, 0, 0)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 6)), min_size=1, max_size=15))
def test_the_search_equals_trying_every_cut(pairs):
    y, p = np.array(pairs, dtype=float).T
    assume(y.any())
    cuts = np.unique(p)
    scores = [f1_score(y, p <= cut) for cut in cuts]
    epsilon, f1 = select_threshold(y, p)
    assert f1 == pytest.approx(max(scores))
    assert epsilon == np.nextafter(cuts[np.argmax(scores)], np.inf)


def test_cuts_that_a_grid_of_1000_steps_misses():
    y, p = np.array([1, 1, 0, 0, 0]), np.array([1e-12, 1e-9, 1e-6, 1e-5, 0.1])
    assert max(precision_recall_f1(y, p < e).f1 for e in np.linspace(p.min(), p.max(), 1001)) < 0.7
    assert select_threshold(y, p)[1] == 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_densities_and_logs_flag_the_same(dtype):
    y, p = [1, 1, 0, 0], np.array([0, 0.1, 0.3, 3], dtype)
    with np.errstate(divide="ignore"):
        logs = np.log(p)
    for values in p, logs:
        assert (values < select_threshold(y, values)[0]).tolist() == y


@pytest.mark.parametrize(
    ("y", "p", "message"),
    [
        ([0, 0], [0.1, 0.2], "no anomaly"),
        ([1, -1], [0.1, 0.2], "row 1 has -1"),
        ([1, 0], [0.1, np.nan], "p_val holds a missing value"),
        ([1, 0, 0], [0.1, 0.2], "3 values where 2"),
    ],
)
def test_bad_input_is_named(y, p, message):
    with pytest.raises(ValueError, match=message):
        select_threshold(y, p)


def test_the_log_transform_takes_c_from_the_training_set_by_name():
    train = pd.DataFrame({"a": [3, 9], "b": [-4, 0]})
    new = pd.DataFrame({"b": [-4, 5], "a": [2.5, 4]})
    assert_allclose(log_transform(train, new), np.log([[1, 0.5], [10, 2]]))
    with pytest.raises(ValueError, match="'a' of X goes down to 2, where"):
        log_transform(train, new.assign(a=2))
    with pytest.raises(ValueError, match="X has 1 features, but X_train has 2"):
        log_transform(train, [[5]])


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("n", [5, 40])
def test_a_long_table_is_estimated_without_a_copy(full, n):
    X = np.random.default_rng(0).random((2_000_000 // n, n)) + 1e6
    X[:, 0] = 0.1
    tracemalloc.start()
    mu, var = estimate_gaussian(X, full=full)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4
    assert (mu[0], np.any(var[0])) == (0.1, False)
    expected = np.cov((X - X[0]).T, bias=True)
    np.testing.assert_allclose(var, expected if full else np.diag(expected), atol=1e-12)
