"""Each part of _fast gives the answer of the lecture function that it restates."""

from itertools import accumulate, combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml import itemsets
from tfml.itemsets._fast.array_trees import build_trees
from tfml.itemsets._fast.fp_growth import first_pass
from tfml.itemsets._fast.shards import item_loads, project, ranked
from tfml.itemsets._fast.support_counting import Scanner
from tfml.itemsets.basket_formats import read_baskets
from tfml.itemsets.results import dictionary_order

some_baskets = st.lists(st.sets(st.integers(0, 6)), min_size=1, max_size=15)
small = st.integers(1, 4)


@given(some_baskets, small)
def test_apriori_makes_and_keeps_the_lecture_s_candidates(baskets, min_count):
    frames = itemsets.apriori_passes(baskets, min_count=min_count)
    # No basket holds a set longer than the longest basket, so the miner does not try any.
    steps = list(itemsets.apriori_steps(baskets, min_count))[: max(map(len, baskets))]
    for frame, (C_k, L_k) in zip(frames, steps, strict=True):
        assert frame["itemset"].tolist() == sorted(C_k)
        assert dict(frame.loc[frame["frequent"], ["itemset", "count"]].to_numpy()) == L_k


@pytest.mark.parametrize(("k", "largest"), [(1, 5), (4, 0), (30, 70), (70, 1), (9, 2**31 - 1)])
def test_rows_sort_as_tuples_do(k, largest):
    rows = np.random.default_rng(0).choice(np.int32([0, largest]), (500, k), p=[0.1, 0.9])
    assert rows[dictionary_order(rows)].tolist() == sorted(rows.tolist())


def test_both_ways_to_count_give_the_support():
    table = np.random.default_rng(0).random((150, 6)) < 0.5  # Three words of bits.
    scanner = Scanner(read_baskets(table))
    pairs, triples = (np.array(list(combinations(range(6), k))) for k in (2, 3))
    for rows, counts in (triples, scanner.count(triples)), (pairs, scanner.count_pairs(*pairs.T)):
        assert counts.tolist() == [itemsets.support(table, row) for row in rows.tolist()]


@given(some_baskets, small)
def test_the_arrays_hold_the_lecture_s_tree(baskets, min_count):
    data = read_baskets(baskets)
    trees = build_trees(*first_pass(data, min_count))
    names = data.names[trees.headers.item[trees.entries]]
    nodes = zip(trees.position, trees.depth, trees.count, strict=True)
    found = [(tuple(names[end - depth : end + 1]), count) for end, depth, count in nodes]
    assert sorted(found) == sorted(itemsets.build_fp_tree(baskets, min_count).items())


@given(some_baskets, small)
def test_fp_growth_finds_what_the_lecture_does(baskets, min_count):
    grown = itemsets.mine_fp_tree(itemsets.build_fp_tree(baskets, min_count))
    frame = itemsets.fp_growth(baskets, min_count=min_count)
    assert dict(frame[["itemset", "count"]].to_numpy()) == {tuple(sorted(X)): n for X, n in grown}


def test_the_rules_are_the_splits_that_the_lecture_finds_confident():
    table = np.random.default_rng(0).random((20, 4)) < 0.7
    frame, expected = itemsets.apriori(table, min_count=2), {}
    for X in frame["itemset"]:
        for A in (A for size in range(1, len(X)) for A in combinations(X, size)):
            rule = table, A, tuple(item for item in X if item not in A)
            if (c := itemsets.confidence(*rule)) >= 0.5:
                metrics = [c, itemsets.lift(*rule), itemsets.interest(*rule)]
                expected[rule[1:]] = pytest.approx(metrics)
    rules = itemsets.association_rules(frame, 0.5)
    assert 10 < len(expected) < 50  # There are 50 splits.
    assert {(A, B): rest[2:] for A, B, *rest in rules.itertuples(index=False)} == expected


@given(some_baskets, small, small)
def test_pfp_makes_the_lecture_s_groups_and_shards(baskets, min_count, n_groups):
    groups = itemsets.group_items(baskets, min_count, n_groups)
    order = [item for group in groups for item in group]
    ranks = ranked(read_baskets(baskets), {item: i for i, item in enumerate(order)})
    loads = dict(zip(order, item_loads(ranks, len(order)), strict=True))
    assert itemsets.even_groups(loads, n_groups) == groups
    shards = itemsets.project_baskets(baskets, groups)
    for group, stop, shard in zip(groups, accumulate(map(len, groups)), shards, strict=True):
        found = project(ranks, slice(stop - len(group), stop))
        assert [order[i] for i in found.ranks] == [item for path in shard for item in path]
        assert found.lengths.tolist() == list(map(len, shard))
