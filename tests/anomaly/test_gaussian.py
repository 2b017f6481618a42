import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from tfml.anomaly import estimate_gaussian, log_density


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
