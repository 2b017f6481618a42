import numpy as np
from hypothesis import given
from scipy import stats

from tests.probability.closeness import approx, assert_allclose
from tests.probability.test_rules import random_joint, seeds
from tfml import probability as pr


def test_entropies_by_hand():
    assert pr.entropy([0.5, 0.25, 0.25, 0], base=2) == approx(1.5)
    assert str(pr.entropy([1, 0])) == "0.0"
    assert pr.mutual_information([[0.5, 0], [0, 0.5]], base=2) == approx(1)
    assert pr.mutual_information(np.outer([0.3, 0.7], [0.1, 0.9])) == approx(0, abs=1e-15)


def test_ruling_out_a_possible_outcome_costs_infinity():
    assert pr.kl_divergence([0.5, 0.5], [1, 0]) == pr.cross_entropy([0.5, 0.5], [1, 0]) == np.inf
    assert pr.kl_divergence([1, 0], [0.5, 0.5]) == approx(np.log(2))


@given(seeds)
def test_information_agrees_with_scipy(seed):
    joint = random_joint(seed)
    p, q = joint.ravel(), joint.ravel()[::-1]
    assert_allclose(pr.entropy(joint), stats.entropy(p), atol=1e-12)
    assert_allclose(pr.kl_divergence(p, q), stats.entropy(p, q), atol=1e-12)
    shared = stats.entropy(joint.sum(0)) + stats.entropy(joint.sum(1)) - stats.entropy(p)
    assert_allclose(pr.mutual_information(joint), shared, atol=1e-12)


def test_a_tiny_belief_gives_a_finite_divergence():
    assert pr.kl_divergence([1, 0], [2.0**-1070, 1], base=2) == approx(1070)


def test_long_tables_are_added_up_in_blocks():
    p, q = np.random.default_rng(0).dirichlet(np.ones(150_000), 2)
    assert pr.entropy(p) == approx(stats.entropy(p))
    assert pr.kl_divergence(p.reshape(500, -1), q.reshape(500, -1)) == approx(stats.entropy(p, q))
    assert pr.cross_entropy(p, q) == approx(stats.entropy(p) + stats.entropy(p, q))
    assert pr.expectation(q, p) == approx(np.average(q, weights=p))
