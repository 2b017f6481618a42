import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.probability.closeness import approx, assert_allclose
from tfml import probability as pr

JOINT = np.array([[0.1, 0.2, 0.1], [0.3, 0.0, 0.3]])
seeds = st.integers(0, 10**6)


def random_joint(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 6, size=2)
    return rng.dirichlet(np.ones(shape.prod())).reshape(shape)


def test_rules_on_a_worked_table():
    p_x, p_y = pr.marginals(JOINT)
    assert_allclose(p_x, [0.4, 0.6])
    assert_allclose(p_y, [0.4, 0.2, 0.4])
    assert_allclose(pr.conditional(JOINT), [[0.25, 0.5, 0.25], [0.5, 0, 0.5]])
    assert_allclose(pr.conditional(JOINT, given="y"), [[0.25, 1, 0.25], [0.75, 0, 0.75]])


@given(seeds)
def test_the_three_rules_agree(seed):
    joint = random_joint(seed)
    p_x, rows = pr.marginals(joint)[0], pr.conditional(joint)
    assert_allclose(pr.product_rule(p_x, rows), joint)
    assert_allclose(pr.bayes_posterior(p_x, rows[:, 0]), pr.conditional(joint, "y")[:, 0])


def test_a_positive_test_for_a_rare_disease():
    assert_allclose(pr.bayes_posterior([0.99, 0.01], [0.05, 0.9]), [11 / 13, 2 / 13])


def test_tiny_likelihoods_do_not_underflow():
    assert_allclose(pr.bayes_posterior([0.5, 0.5], [5e-324, 1.5e-323]), [0.25, 0.75])


def test_moments_of_a_die_far_from_zero():
    faces, p = np.arange(1, 7), np.full(6, 1 / 6)
    assert pr.expectation(faces, p) == approx(3.5)
    assert pr.variance(faces + 10**9, p) == approx(35 / 12)
    assert pr.variance(np.uint8([0, 200]), [0.5, 0.5]) == 10_000


@given(seeds)
def test_covariance_is_numpys_weighted_one(seed):
    joint = random_joint(seed)
    x, y = np.arange(len(joint)) ** 2, np.cos(np.arange(joint.shape[1]))
    pairs = [grid.ravel() for grid in np.meshgrid(x, y, indexing="ij")]
    expected = np.cov(pairs, aweights=joint.ravel(), bias=True)[0, 1]
    assert pr.joint_covariance(x, y, joint) == approx(expected, abs=1e-12)


@given(seeds)
def test_maximum_likelihood_is_least_cross_entropy(seed):
    rng = np.random.default_rng(seed)
    counts, theta = rng.integers(9, size=4) + np.array([1, 0, 0, 0]), rng.dirichlet(np.ones(4))
    best, log_likelihood = pr.categorical_mle(counts), pr.categorical_log_likelihood(counts, theta)
    assert log_likelihood <= pr.categorical_log_likelihood(counts, best)
    assert log_likelihood == approx(-counts.sum() * pr.cross_entropy(best, theta))


def test_labelled_tables_are_matched_by_label():
    p, q = pd.Series({"a": 0.9, "b": 0.1}), pd.Series({"b": 0.1, "a": 0.9})
    assert pr.kl_divergence(p, q) == 0
    assert_allclose(pr.bayes_posterior(p, q), [81 / 82, 1 / 82])
    assert pr.expectation(pd.Series({"b": 10, "a": 0}), p) == approx(1)
    with pytest.raises(ValueError, match="only one has 'b', 'c'"):
        pr.kl_divergence(p, pd.Series({"a": 0.5, "c": 0.5}))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pr.entropy([3, 4]), "sum to 1, not 7"),
        (lambda: pr.entropy([1.5, -0.5]), "negative"),
        (lambda: pr.entropy([np.nan, 1]), "NaN"),
        (lambda: pr.entropy([]), "shape"),
        (lambda: pr.entropy([1], base=1), "base"),
        (lambda: pr.kl_divergence([1], [0.5, 0.5]), "one shape"),
        (lambda: pr.mutual_information([0.5, 0.5]), "2-D"),
        (lambda: pr.bayes_posterior([1, 0], [0, 1]), "impossible"),
        (lambda: pr.conditional([[1, 0]], given="y"), "Column 1"),
        (lambda: pr.product_rule([1], [[0.2, 0.2]]), "Each row"),
        (lambda: pr.categorical_mle([0, 0]), "Every count is 0"),
    ],
)
def test_bad_tables_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_labelled_joint_may_be_in_any_order_and_of_any_type():
    joint = pd.DataFrame(JOINT, ["u", "v"], [*"abc"])
    other = joint.loc[["v", "u"], [*"cab"]].astype("Float64")
    assert pr.kl_divergence(joint, other) == 0
    x, y = pd.Series({"v": 1, "u": 0}), pd.Series({"c": 4, "b": 1, "a": 0}, dtype="Int64")
    assert_allclose(pr.joint_covariance(x, y, joint), pr.joint_covariance([0, 1], [0, 1, 4], JOINT))
    rows = other.div(other.sum(axis=1), axis=0)[[*"abc"]]
    assert_allclose(pr.product_rule(joint.sum(axis=1), rows), JOINT)
    with pytest.raises(ValueError, match=r"Column 'b' of joint holds a missing value"):
        pr.marginals(joint.where(joint > 0))
