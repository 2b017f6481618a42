"""Apriori and FP-Growth for people with data: from baskets to a frame of frequent itemsets.

``apriori_steps`` and ``mine_fp_tree`` in lecture.py are the same algorithms in sets and dicts.
"""

from collections.abc import Hashable, Iterator
from typing import Any

import pandas as pd

from tfml._base.progress import progress_bar
from tfml.itemsets._fast.apriori import Passes
from tfml.itemsets._fast.fp_growth import first_pass, mine
from tfml.itemsets.basket_formats import read_baskets
from tfml.itemsets.limits import MAX_RESULTS, plan_search
from tfml.itemsets.results import by_size, itemset_frame


def apriori(
    baskets: Any,
    min_support: float | None = None,
    *,
    min_count: int | None = None,
    max_len: int | None = None,
    max_itemsets: int = MAX_RESULTS,
    basket: Hashable = None,
    item: Hashable = None,
) -> pd.DataFrame:
    """Every itemset X with σ(X) ≥ ``min_count``, found a size at a time.

    It takes the steps of ``apriori_steps``, on arrays.

    Parameters
    ----------
    baskets : list of lists, or a table
        Lists, tuples or sets of items; a one-hot table; or a long table, with a row for each
        basket and item.
    min_support : float, optional
        The share of the baskets that a frequent set must be in. Give this or ``min_count``.
    min_count : int, optional
        The same threshold, as a number of baskets.
    max_len : int, optional
        Longer sets are left out.
    max_itemsets : int
        More results than this raise ``TooManyResultsError``.
    basket, item : column names, optional
        The two columns of a long table.

    Returns
    -------
    itemsets : DataFrame
        ``itemset`` (a sorted tuple), ``count`` and ``support`` (the share), by size and then name.

    Examples
    --------
    >>> apriori([["jam", "tea"], ["jam", "tea"], ["tea"], ["bun"]], min_support=0.5)
          itemset  count  support
    0      (jam,)      2     0.50
    1      (tea,)      3     0.75
    2  (jam, tea)      2     0.50
    """
    data = read_baskets(baskets, basket, item)
    search = plan_search(len(data), data.longest, min_support, min_count, max_len, max_itemsets)
    return itemset_frame(list(Passes(data, search, search.min_count)), data.names, len(data))


def apriori_passes(
    baskets: Any,
    min_support: float | None = None,
    *,
    min_count: int | None = None,
    max_len: int | None = None,
    max_itemsets: int = MAX_RESULTS,
    basket: Hashable = None,
    item: Hashable = None,
) -> Iterator[pd.DataFrame]:
    """``apriori``, a pass at a time: the candidates Cₖ, with the frequent sets Lₖ marked.

    Parameters
    ----------
    baskets : list of lists, or a table
        Lists, tuples or sets of items; a one-hot table; or a long table, with a row for each
        basket and item.
    min_support : float, optional
        The share of the baskets that a frequent set must be in. Give this or ``min_count``.
    min_count : int, optional
        The same threshold, as a number of baskets.
    max_len : int, optional
        Longer sets are left out.
    max_itemsets : int
        More candidates than this raise ``TooManyResultsError``.
    basket, item : column names, optional
        The two columns of a long table.

    Yields
    ------
    candidates : DataFrame
        The columns of ``apriori``, and ``frequent``, which is True for the sets of Lₖ.

    Examples
    --------
    >>> next(apriori_passes([["jam", "tea"], ["tea"]], min_count=2))
      itemset  count  support  frequent
    0  (jam,)      1      0.5     False
    1  (tea,)      2      1.0      True
    """
    data = read_baskets(baskets, basket, item)
    search = plan_search(len(data), data.longest, min_support, min_count, max_len, max_itemsets)
    frames = (itemset_frame([each], data.names, len(data)) for each in Passes(data, search, 0))
    return (each.assign(frequent=each["count"] >= search.min_count) for each in frames if len(each))


def fp_growth(
    baskets: Any,
    min_support: float | None = None,
    *,
    min_count: int | None = None,
    max_len: int | None = None,
    max_itemsets: int = MAX_RESULTS,
    basket: Hashable = None,
    item: Hashable = None,
) -> pd.DataFrame:
    """Every itemset X with σ(X) ≥ ``min_count``, mined from an FP-tree.

    It takes the steps of ``build_fp_tree`` and ``mine_fp_tree``, on arrays.

    Parameters
    ----------
    baskets : list of lists, or a table
        Lists, tuples or sets of items; a one-hot table; or a long table, with a row for each
        basket and item.
    min_support : float, optional
        The share of the baskets that a frequent set must be in. Give this or ``min_count``.
    min_count : int, optional
        The same threshold, as a number of baskets.
    max_len : int, optional
        Longer sets are left out.
    max_itemsets : int
        More results than this raise ``TooManyResultsError``.
    basket, item : column names, optional
        The two columns of a long table.

    Returns
    -------
    itemsets : DataFrame
        ``itemset`` (a sorted tuple), ``count`` and ``support`` (the share), by size and then name.

    Examples
    --------
    >>> fp_growth([["jam", "tea"], ["jam", "tea"], ["tea"], ["bun"]], min_support=0.5)
          itemset  count  support
    0      (jam,)      2     0.50
    1      (tea,)      3     0.75
    2  (jam, tea)      2     0.50
    """
    data = read_baskets(baskets, basket, item)
    search = plan_search(len(data), data.longest, min_support, min_count, max_len, max_itemsets)
    steps = mine(*first_pass(data, search.min_count), search)
    found = by_size(progress_bar(steps, description="FP-Growth", unit="batch"))
    return itemset_frame(found, data.names, len(data))
