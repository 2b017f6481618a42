import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import ndcg_score

from tfml import recommend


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
