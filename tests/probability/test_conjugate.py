import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special, stats

import tfml
from tests.probability.closeness import approx, assert_allclose
from tfml import probability as pr
from tfml.probability import Beta, ConjugatePrior, Dirichlet

pseudocounts = st.floats(1.1, 20)
flips = st.lists(st.integers(0, 1), max_size=30)


def test_a_worked_coin():
    posterior = Beta(2, 3).update([1, 1, 0, 1])
    assert (posterior.a, posterior.b) == (5, 4)
    assert posterior.mode == pr.beta_map([True, True, False, True], 2, 3) == approx(4 / 7)
    assert posterior.predictive == approx(5 / 9)
    assert repr(Beta(2, 3).update(ones=3, zeros=1)) == "Beta(a=5, b=4)"


@given(flips, pseudocounts, pseudocounts)
def test_evidence_is_the_product_of_the_predictions(x, a, b):
    belief, total = Beta(a, b), 0.0
    for flip in x:
        total += np.log(belief.predictive if flip else 1 - belief.predictive)
        belief = belief.update(flip)
    assert_allclose(pr.beta_log_evidence(x, a, b), total, atol=1e-10)
    in_any_order = stats.betabinom.logpmf(sum(x), len(x), a, b)
    assert_allclose(total + np.log(special.comb(len(x), sum(x))), in_any_order, atol=1e-10)


@given(st.floats(0.2, 20), st.floats(0.2, 20))
def test_beta_agrees_with_scipy(a, b):
    ours, theirs, grid = Beta(a, b), stats.beta(a, b), [-1, 0, 0.2, 0.9, 1, 2]
    assert_allclose(ours.logpdf(grid), theirs.logpdf(grid), atol=1e-10)
    assert_allclose([ours.mean, ours.variance], theirs.stats())
    assert_allclose(ours.interval(0.9), theirs.interval(0.9))


def test_modes_at_the_edge():
    assert [Beta(*ab).mode for ab in [(0.5, 3), (1, 3), (3, 1), (1, 0.5)]] == [0, 0, 1, 1]
    for belief in Beta(1, 1), Beta(0.5, 0.5), Dirichlet([0.5, 2, 2]):
        with pytest.raises(ValueError, match="no single highest"):
            _ = belief.mode


def test_dirichlet_agrees_with_scipy():
    prior, x, counts = Dirichlet([1, 2, 3.5]), [2, 0, 2, 2], [1, 0, 3]
    posterior, theirs = prior.update(x), stats.dirichlet([2, 2, 6.5])
    assert_allclose(prior.update(counts=counts).alpha, posterior.alpha)
    assert_allclose(posterior.pdf([0.2, 0.3, 0.5]), theirs.pdf([0.2, 0.3, 0.5]))
    assert_allclose([posterior.predictive, posterior.variance], [theirs.mean(), theirs.var()])
    assert_allclose(posterior.mode, np.array([1, 1, 5.5]) / 7.5)
    in_any_order = stats.dirichlet_multinomial.logpmf(counts, prior.alpha, 4)
    assert_allclose(prior.log_evidence(x) + np.log(4), in_any_order)


def test_samples_follow_the_density():
    assert stats.kstest(Beta(2, 7).sample(3000, 0), stats.beta(2, 7).cdf).pvalue > 0.01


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
        (lambda: Beta(0, 1), "a must be"),
        (lambda: Beta(1, 1).update([0, 2]), r"x\[1\] is 2"),
        (lambda: Beta(1, 1).update([0.5]), "whole number"),
        (lambda: Dirichlet([1, 0]), "above 0"),
        (lambda: Dirichlet([1, 1]).update([1], counts=[0, 1]), "either"),
        (lambda: Dirichlet([1, 1]).update(counts=[1, 2, 3]), "one shape"),
        (lambda: pr.bernoulli_natural(1), "infinite"),
        (lambda: ConjugatePrior(pr.BernoulliFamily(), 3, 2), "cannot be normalised"),
        (lambda: pr.GaussianFamily().log_density(1e9, [1e9, -0.5]), "origin"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_saving(check_saving):
    check_saving(Beta(2, 3).update([1]), lambda belief: belief.pdf([0.2, 0.7]))
    check_saving(Dirichlet([1, 2, 4]), lambda belief: belief.mean)


def test_value_counts_are_read_by_label():
    rolls = pd.Series([3, 3, 3, 0, 1, 1])
    assert Dirichlet([1] * 4).update(counts=rolls.value_counts()).alpha.tolist() == [2, 3, 1, 4]
    flips = pd.Series([True, True, False])
    assert Dirichlet([1, 1]).update(counts=flips.value_counts()).alpha.tolist() == [2, 3]
    with pytest.raises(ValueError, match="labelled 'b', 'a'"):
        Dirichlet([1, 1]).update(counts=pd.Series(list("abb")).value_counts())


def test_pseudocounts_and_probabilities_are_read_by_label_too():
    alpha, theta = pd.Series({2: 5.0, 0: 2, 1: 3}), pd.Series({1: 0.3, 2: 0.6, 0: 0.1})
    belief = Dirichlet(alpha)
    assert belief.update([0]).alpha.tolist() == [3, 3, 5]
    expected = stats.dirichlet([2, 3, 5]).logpdf([0.1, 0.3, 0.6])
    assert_allclose(belief.logpdf(theta), expected)
    assert_allclose(Dirichlet([2, 3, 5]).logpdf(theta.to_frame().T), [expected])
    assert_allclose(pr.CategoricalFamily(3).natural(theta), np.log([3, 6]))


@pytest.mark.parametrize("dtype", ["string", "category", object])
def test_a_series_of_pseudocounts_names_the_outcomes(dtype, tmp_path):
    prior, x = Dirichlet(pd.Series({"red": 1, "green": 2, "blue": 3})), ["blue", "blue", "red"]
    x = pd.Series(x, dtype=dtype)
    for posterior in (
        prior.update(x),
        prior.update(counts=x.value_counts()),
        prior.update([2, 2, 0]),
    ):
        assert posterior.alpha.tolist() == [2, 2, 5]
    posterior.save(tmp_path / "belief")
    assert tfml.load(tmp_path / "belief").update("green").alpha.tolist() == [2, 3, 5]
    theta = pd.Series({"blue": 0.5, "red": 0.2, "green": 0.3})
    assert posterior.logpdf(theta) == posterior.logpdf([0.2, 0.3, 0.5])
    with pytest.raises(ValueError, match="'pink', but the outcomes are 'red'"):
        prior.update(["red", "pink"])


@pytest.mark.parametrize("dtype", ["boolean", "Int64", "Float64", "category"])
def test_flips_in_a_nullable_column(dtype):
    flips = pd.Series([1, 1, 0, None]).astype(dtype)
    assert Beta(1, 1).update(flips[:3]).mean == approx(0.6)
    with pytest.raises(ValueError, match=r"missing value .* row 3"):
        Beta(1, 1).update(flips)
