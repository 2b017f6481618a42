import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml.itemsets import build_fp_tree, group_items, project_baskets

SLIDES = [list(basket) for basket in ["mcb", "mpj", "mb", "cj", "mcb", "mcbj", "cbj", "bc"]]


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
