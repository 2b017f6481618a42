import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from tfml.anomaly import precision_recall_f1, select_threshold, train_val_test_split


def test_worked_scores():
    assert precision_recall_f1([1, 1, 1, 0, 0], [1, 0, 0, 1, 0]) == pytest.approx((0.5, 1 / 3, 0.4))
    assert precision_recall_f1([0, 0], [False, False]) == (0, 0, 0)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 6)), min_size=1, max_size=15))
def test_the_search_equals_trying_every_cut(pairs):
    y, p = np.array(pairs, dtype=float).T
    assume(y.any())
    cuts = np.unique(p)
    scores = [f1_score(y, p <= cut) for cut in cuts]
    epsilon, f1 = select_threshold(y, p)
    assert f1 == pytest.approx(max(scores))
    assert epsilon == np.nextafter(cuts[np.argmax(scores)], np.inf)


def test_cuts_that_a_grid_of_1000_steps_misses():
    y, p = np.array([1, 1, 0, 0, 0]), np.array([1e-12, 1e-9, 1e-6, 1e-5, 0.1])
    assert max(precision_recall_f1(y, p < e).f1 for e in np.linspace(p.min(), p.max(), 1001)) < 0.7
    assert select_threshold(y, p)[1] == 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_densities_and_logs_flag_the_same(dtype):
    y, p = [1, 1, 0, 0], np.array([0, 0.1, 0.3, 3], dtype)
    with np.errstate(divide="ignore"):
        logs = np.log(p)
    for values in p, logs:
        assert (values < select_threshold(y, values)[0]).tolist() == y


@pytest.mark.parametrize(
    ("y", "p", "message"),
    [
        ([0, 0], [0.1, 0.2], "no anomaly"),
        ([1, -1], [0.1, 0.2], "row 1 has -1"),
        ([1, 0], [0.1, np.nan], "p_val holds a missing value"),
        ([1, 0, 0], [0.1, 0.2], "3 values where 2"),
    ],
)
def test_bad_input_is_named(y, p, message):
    with pytest.raises(ValueError, match=message):
        select_threshold(y, p)


def test_the_three_sets_are_kept_apart():
    X = pd.DataFrame({"id": range(110)}, index=range(110, 0, -1))
    y = (X["id"] >= 100).astype(int)
    train, val, y_val, test, y_test = train_val_test_split(X, y, random_state=0)
    assert sorted([*train["id"], *val["id"], *test["id"]]) == list(range(110))
    assert (len(train), len(val), y_val.sum(), y_test.sum()) == (60, 25, 5, 5)
    assert y_val.equals(y[val.index])
    assert y_test.equals(y[test.index])
    from_lists = train_val_test_split(X.to_numpy().tolist(), y.tolist(), random_state=0)
    assert from_lists[0].tolist() == train.to_numpy().tolist()
    with pytest.raises(ValueError, match="1 anomalies"):
        train_val_test_split(X[:101], y[:101])
