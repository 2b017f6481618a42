import subprocess
import sys
import tracemalloc
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml.datasets import load_groceries
from tfml.itemsets import (
    TooManyResultsError,
    apriori,
    apriori_passes,
    apriori_steps,
    build_fp_tree,
    fp_growth,
    mine_fp_tree,
)
from tfml.itemsets._fast import fp_growth as growth

SLIDES = [list(basket) for basket in ["mcb", "mpj", "mb", "cj", "mcb", "mcbj", "cbj", "bc"]]
miners = pytest.mark.parametrize("mine", [apriori, fp_growth])
some_baskets = st.lists(st.sets(st.integers(0, 8)), min_size=1, max_size=25)


def counted(frame):
    return dict(zip(frame["itemset"], frame["count"], strict=True))


def by_enumeration(baskets, min_count, max_len=None):
    counts = Counter(
        subset
        for basket in baskets
        for size in range(1, (max_len or len(basket)) + 1)
        for subset in combinations(sorted(set(basket)), size)
    )
    frequent = [(itemset, count) for itemset, count in counts.items() if count >= min_count]
    return sorted(frequent, key=lambda pair: (len(pair[0]), pair[0]))


@miners
def test_the_slides_nine_itemsets(mine):
    result = mine(SLIDES, min_count=3)
    assert list(result.columns) == ["itemset", "count", "support"]
    assert " ".join(map("".join, result["itemset"])) == "b c j m bc bm cj cm bcm"
    assert result["count"].tolist() == [6, 6, 4, 5, 5, 4, 3, 3, 3]
    assert result["support"].tolist() == (result["count"] / 8).tolist()


@miners
@given(baskets=some_baskets, min_count=st.integers(1, 5), max_len=st.none() | st.integers(1, 4))
def test_agrees_with_enumeration_in_content_and_order(mine, baskets, min_count, max_len):
    result = mine(baskets, min_count=min_count, max_len=max_len)
    assert list(counted(result).items()) == by_enumeration(baskets, min_count, max_len)


@miners
def test_many_sparse_baskets(mine):
    rng = np.random.default_rng(0)
    baskets = [(3000 * rng.random(rng.integers(7)) ** 3).astype(int).tolist() for _ in range(9000)]
    assert list(counted(mine(baskets, min_count=2)).items()) == by_enumeration(baskets, 2)


@miners
def test_thousands_of_items_that_seldom_meet(mine):
    baskets = [[3 * i, 3 * i + 1, 3 * i + 2] for i in range(1400)]
    assert list(counted(mine(baskets, min_count=1)).items()) == by_enumeration(baskets, 1)


def test_fp_growth_in_tiny_batches(monkeypatch):
    table = np.random.default_rng(1).random((60, 10)) < 0.7
    monkeypatch.setattr(growth, "_ENTRIES_AT_ONCE", 60)
    pd.testing.assert_frame_equal(fp_growth(table, min_count=4), apriori(table, min_count=4))


def test_the_miners_agree_on_the_groceries():
    groceries = load_groceries()
    result = apriori(groceries, min_support=0.003)
    assert result["itemset"].map(len).max() > 3
    pd.testing.assert_frame_equal(result, fp_growth(groceries, min_support=0.003))


@miners
@pytest.mark.parametrize(
    ("count", "total", "share"),
    [(7, 100, 0.07), (7, 100, np.float32(0.07)), (5, 6, 5 / 6), (3, 10, 0.1 * 3), (4, 4, 1)],
)
def test_a_set_exactly_on_the_threshold_is_kept(mine, count, total, share):
    baskets = [["a", "b"]] * count + [[]] * (total - count)
    assert counted(mine(baskets, min_support=share))["a", "b"] == count
    assert mine([*baskets, []], min_support=share).empty


@miners
def test_an_empty_result_keeps_its_columns(mine):
    empty, full = mine(SLIDES, min_count=99), mine(SLIDES, min_count=3)
    assert empty.empty
    assert empty.dtypes.equals(full.dtypes)


@miners
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Give one of"),
        ({"min_support": 0.5, "min_count": 2}, "Give one of"),
        ({"min_support": 3}, "min_count=3"),
        ({"min_support": 0}, "above 0"),
        ({"min_support": np.nan}, "min_support"),
        ({"min_count": 0.5}, "min_count must be a whole number"),
        ({"min_count": 1, "max_len": 0}, "max_len"),
    ],
)
def test_bad_thresholds(mine, arguments, message):
    with pytest.raises(ValueError, match=message):
        mine(SLIDES, **arguments)


@miners
def test_a_hopeless_search_is_refused_with_advice(mine):
    baskets = [range(200)] * 2 + [[1, 2]] * 50
    with pytest.raises(TooManyResultsError, match=r"Raise min_support.*max_len"):
        mine(baskets, min_count=2)
    assert len(mine(baskets, min_count=2, max_len=2)) == 200 + 200 * 199 // 2


@pytest.mark.parametrize("max_len", [3, None])
@miners
def test_foreseeing_an_explosion_refuses_no_search_that_fits(mine, max_len):
    baskets = [range(9)] * 2 + [range(5, 12)] * 3
    n = len(apriori(baskets, min_count=2, max_len=max_len))
    assert len(mine(baskets, min_count=2, max_len=max_len, max_itemsets=n)) == n


def test_a_hopeless_search_is_refused_before_it_takes_memory():
    tracemalloc.start()
    with pytest.raises(TooManyResultsError):
        fp_growth([range(40)] * 2, min_count=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


@miners
def test_the_limit_is_exact(mine):
    assert len(mine(SLIDES, min_count=3, max_itemsets=9)) == 9
    with pytest.raises(TooManyResultsError):
        mine(SLIDES, min_count=3, max_itemsets=8)


def test_each_pass_shows_its_candidates_and_survivors():
    first, second, third = apriori_passes(SLIDES, min_count=3)
    assert first.loc[~first["frequent"], "itemset"].tolist() == [("p",)]
    assert counted(second[~second["frequent"]]) == {("b", "j"): 2, ("j", "m"): 2}
    assert len(second) == 6
    assert counted(third) == {("b", "c", "m"): 3}  # {c, j, m} is pruned: {j, m} is rare.


@given(some_baskets, st.integers(1, 4))
def test_the_lecture_s_two_algorithms_agree_with_enumeration(baskets, min_count):
    expected = by_enumeration(baskets, min_count)
    grown = mine_fp_tree(build_fp_tree(baskets, min_count))
    assert sorted((tuple(sorted(each)), count) for each, count in grown) == sorted(expected)
    passes = [pair for _, L_k in apriori_steps(baskets, min_count) for pair in L_k.items()]
    assert sorted(passes) == sorted(expected)


def test_mining_loads_neither_scikit_learn_nor_tensorflow():
    code = (
        "import sys; from tfml.itemsets import apriori, fp_growth, association_rules;"
        "assert not {'sklearn', 'tensorflow'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
