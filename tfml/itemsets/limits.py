"""What a search must reach (an exact count) and what it may not pass (a number of results)."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from tfml._base.validation import check_integer, check_number
from tfml.itemsets.baskets import Baskets
from tfml.itemsets.ragged import ranges, starts_of

MAX_RESULTS = 5_000_000  # About a gigabyte as a frame.


class TooManyResultsError(ValueError):
    """The thresholds let through more itemsets or rules than the limit."""


def as_fraction(name: str, value: Any, *, above_zero: bool) -> Fraction:
    """The fraction that was meant: 0.07 is 7/100, although 0.07 * 100 > 7 in floating point."""
    check_number(name, value, 0, 1, above_low=above_zero)
    # Through text, a float32 0.07 stays 0.07.
    return Fraction(str(value)).limit_denominator(10**9)


@dataclass
class Search:
    """The terms of one search for itemsets, and a tally of what it has found."""

    min_count: int
    max_len: int
    max_itemsets: int
    n_baskets: int
    found: int = 0

    def add(self, n_itemsets: int) -> None:
        self.found += n_itemsets
        self.refuse_beyond_limit(self.found)

    def refuse_beyond_limit(self, n_itemsets: int) -> None:
        if n_itemsets > self.max_itemsets:
            raise TooManyResultsError(
                f"A support of {self.min_count:,} in {self.n_baskets:,} baskets "
                f"({self.min_count / self.n_baskets:.3g}) gives more than {self.max_itemsets:,} "
                "itemsets. Raise min_support or min_count, or keep to short sets with max_len=2 "
                "or 3. If you have the memory, about 200 bytes a set, raise max_itemsets."
            )


def plan_search(
    baskets: Baskets, min_support: Any, min_count: Any, max_len: Any, max_itemsets: Any
) -> Search:
    """Check a miner's arguments, and refuse at once a search that is sure to pass the limit."""
    if (min_support is None) == (min_count is None):
        raise ValueError(
            "Give one of min_support (a share of the baskets, such as 0.01) and min_count "
            "(a number of baskets)."
        )
    if min_count is None:
        if isinstance(min_support, int | np.integer) and min_support > 1:
            raise ValueError(f"min_support is a share, at most 1. Pass min_count={min_support}.")
        share = as_fraction("min_support", min_support, above_zero=True)
        min_count = max(1, math.ceil(share * len(baskets)))
    longest = max(1, int(baskets.lengths.max()))
    search = Search(
        check_integer("min_count", min_count),
        longest if max_len is None else min(longest, check_integer("max_len", max_len)),
        check_integer("max_itemsets", max_itemsets),
        len(baskets),
    )
    # Every subset of a frequent set is frequent, so one long set is proof enough.
    if count_subsets(longest, search.max_len) > search.max_itemsets:
        length = _a_long_frequent_set(baskets, search)
        search.refuse_beyond_limit(count_subsets(length, search.max_len))
    return search


def count_subsets(n_items: int, max_len: int) -> int:
    """How many sets of 1 to ``max_len`` items there are (at least, where that is astronomical)."""
    return sum(math.comb(n_items, k) for k in range(1, min(n_items, max_len, 64) + 1))


def _a_long_frequent_set(baskets: Baskets, search: Search) -> int:
    """The length of the set that grows greedily among the longest baskets."""
    holders = np.argsort(-baskets.lengths)[: max(8 * search.min_count, 1000)][:20_000]
    starts = starts_of(baskets.lengths)
    if search.min_count == 1:
        return int(baskets.lengths[holders[0]])
    codes = baskets.codes[ranges(starts[holders], baskets.lengths[holders])]
    owners = np.repeat(np.arange(len(holders)), baskets.lengths[holders])
    length = 0
    while len(codes) and count_subsets(length, search.max_len) <= search.max_itemsets:
        counts = np.bincount(codes)
        if counts.max() < search.min_count:
            break
        chosen = codes == counts.argmax()
        holds = np.zeros(len(holders), dtype=bool)
        holds[owners[chosen]] = True
        left = holds[owners] & ~chosen
        codes, owners, length = codes[left], owners[left], length + 1
    return length
