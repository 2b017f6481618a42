import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

import tfml
from tests.probability.closeness import approx, assert_allclose
from tfml import probability as pr
from tfml.probability import Beta, Dirichlet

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
    ("call", "message"),
    [
        (lambda: Beta(0, 1), "a must be"),
        (lambda: Beta(1, 1).update([0, 2]), r"x\[1\] is 2"),
        (lambda: Beta(1, 1).update([0.5]), "whole number"),
        (lambda: Dirichlet([1, 0]), "above 0"),
        (lambda: Dirichlet([1, 1]).update([1], counts=[0, 1]), "either"),
        (lambda: Dirichlet([1, 1]).update(counts=[1, 2, 3]), "one shape"),
        (lambda: pr.beta_map([], 1, 1), "no single highest"),
        (lambda: pr.beta_log_evidence([2], 1, 1), r"x\[0\] is 2"),
        (lambda: pr.dirichlet_logpdf([0.5, 0.5], [1, 1, 1]), "needs 3 entries"),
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


@given(flips, st.floats(0.2, 20), st.floats(1.1, 20))
def test_the_coin_s_formulas_are_the_die_s(x, a, b):
    posterior = Beta(a, b).update(x)
    assert pr.beta_map(x, a, b) == approx(posterior.mode)
    assert pr.beta_map(1 - np.array(x), b, a) == approx(1 - posterior.mode)
    assert pr.beta_log_evidence(x, a, b) == approx(Beta(a, b).log_evidence(x), abs=1e-10)
    assert pr.log_beta([a, b]) == approx(special.betaln(a, b))


def test_the_lecture_functions_match_labels():
    alpha, counts = pd.Series({"red": 1, "green": 2, "blue": 3}), pd.Series({"blue": 2, "red": 1})
    assert pr.dirichlet_posterior(counts, alpha).tolist() == [2, 2, 5]
    assert pr.dirichlet_posterior(pd.Series({1: 4}), pd.Series({1: 2, 0: 1})).tolist() == [1, 6]
    theta = pd.Series({"blue": 0.5, "red": 0.2, "green": 0.3})
    expected = stats.dirichlet([1, 2, 3]).logpdf([0.2, 0.3, 0.5])
    assert pr.dirichlet_logpdf(theta, alpha) == approx(expected)


@pytest.mark.parametrize(("a", "b"), [(0.5, 0.5), (0.5, 3), (1, 1)])
def test_a_run_of_one_outcome_puts_the_peak_at_its_end(a, b):
    assert pr.beta_map([0, 0], a, b) == Beta(a, b).update([0, 0]).mode == 0
    assert pr.beta_map([1, 1], b, a) == Beta(b, a).update([1, 1]).mode == 1
