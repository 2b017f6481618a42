"""What a search must reach (an exact count) and what it may not pass (a number of results)."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from tfml._base.validation import check_integer, check_number

MAX_RESULTS = 5_000_000  # About a gigabyte as a frame.


class TooManyResultsError(ValueError):
    """The thresholds let through more itemsets or rules than the limit. It is a ``ValueError``.

    Examples
    --------
    >>> from tfml.itemsets import apriori
    >>> try:
    ...     apriori([["a", "b"]], min_count=1, max_itemsets=2)  # a, b and ab make three.
    ... except TooManyResultsError:
    ...     print("too many")
    too many
    """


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
        self.expect(n_itemsets)
        self.found += n_itemsets

    def expect(self, n_itemsets: int) -> None:
        """Refuse the search now, if this many more would take it past the limit."""
        if self.found + n_itemsets > self.max_itemsets:
            raise TooManyResultsError(
                f"A support of {self.min_count:,} in {self.n_baskets:,} baskets "
                f"({self.min_count / self.n_baskets:.3g}) gives more than {self.max_itemsets:,} "
                "itemsets. Raise min_support or min_count, or keep to short sets with max_len=2 "
                "or 3. If you have the memory, about 200 bytes a set, raise max_itemsets."
            )


def plan_search(
    n_baskets: int, longest: int, min_support: Any, min_count: Any, max_len: Any, max_itemsets: Any
) -> Search:
    """Check a miner's arguments, and turn a share of the baskets into a count."""
    if (min_support is None) == (min_count is None):
        raise ValueError(
            "Give one of min_support (a share of the baskets, such as 0.01) and min_count "
            "(a number of baskets)."
        )
    if min_count is None:
        if isinstance(min_support, int | np.integer) and min_support > 1:
            raise ValueError(f"min_support is a share, at most 1. Pass min_count={min_support}.")
        share = as_fraction("min_support", min_support, above_zero=True)
        min_count = max(1, math.ceil(share * n_baskets))
    longest = max(1, longest)
    return Search(
        check_integer("min_count", min_count),
        longest if max_len is None else min(longest, check_integer("max_len", max_len)),
        check_integer("max_itemsets", max_itemsets),
        n_baskets,
    )
