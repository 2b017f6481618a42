import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss

from tfml.recommend import ease, ease_vectors, fade, ranker_cost, retrieve_and_rank, top_k
from tfml.recommend.retrieval._fast import FIRST_SCAN, largest_dots

items = st.integers(0, 12)


@given(st.lists(st.integers(0, 5), max_size=30), st.integers(0, 35))
def test_top_k_is_the_head_of_a_stable_sort(scores, k):
    expected = sorted(range(len(scores)), key=lambda position: -scores[position])[:k]
    assert top_k(np.array(scores, float), k).tolist() == expected


@pytest.mark.parametrize("decay", [0, 0.1, 1])
def test_the_early_stop_loses_nothing(decay):
    rng, n = np.random.default_rng(0), 5 * FIRST_SCAN
    V, query = rng.normal(size=(n, 6)), rng.normal(size=6)
    V *= np.arange(1.0, n + 1)[:, None] ** -decay / np.linalg.norm(V, axis=1, keepdims=True)
    lift, banned = np.exp(rng.normal(size=n)), rng.random(n) < 0.3
    reach = np.maximum.accumulate((lift * np.linalg.norm(V, axis=1))[::-1])[::-1]
    found = largest_dots(V, lift, reach, query, 300, banned.take)
    assert found.tolist() == top_k(np.where(banned, -np.inf, lift * (V @ query)), 300).tolist()


@pytest.mark.parametrize("k", [3, 10])
def test_seen_items_never_shorten_the_list(k):
    score = {"a": 5, "b": 4, "c": 1, "d": 3, "e": 2}.get
    assert retrieve_and_rank(["abc", "cde"], "ab", score, k) == ["d", "e", "c"]


@given(st.lists(st.lists(items)), st.sets(items), st.integers(0, 15))
def test_the_list_is_the_head_of_the_unseen_union(lists, seen, k):
    expected = sorted(set().union(*lists) - seen)[:k]
    assert retrieve_and_rank(lists, seen, lambda item: -item, k) == expected


def test_a_missing_score_is_named():
    with pytest.raises(ValueError, match="item 'b' is missing"):
        retrieve_and_rank(["ab"], [], {"a": 1}.get, 2)


@given(st.integers(0, 999), st.sampled_from([0.1, 3, 100]))
def test_ease_is_a_ridge_regression_of_each_item_on_the_others(seed, lambda_):
    X = np.random.default_rng(seed).integers(0, 3, (9, 4))
    B = ease(X, lambda_)
    np.testing.assert_allclose(np.diag(B), 0, atol=1e-12)
    oracle = Ridge(lambda_, fit_intercept=False).fit(X[:, 1:], X[:, 0])
    np.testing.assert_allclose(B[1:, 0], oracle.coef_, atol=1e-9)


@pytest.mark.parametrize("shape", [(30, 8), (8, 30)])
def test_with_every_axis_the_vectors_are_ease(shape):
    X = np.random.default_rng(0).integers(0, 2, shape)
    _, values, axes = np.linalg.svd(X, full_matrices=False)
    V, say = ease_vectors(values**2, axes.T, 2)
    B = say[:, None] * V @ V.T
    np.testing.assert_allclose(B - np.diag(np.diag(B)), ease(X, 2), atol=1e-12)


def test_an_axis_no_stronger_than_the_noise_is_dropped():
    V, say = ease_vectors([3, 1], np.eye(2), lambda_=1, noise=1)  # The first has 3/4 - 1/2 left.
    np.testing.assert_allclose(say, [0.75, 1])
    np.testing.assert_allclose(V, [[0.5 / 0.75, 0], [0, 0]])


def test_fading_halves_with_each_half_life():
    np.testing.assert_allclose(fade([0, 3.5, 7, 21], 7), [1, 0.5**0.5, 0.5, 0.125])


def test_the_rankers_cost_is_the_log_loss_and_a_penalty():
    rng = np.random.default_rng(0)
    signals, y, r = rng.normal(size=(20, 2)), rng.integers(0, 2, 20), rng.random(20)
    p = 1 / (1 + np.exp(-(signals @ [2, -1] + 0.5)))
    expected = log_loss(y, p, normalize=False, sample_weight=r) + 3 / 2 * (1 + 4)
    assert float(ranker_cost(signals, y, [2, -1], 0.5, [1, 1], 3, r)) == pytest.approx(expected)
