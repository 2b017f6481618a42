import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import ndcg_score

from tfml import recommend
from tfml.recommend.neighbours import FIRST_SCAN, all_most_similar, largest_dots


def test_sq_dist():
    assert recommend.sq_dist(np.uint8([10, 0]), np.uint8([13, 40])) == 9 + 1600
    assert recommend.sq_dist([[1, 2], [0, 0]], [1, 0]).tolist() == [4, 1]
    assert recommend.sq_dist([10**8 + 1], [10**8]) == 1


@given(st.lists(st.integers(0, 5), max_size=30), st.integers(0, 35))
def test_top_k_is_the_head_of_a_stable_sort(scores, k):
    expected = sorted(range(len(scores)), key=lambda position: -scores[position])[:k]
    assert recommend.top_k(np.array(scores, float), k).tolist() == expected


def test_an_item_is_not_similar_to_itself_even_with_a_twin():
    assert recommend.most_similar([[0], [5], [0], [1]], 2, 9).tolist() == [0, 3, 1]


@given(st.integers(1, 40), st.integers(1, 12), st.integers(0, 99))
def test_all_neighbours_at_once_match_one_at_a_time(n, k, seed):
    V = np.random.default_rng(seed).integers(3, size=(n, 3)).astype(np.float32)  # Many copies.
    for i, found in enumerate(all_most_similar(V, k)):
        expected = V[recommend.most_similar(V, i, k)]
        assert (
            recommend.sq_dist(V[found], V[i]).tolist() == recommend.sq_dist(expected, V[i]).tolist()
        )
        assert len({i, *found}) == len(found) + 1


@pytest.mark.parametrize("decay", [0, 0.1, 1])
def test_the_early_stop_loses_nothing(decay):
    rng, n = np.random.default_rng(0), 5 * FIRST_SCAN
    V, query = rng.normal(size=(n, 6)), rng.normal(size=6)
    V *= np.arange(1.0, n + 1)[:, None] ** -decay / np.linalg.norm(V, axis=1, keepdims=True)
    assert largest_dots(V, query, 300).tolist() == np.argsort(-(V @ query))[:300].tolist()


@pytest.mark.parametrize("k", [3, 10])
def test_seen_items_never_shorten_the_list(k):
    score = {"a": 5, "b": 4, "c": 1, "d": 3, "e": 2}.get
    assert recommend.retrieve_and_rank(["abc", "cde"], "ab", score, k) == ["d", "e", "c"]


def test_list_metrics_worked_by_hand():
    ranked, relevant = [1, 2, 9, 3], {1, 2, 3, 4}
    assert recommend.ndcg_at_k(ranked, relevant, 2) == 1
    assert recommend.precision_at_k(ranked, relevant, 3) == 2 / 3
    assert recommend.precision_at_k(ranked, relevant, 10) == 0.3
    assert recommend.recall_at_k(pd.DataFrame({"item": ranked}), relevant, 3) == 0.5
    assert recommend.coverage([[1, 2], [2, 3, 99]], range(10)) == 0.3
    assert recommend.rmse([1, 2], [4, 6]) == 12.5**0.5


@given(st.permutations(range(12)), st.sets(st.integers(0, 11)), st.integers(1, 15))
def test_ndcg_is_scikit_learns(ranked, relevant, k):
    expected = ndcg_score([[item in relevant for item in ranked]], [-np.arange(12)], k=k)
    assert recommend.ndcg_at_k(ranked, relevant, k) == pytest.approx(expected)


def test_lists_that_would_be_miscounted_are_refused():
    with pytest.raises(ValueError, match="repeats"):
        recommend.ndcg_at_k([1, 1], {1})
    with pytest.raises(TypeError, match="two types"):
        recommend.ndcg_at_k([1], {"1"})


def test_splits():
    table = pd.DataFrame({"timestamp": [5, 1, 4, 4, 2, 3, 0, 0, 0, 0]})
    train, test = recommend.random_split(table, 0.3, random_state=0)
    assert (len(test), sorted([*train.index, *test.index])) == (3, list(range(10)))
    for times in table, table.apply(pd.to_datetime, unit="s"):
        assert recommend.time_split(times, 0.2)[1].index.tolist() == [0, 2, 3]
    with pytest.raises(ValueError, match="leaves none"):
        recommend.time_split(table, 0.9)
