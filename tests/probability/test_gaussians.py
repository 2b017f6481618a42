import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tests.probability.closeness import assert_allclose
from tfml.probability import (
    MultivariateNormal,
    cholesky_factor,
    condition_gaussian,
    covariance,
    mvn_logpdf,
)

seeds = st.integers(0, 10**6)


def random_gaussian(seed, D=4):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(D, D + 2))
    return rng.normal(size=D), root @ root.T, rng.normal(size=(5, D))


def test_covariance_divides_by_n_whatever_the_offset_or_type():
    X = np.array([[0, 200], [200, 0]])
    for data in X, X.astype(np.uint8), X + 10**9, X.tolist(), pd.DataFrame(X):
        assert_allclose(covariance(data), [[1e4, -1e4], [-1e4, 1e4]])


@given(seeds, st.integers(1, 6))
def test_density_agrees_with_scipy(seed, D):
    mu, Sigma, X = random_gaussian(seed, D)
    assert_allclose(mvn_logpdf(X, mu, Sigma), stats.multivariate_normal(mu, Sigma).logpdf(X), 1e-10)


def test_density_on_mixed_scales():
    expected = stats.norm.logpdf([1e7, 10], scale=[1e7, 0.01]).sum()
    assert_allclose(mvn_logpdf([[1e7, 10]], [0, 0], np.diag([1e14, 1e-4])), expected)


def test_conditioning_by_hand():
    mean, Sigma = condition_gaussian([1], [2], [[4]], [[2]], [[2]], [5])
    assert_allclose([mean[0], Sigma[0, 0]], [4, 2])
    assert_allclose(condition_gaussian([1], [2], [4], [[2]], [[2]], [5]), [[4], [2]])


@given(seeds)
def test_joint_is_marginal_times_conditional(seed):
    mu, Sigma, [z, *_] = random_gaussian(seed)
    joint = MultivariateNormal(mu, Sigma)
    given_y = joint.condition({3: z[3], 1: z[1]})
    parts = joint.marginal([3, 1]).logpdf(z[[3, 1]]) + given_y.logpdf(z[[0, 2]])
    assert_allclose(parts, stats.multivariate_normal(mu, Sigma).logpdf(z), rtol=1e-10)


def test_conditioning_on_a_repeated_variable():
    same = MultivariateNormal(np.zeros(4), 0.3 * np.ones((4, 4))).condition({0: 2, 1: 2})
    assert_allclose(same.mu, [2, 2])
    assert_allclose(same.Sigma, 0, atol=1e-12)


@given(seeds)
def test_a_factor_gets_jitter_only_if_it_needs_it(seed):
    Sigma = random_gaussian(seed)[1]
    assert_allclose(cholesky_factor(Sigma), np.linalg.cholesky(Sigma), atol=1e-11)
    singular = np.outer(Sigma[0], Sigma[0])
    L = cholesky_factor(singular)
    assert_allclose(L @ L.T, singular, 1e-10)


@pytest.mark.parametrize("place", [(0, 1), (399, 0), (0, 399), (398, 399), (200, 100)])
def test_one_lopsided_entry_of_a_large_covariance_is_found(place):
    scales = np.logspace(-6, 6, 400)
    B = np.diag(scales**2)
    B[place] = 1e-5 * scales[list(place)].prod()
    with pytest.raises(ValueError, match="B must be symmetric"):
        condition_gaussian([0], 0 * scales, [1], B, np.zeros((1, 400)), scales)


def test_fitting_recovers_what_was_sampled():
    mu, Sigma, _ = random_gaussian(0)
    fitted = MultivariateNormal.fit(MultivariateNormal(mu, Sigma).sample(100_000, 0))
    assert_allclose(fitted.mu, mu, atol=0.03)
    assert_allclose(fitted.Sigma, Sigma, atol=0.1)


def test_samples_of_a_singular_gaussian_lie_on_its_line():
    X = MultivariateNormal([0, 0, 7], [[1, 2, 0], [2, 4, 0], [0, 0, 0]]).sample(9, 0)
    assert_allclose(X[:, 1], 2 * X[:, 0], atol=1e-6)
    assert (X[:, 2] == 7).all()


def test_variables_go_by_name():
    frame = pd.DataFrame(random_gaussian(1, 3)[2], columns=["a", "b", "c"])
    fitted, shuffled = MultivariateNormal.fit(frame), frame[["c", "a", "b"]]
    assert_allclose(fitted.logpdf(shuffled), fitted.logpdf(frame.to_numpy()))
    assert_allclose(fitted.logpdf(shuffled.iloc[0]), fitted.logpdf(frame)[0])
    assert fitted.condition({"b": 1}).names == ["a", "c"]
    with pytest.raises(ValueError, match="no variable 'd'"):
        fitted.marginal(["d"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MultivariateNormal([0, 0], [[1, 2], [2, 1]]), "semi-definite"),
        (lambda: MultivariateNormal([0, 0], [[1, 0.5], [0, 1]]), "symmetric"),
        (lambda: MultivariateNormal([0, 0], [1, 1]), "shape"),
        (lambda: mvn_logpdf([[0, 0]], [0, 0], [[1, 1], [1, 1]]), "variable 1"),
        (
            lambda: MultivariateNormal.fit([[1, 0.1], [2, 0.1], [4, 0.1]]).pdf([1, 0.1]),
            "variable 1",
        ),
        (lambda: MultivariateNormal([0], [[1]]).condition({0: 1}), "unobserved"),
        (
            lambda: condition_gaussian([0], [0, 0], [1], [[1, 2], [2, 1]], [[0, 0]], [1, 1]),
            "B is not positive semi-definite",
        ),
        (lambda: condition_gaussian([0], [0], [1], [[-1]], [[0]], [1]), "B .* negative variance"),
        (lambda: condition_gaussian([0], [0, 0], [[1]], np.eye(2), [[0], [0]], [1, 1]), "C is"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_saving(check_saving):
    model = MultivariateNormal([1, 2], [[2, 1], [1, 3]], names=["a", "b"])
    check_saving(model, lambda m: m.condition({"b": 0}).logpdf([[0], [1]]))


def labelled_gaussian():
    mu, Sigma, X = random_gaussian(2)
    names = [*"abcd"]
    return pd.Series(mu, names), pd.DataFrame(Sigma, names, names), pd.DataFrame(X, columns=names)


def test_a_covariance_in_another_order_is_matched_whatever_x_is():
    mu, Sigma, X = labelled_gaussian()
    expected, mixed = (
        stats.multivariate_normal(mu, Sigma).logpdf(X),
        Sigma.loc[[*"dbca"], [*"cadb"]],
    )
    assert_allclose(mvn_logpdf(X.to_numpy(), mu, mixed), expected)
    assert_allclose(mvn_logpdf(X[[*"badc"]].astype("Float64"), mu, mixed), expected)
    assert_allclose(MultivariateNormal(mu.to_numpy(), Sigma).logpdf(X[[*"badc"]]), expected)
    assert_allclose(MultivariateNormal(mu, Sigma, names=[*"dcba"]).logpdf(X), expected)


def test_conditioning_matches_labels():
    mu, Sigma, X = labelled_gaussian()
    x, y = ["a", "b"], ["c", "d"]
    parts = [mu[x], mu[y], Sigma.loc[x, x], Sigma.loc[y, y], Sigma.loc[x, y], X.loc[0, y]]
    expected = condition_gaussian(*(part.to_numpy() for part in parts))
    turned = [part.iloc[::-1].T.iloc[::-1].T if part.ndim == 2 else part[::-1] for part in parts]
    for got, wanted in zip(condition_gaussian(*parts[:2], *turned[2:]), expected, strict=True):
        assert_allclose(got, wanted)


def test_errors_name_the_variable():
    X = labelled_gaussian()[2]
    model = MultivariateNormal.fit(X)
    for call, message in [
        (lambda: model.logpdf(X.assign(id="x")), "no variable 'id'"),
        (lambda: model.logpdf(X.drop(columns="b")), "lacks 'b'"),
        (lambda: model.logpdf(X.assign(c=np.nan).iloc[0]), "Column 'c'"),
        (lambda: model.condition({"a": 1, "b": pd.NA}), "value of 'b'"),
        (lambda: MultivariateNormal.fit(X.assign(b=1)).logpdf(X), "variable 'b'"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


@pytest.mark.parametrize("form", [np.float32, np.asfortranarray])
@pytest.mark.parametrize("D", [4, 20])
def test_long_tables_are_taken_in_blocks(form, D):
    mu, Sigma, _ = random_gaussian(3, D)
    X = form(np.sort(MultivariateNormal(mu + 1000, Sigma).sample(20_000, 0), axis=0))
    wide = X.astype(float)
    assert_allclose(covariance(X), np.cov(wide.T, bias=True), 1e-10)
    assert_allclose(MultivariateNormal.fit(X).mu, wide.mean(axis=0), 1e-12)
    expected = stats.multivariate_normal(mu + 1000, Sigma).logpdf(wide)
    assert_allclose(mvn_logpdf(X, mu + 1000, Sigma), expected, 1e-10)


@given(seeds)
def test_a_vector_of_variances_is_a_diagonal_covariance(seed):
    mu, Sigma, X = random_gaussian(seed)
    expected = stats.norm.logpdf(X, mu, np.sqrt(np.diag(Sigma))).sum(axis=1)
    assert_allclose(mvn_logpdf(X, mu, np.diag(Sigma)), expected, 1e-10)
    parts = mu[:2], mu[2:], Sigma[:2, :2], Sigma[2:, 2:], Sigma[:2, 2:], X[0, 2:]
    mean, full = condition_gaussian(*parts)
    gain = parts[4] @ np.linalg.inv(parts[3])
    assert_allclose(mean, mu[:2] + gain @ (X[0, 2:] - mu[2:]), atol=1e-10)
    variances = condition_gaussian(*parts[:2], np.diag(parts[2]), *parts[3:])[1]
    assert_allclose(variances, np.diag(full))


def test_a_known_mean_is_matched_by_label():
    X, mu = pd.DataFrame({"a": [0, 2], "b": [4, 0]}), pd.Series({"b": 2, "a": 1})
    assert_allclose(covariance(X, mu=mu), [[1, -2], [-2, 4]])


def test_a_long_constant_column_has_no_variance_at_all():
    X = np.column_stack([np.arange(100_000), np.full(100_000, 0.1)])
    assert not covariance(X)[1].any()


def test_covariance_makes_no_copy_of_a_long_table():
    X = np.random.default_rng(0).random((400_000, 5))
    tracemalloc.start()
    covariance(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4
