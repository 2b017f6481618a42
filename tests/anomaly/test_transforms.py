import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from tfml.anomaly import Log, Power, choose_transform

z = np.random.default_rng(0).normal(size=3000)


def test_worked_values():
    assert_allclose(Log(1)([0, np.e - 1]), [0, 1])
    assert_allclose(Power(0.5, 1)([3, -1, -10]), [2, 0, -3])
    names = [str(each) for each in (Log(), Log(-2), Power(0.5), Power(2, 1))]
    assert names == ["log(x)", "log(x - 2)", "x^0.5", "(x + 1)^2"]


@pytest.mark.parametrize("transform", [Log(), Log(1), Power(0.5), Power(2, 1)], ids=str)
def test_finite_and_rising_outside_the_domain(transform):
    assert (np.diff(transform([-1e9, -2, -1, 0, 1e-3, 1, 1e9])) > 0).all()
    assert np.isfinite(transform([-1e300, 5e-324, 1e300])).all()


@pytest.mark.parametrize(
    "x",
    [
        np.exp(z),
        np.exp(z) - 50,
        -np.log(stats.norm.cdf(z)),
        np.sqrt(z - z.min()) - 0.3 * z * (z > 0),
    ],
    ids=["lognormal", "negative", "exponential", "left tail"],
)
def test_skewed_features_are_straightened(x):
    assert abs(stats.skew(choose_transform(x)(x))) < abs(stats.skew(x)) * 0.7


@pytest.mark.parametrize("x", [z, z > 1, np.full(50, 0.1), np.exp(z[:10])])
def test_other_features_are_left_alone(x):
    assert choose_transform(x) is None


def test_the_choice_ignores_units():
    x, other = np.exp(z), np.exp(z) * 1e-6 + 5
    standard = [stats.zscore(choose_transform(each)(each)) for each in (x, other)]
    assert_allclose(*standard, atol=1e-6)


def test_a_power_must_be_positive():
    with pytest.raises(ValueError, match="p must be"):
        Power(0)
