from fractions import Fraction
from itertools import combinations

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml.itemsets import (
    TooManyResultsError,
    apriori,
    association_rules,
    confidence,
    lift,
    support,
)

SLIDES = [list(basket) for basket in ["mcb", "mpj", "mb", "cj", "mcb", "mcbj", "cbj", "bc"]]
ITEMSETS = apriori(SLIDES, min_count=3)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: support(SLIDES, "mb"), TypeError, r"write \['mb'\]"),
        (lambda: support([[1, 2]], ["1"]), ValueError, "both as int and as the text"),
        (lambda: confidence(SLIDES, ["x"], ["b"]), ValueError, "No basket holds A"),
        (lambda: lift(SLIDES, ["b"], ["x"]), ValueError, "No basket holds B"),
        (lambda: lift(SLIDES, ["b"], ["b", "c"]), ValueError, "share no item"),
        (lambda: association_rules(SLIDES), TypeError, "frame that apriori"),
        (lambda: association_rules(ITEMSETS, 80), ValueError, "min_confidence"),
        (lambda: association_rules(ITEMSETS[4:]), ValueError, "subset of the itemset"),
        (lambda: association_rules(ITEMSETS.drop(5)), ValueError, r"\('b', 'c', 'm'\)"),
        (lambda: association_rules(pd.concat([ITEMSETS] * 2)), ValueError, "listed twice"),
        (lambda: association_rules(ITEMSETS.round(1)), ValueError, "without rounding"),
        (lambda: association_rules(ITEMSETS, max_rules=3), TooManyResultsError, "Raise min_conf"),
    ],
)
def test_bad_questions_name_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


@given(
    st.lists(st.sets(st.integers(0, 5)), min_size=1, max_size=12),
    st.integers(1, 3),
    st.fractions(0, 1, max_denominator=7),
)
def test_rules_agree_with_trying_every_split(baskets, min_count, threshold):
    def count(items):
        return sum(set(items) <= basket for basket in baskets)

    itemsets, expected, n = apriori(baskets, min_count=min_count), {}, len(baskets)
    for whole in itemsets["itemset"]:
        for A in (A for size in range(1, len(whole)) for A in combinations(whole, size)):
            B, c = tuple(i for i in whole if i not in A), Fraction(count(whole), count(A))
            if c >= threshold:
                share = Fraction(count(B), n)
                values = count(whole), count(whole) / n, c, c / share, c - share
                expected[A, B] = pytest.approx([float(v) for v in values])
    rules = association_rules(itemsets, float(threshold))
    assert len(rules) == len(expected)
    assert {(A, B): rest for A, B, *rest in rules.itertuples(index=False)} == expected
    assert rules["confidence"].is_monotonic_decreasing


def test_a_set_with_no_surviving_rule():
    baskets = [[1, 2, 3]] * 3 + [[1, 2], [2, 3], [1, 3]]
    rules = association_rules(apriori(baskets, min_support=0.5), min_confidence=0.8)
    assert len(rules) == 6
    assert {len(side) for side in [*rules["antecedent"], *rules["consequent"]]} == {1}


def test_rules_ignore_the_order_and_the_kind_of_the_itemsets():
    reworked = ITEMSETS.assign(itemset=ITEMSETS["itemset"].map(frozenset))[::-1]
    pd.testing.assert_frame_equal(association_rules(reworked), association_rules(ITEMSETS))


def test_min_lift_filters():
    rules = association_rules(ITEMSETS, 0)
    expected = rules[rules["lift"] >= 1.2].reset_index(drop=True)
    assert 0 < len(expected) < len(rules)
    pd.testing.assert_frame_equal(association_rules(ITEMSETS, 0, min_lift=1.2), expected)


def test_every_split_of_one_long_set():
    assert len(association_rules(apriori([range(12)], min_count=1))) == 3**12 - 2**13 + 1


def test_no_itemsets_give_no_rules():
    empty = association_rules(ITEMSETS[:0])
    assert empty.empty
    assert empty.dtypes.equals(association_rules(ITEMSETS).dtypes)
