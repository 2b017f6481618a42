import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml.recommend import retrieve_and_rank, top_k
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
    assert largest_dots(V, query, 300).tolist() == top_k(V @ query, 300).tolist()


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
