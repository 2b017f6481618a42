"""Checks of the lecture functions' arguments, which turn baskets of any form into sets."""

from collections import Counter
from collections.abc import Hashable
from itertools import chain
from typing import Any

import numpy as np

from tfml._base.validation import check_number, listed
from tfml.itemsets.basket_formats import read_baskets, refuse_dask
from tfml.itemsets.baskets import number_items, read_lists, refuse_lookalikes
from tfml.itemsets.results import dictionary_order, named


class _CheckedSets(list):
    """Baskets that one lecture function hands to another, and that need no second reading."""


def basket_sets(baskets: Any, name: str = "baskets") -> list[set]:
    return _CheckedSets(read_baskets(baskets).as_sets())


def named_basket_sets(baskets: Any, basket: Hashable, item: Hashable) -> dict[str, Any]:
    return {"baskets": read_baskets(baskets, basket, item).as_sets()}


def _with_only(baskets: Any, items: set, **columns: Hashable) -> list[set]:
    """The baskets less the items that nobody asks about, which would only take up memory."""
    if isinstance(baskets, _CheckedSets):
        return baskets
    data = read_baskets(baskets, **columns)
    refuse_lookalikes([*data.names, *items])
    wanted = np.flatnonzero([name in items for name in data.names])
    return _CheckedSets(data.keeping(wanted).as_sets())


def _as_items(itemset: Any) -> list[Any]:
    if isinstance(itemset, str | bytes) or not np.iterable(itemset):
        raise TypeError(f"An itemset is a list, tuple or set of items: write [{itemset!r}].")
    return list(itemset)


def baskets_and_itemset(baskets: Any, itemset: Any) -> dict[str, Any]:
    refuse_dask(baskets)
    itemset = set(_as_items(itemset))
    return {"baskets": _with_only(baskets, itemset), "itemset": itemset}


def baskets_and_rule(baskets: Any, A: Any, B: Any) -> dict[str, Any]:
    left, right = set(_as_items(A)), set(_as_items(B))
    if left & right:
        raise ValueError(f"The two sides of a rule must share no item; both hold {left & right}.")
    baskets = _with_only(baskets, left | right)
    if not any(map(left.issubset, baskets)):
        raise ValueError(f"No basket holds A = {A!r}, so the rule has no confidence.")
    return {"baskets": baskets, "A": left, "B": right}


def baskets_and_rule_with_lift(baskets: Any, A: Any, B: Any) -> dict[str, Any]:
    rule = baskets_and_rule(baskets, A, B)
    if not any(map(rule["B"].issubset, rule["baskets"])):
        raise ValueError(f"No basket holds B = {B!r}, so the rule has no lift.")
    return rule


def counts_of_a_rule(with_both: Any, with_a: Any, with_b: Any, N: Any) -> dict[str, Any]:
    both, a, b = (np.asarray(each, dtype=float) for each in (with_both, with_a, with_b))
    if not np.all((both >= 0) & (np.minimum(a, b) >= both.clip(1)) & (np.maximum(a, b) <= N)):
        raise ValueError("with_a and with_b must be from 1 to N, and with_both from 0 to either.")
    return {"with_both": both, "with_a": a, "with_b": b}


def sets_of_one_size(itemsets: Any, name: str) -> list[set]:
    given, _ = read_lists(itemsets, "itemset")
    sizes = np.unique(given.lengths).tolist()
    if len(sizes) > 1 or 0 in sizes:
        raise ValueError(f"The itemsets must all have one size, 1 or more; got sizes {sizes}.")
    return given.as_sets()


def sorted_tuples(itemsets: list[tuple]) -> list[tuple]:
    if not itemsets:
        return []
    given, _ = read_lists(itemsets)
    rows = given.codes.reshape(len(given), -1)
    return list(named(rows[dictionary_order(rows)], given.names))


def counts_by_name(counts: Any, name: str) -> dict[Any, int]:
    """In the items' order, which Python's own sort cannot give if they are of several types."""
    counts = _number_for_each_item(counts, name, above_zero=False)
    return {item: counts[item] for item in number_items(counts)[1]}


def positive_loads(loads: Any, name: str) -> dict[Any, float]:
    return _number_for_each_item(loads, name, above_zero=True)


def _number_for_each_item(table: Any, name: str, above_zero: bool) -> dict[Any, Any]:
    if not hasattr(table, "items"):
        raise TypeError(f"{name} must be a dict from items to numbers; got {table!r:.40}.")
    table = dict(table.items())
    for number in set(table.values()):
        check_number(f"Each of {name}", number, above_low=above_zero)
    return table


def item_in_tree(self: Any, item: Any) -> None:
    if item not in (items := list(self.header)):
        raise ValueError(f"{item!r} is not in this tree, whose items are {listed(items)}.")


def baskets_and_groups(
    baskets: Any, groups: Any, basket: Hashable, item: Hashable
) -> dict[str, Any]:
    groups = [_as_items(group) for group in groups]
    if twice := [name for name, times in Counter(chain(*groups)).items() if times > 1]:
        raise ValueError(f"The item {twice[0]!r} is listed twice. Put each item in one group.")
    baskets = _with_only(baskets, set(chain(*groups)), basket=basket, item=item)
    return {"baskets": baskets, "groups": groups}
