from itertools import combinations

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml.itemsets import (
    apriori_candidates,
    apriori_steps,
    build_fp_tree,
    confidence,
    even_groups,
    group_items,
    header_table,
    interest,
    lift,
    metrics_from_counts,
    project_baskets,
    rule_metrics,
    support,
)

SLIDES = [list(basket) for basket in ["mcb", "mpj", "mb", "cj", "mcb", "mcbj", "cbj", "bc"]]


def test_the_slides_rule_has_lift_16_over_15():
    assert support(SLIDES, ["m", "b"]) == 4
    assert confidence(SLIDES, ["m"], ["b"]) == 4 / 5
    assert lift(SLIDES, ["m"], ["b"]) == 16 / 15
    assert interest(SLIDES, ["m"], ["b"]) == pytest.approx(4 / 5 - 6 / 8)
    assert rule_metrics(SLIDES, ["b"], ["m"]) == (4 / 6, 16 / 15)


def test_support_of_nothing_and_of_the_unknown():
    assert support(SLIDES, []) == 8
    assert support(SLIDES, ["m", "caviar"]) == 0


def test_a_repeated_item_counts_once():
    baskets = [("a", "a", "b"), ("a",)]
    assert support(baskets, ["a"]) == 2
    assert confidence(baskets, ["a"], ["b"]) == 0.5


@given(
    st.integers(1, 3).flatmap(
        lambda k: st.lists(st.sets(st.integers(0, 4), min_size=k, max_size=k))
    )
)
def test_candidates_are_the_sets_with_all_subsets_frequent(frequent):
    k = len(frequent[0]) if frequent else 9
    expected = [
        c for c in combinations(range(5), k + 1) if all(set(c) - {i} in frequent for i in c)
    ]
    assert apriori_candidates(frequent) == expected


def test_candidates_need_sets_of_one_size():
    with pytest.raises(ValueError, match=r"sizes \[1, 2\]"):
        apriori_candidates([["a"], ["a", "b"]])


def test_the_slides_tree():
    tree = build_fp_tree(SLIDES, min_count=3)
    assert list(tree.header.items()) == [("b", 6), ("c", 6), ("m", 5), ("j", 4)]
    assert {"".join(path): count for path, count in tree.items()} == {
        **{"b": 6, "bc": 5, "bcm": 3, "bcmj": 1, "bcj": 1, "bm": 1},
        **{"c": 1, "cj": 1, "m": 1, "mj": 1},
    }
    assert tree.pattern_base("m") == {(): 1, ("b",): 1, ("b", "c"): 3}
    assert tree.conditional("m") == {("b",): 4, ("b", "c"): 3}
    assert tree.conditional("m").conditional("c") == {("b",): 3}
    assert tree.conditional("b") == {}
    with pytest.raises(ValueError, match="'p' is not in this tree"):
        tree.conditional("p")


def test_the_slides_passes():
    passes = [(len(C_k), len(L_k)) for C_k, L_k in apriori_steps(SLIDES, min_count=3)]
    assert passes == [(5, 4), (6, 4), (1, 1)]


def test_ties_go_by_name_whatever_the_items_types():
    assert list(header_table(pd.Series({10: 1, 2: 1, 7: 3, 5: 0}), 1)) == [7, 2, 10]
    assert list(build_fp_tree([["a", 10, ("c", 1)]], 1).header) == [10, "a", ("c", 1)]
    assert apriori_candidates([["a"], [10]]) == [(10, "a")]
    assert apriori_candidates([[10], [2]]) == [(2, 10)]


def test_a_tree_lists_its_shallowest_nodes_first():
    tree = build_fp_tree(SLIDES, min_count=3)
    assert " ".join(map("".join, tree)) == "b c m bc bm cj mj bcm bcj bcmj"


def test_generators_and_long_tables_are_read_once():
    assert lift(iter(SLIDES), iter("m"), iter("b")) == 16 / 15
    table = pd.DataFrame([(i, x) for i, b in enumerate(SLIDES) for x in b], columns=["who", "what"])
    columns = {"basket": "who", "item": "what"}
    assert build_fp_tree(table, 3, **columns) == build_fp_tree(SLIDES, 3)
    groups = group_items(table, 3, 2, **columns)
    assert project_baskets(table, groups, **columns) == project_baskets(SLIDES, groups)


def test_a_lift_of_exactly_one_is_not_rounded():
    assert metrics_from_counts([4, 1], [5, 7], [6, 1], 8)[1].tolist() == [16 / 15, 8 / 7]
    assert metrics_from_counts(1, 7, 7, 49)[1] == 1


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: metrics_from_counts(5, 4, 6, 8), ValueError, "with_both from 0 to either"),
        (lambda: metrics_from_counts(0, 0, 6, 8), ValueError, "from 1 to N"),
        (lambda: header_table(SLIDES, 1), TypeError, "dict from items to numbers"),
        (lambda: header_table({"a": -1}, 1), ValueError, "Each of counts"),
        (lambda: even_groups({"a": 0}, 2), ValueError, "Each of loads.*above 0"),
    ],
)
def test_impossible_counts_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_slides_groups_and_shards():
    # By themselves, b, c, m and j would need shards of 6, 11, 12 and 11 items.
    groups = group_items(SLIDES, min_count=3, n_groups=2)
    assert groups == [("b", "c"), ("m", "j")]
    first, second = (" ".join(map("".join, shard)) for shard in project_baskets(SLIDES, groups))
    assert first == "bc b c bc bc bc bc"
    assert second == "bcm mj bm cj bcm bcmj bcj"


def test_no_group_is_empty():
    assert group_items(SLIDES, min_count=3, n_groups=99) == [("b",), ("c",), ("m",), ("j",)]
    assert group_items(SLIDES, min_count=9, n_groups=2) == []
    assert project_baskets(SLIDES, []) == []


def test_groups_of_ones_own_set_the_order():
    baskets = [["tea", "jam"], ["tea"], ["bun"]]
    shards = project_baskets(baskets, [["jam"], [], ["unsold", "tea"]])
    assert shards == [[("jam",)], [], [("jam", "tea"), ("tea",)]]


@given(st.lists(st.sets(st.integers(2, 9)), min_size=1), st.integers(1, 3), st.integers(1, 5))
def test_a_shard_is_each_basket_up_to_its_last_item_of_the_group(baskets, min_count, n_groups):
    groups = group_items(baskets, min_count, n_groups)
    order = list(build_fp_tree(baskets, min_count).header)
    assert [item for group in groups for item in group] == order
    assert len(groups) <= n_groups
    for group, shard in zip(groups, project_baskets(baskets, groups), strict=True):
        wanted = order[: order.index(group[-1]) + 1]
        holders = [basket for basket in baskets if basket & set(group)]
        assert shard == [tuple(item for item in wanted if item in basket) for basket in holders]


@pytest.mark.parametrize(
    ("groups", "error", "message"),
    [
        (["a", "b"], TypeError, r"write \['a'\]"),
        ([[1, 2], [1]], ValueError, "item 1 is listed twice"),
        ([["1"]], ValueError, "both as int and as the text '1'"),
    ],
)
def test_bad_groups(groups, error, message):
    with pytest.raises(error, match=message):
        project_baskets([[1, 2, 3]], groups)


def test_a_pattern_base_lists_its_shortest_paths_first():
    tree = build_fp_tree(
        [["a", "b", "c"], ["b", "c"], ["a", "c"], *[["a"], ["b"]] * 2], min_count=1
    )
    assert list(tree.pattern_base("c")) == [("a",), ("b",), ("a", "b")]
