import numpy as np
import pytest
from scipy import integrate, stats

from tests.probability.closeness import assert_allclose
from tfml import probability as pr
from tfml.probability import Beta, ConjugatePrior, Dirichlet


@pytest.mark.parametrize(
    ("family", "parameters", "x", "oracle"),
    [
        (pr.BernoulliFamily(), [0.3], [0, 1], stats.bernoulli(0.3).logpmf),
        (pr.CategoricalFamily(3), [[0.2, 0.5, 0.3]], [0, 1, 2], lambda x: np.log([0.2, 0.5, 0.3])),
        (pr.PoissonFamily(), [2.5], [0, 1, 300], stats.poisson(2.5).logpmf),
        (pr.GaussianFamily(), [1, 4], [-3, 0.5], stats.norm(1, 2).logpdf),
        (pr.GaussianFamily(origin=1e9), [1e9 + 1, 4], [1e9], stats.norm(1e9 + 1, 2).logpdf),
    ],
)
def test_each_family_is_its_distribution(family, parameters, x, oracle):
    assert_allclose(family.log_density(x, family.natural(*parameters)), oracle(x), rtol=1e-10)


def test_bernoulli_natural_by_hand():
    assert_allclose(pr.bernoulli_natural(0.75), [np.log(3), np.log(4)])


def test_one_update_gives_the_known_posteriors():
    coin = ConjugatePrior(pr.BernoulliFamily(), 2, 5)
    assert_allclose(coin.log_evidence([1, 1, 0]), Beta(2, 3).log_evidence([1, 1, 0]))
    die = ConjugatePrior(pr.CategoricalFamily(3), [2, 3], 6)
    assert_allclose(
        die.update([0, 2]).mean_statistics, Dirichlet([1, 2, 3]).update([0, 2]).mean[1:]
    )
    counts = ConjugatePrior(pr.PoissonFamily(), 3, 2).update([4, 0, 1])
    assert_allclose(counts.log_evidence(2), stats.nbinom(8, 5 / 6).logpmf(2))


def test_the_gaussian_predictive_is_students_t():
    x = [1.0, 2.5, -0.5]
    belief = ConjugatePrior(pr.GaussianFamily(), [0, 2], 2).update(x)
    mean, scatter = sum(x) / 5, 2 + np.sum(np.square(x)) - sum(x) ** 2 / 5
    student = stats.t(df=8, loc=mean, scale=np.sqrt(scatter / 8 * 6 / 5))
    assert_allclose(belief.log_evidence(0.7), student.logpdf(0.7), rtol=1e-10)


@pytest.mark.parametrize("family", [pr.BernoulliFamily(), pr.PoissonFamily()])
def test_priors_integrate_to_one(family):
    prior = ConjugatePrior(family, 2, 5)
    assert_allclose(integrate.quad(lambda eta: np.exp(prior.logpdf(eta)), -20, 20)[0], 1)


def test_the_gaussian_prior_integrates_to_one():
    prior = ConjugatePrior(pr.GaussianFamily(), [6, 24], 12)
    first, second = np.linspace(-2, 4, 50), np.linspace(-1.8, -0.01, 50)
    density = [[np.exp(prior.logpdf([u, v])) for u in first] for v in second]
    assert_allclose(np.trapezoid(np.trapezoid(density, first), second), 1, atol=1e-3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pr.bernoulli_natural(1), "infinite"),
        (lambda: ConjugatePrior(pr.BernoulliFamily(), 3, 2), "cannot be normalised"),
        (lambda: pr.GaussianFamily().log_density(1e9, [1e9, -0.5]), "origin"),
        (lambda: pr.CategoricalFamily(1), "K must be"),
        (lambda: pr.PoissonFamily().log_density([-1], 0), "whole number"),
        (lambda: pr.GaussianFamily().log_density([0], [1]), "eta has 1 values"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
