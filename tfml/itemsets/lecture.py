"""Frequent itemsets as lectured, in sets and dicts: rules, Apriori, FP-Growth and PFP.

Each function takes ``baskets`` in any form that ``apriori`` does. Its body sees a list of sets.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain, combinations
from typing import Any

from tfml._base.checked import checked, whole_number
from tfml.itemsets.checks import (
    basket_sets,
    baskets_and_groups,
    baskets_and_itemset,
    baskets_and_rule,
    baskets_and_rule_with_lift,
    counts_by_name,
    counts_of_a_rule,
    item_in_tree,
    named_basket_sets,
    positive_loads,
    sets_of_one_size,
    sorted_tuples,
)


@checked(baskets_and_itemset)
def support(baskets: list[set], itemset: set) -> int:
    """σ(X): the number of baskets that hold every item of X.

    Parameters
    ----------
    baskets : list of lists, or a table
        The baskets, in any form that ``apriori`` takes.
    itemset : list, tuple or set
        The items X.

    Returns
    -------
    count : int
        Divide it by the number of baskets for the share s(X), which the miners call ``support``.

    Examples
    --------
    >>> support([["jam", "tea"], ["tea"], ["bun"]], ["tea"])
    2
    """
    count = 0
    for basket in baskets:
        if itemset <= basket:  # For sets, <= means "is a subset of".
            count += 1
    return count


@checked(baskets_and_rule)
def confidence(baskets: list[set], A: set, B: set) -> float:
    """c(A → B) = σ(A ∪ B) / σ(A): the share of the baskets with A that also hold B.

    Parameters
    ----------
    baskets : list of lists, or a table
        The baskets, in any form that ``apriori`` takes.
    A, B : lists, tuples or sets
        The rule's "if" and "then". They share no item, and some basket holds A.

    Returns
    -------
    confidence : float
        From 0 to 1.

    Examples
    --------
    >>> confidence([["jam", "tea"], ["tea"], ["bun"]], ["tea"], ["jam"])
    0.5
    """
    return support(baskets, A | B) / support(baskets, A)


@checked(baskets_and_rule_with_lift)
def lift(baskets: list[set], A: set, B: set) -> float:
    """c(A → B) / s(B), the notes' interest factor. s(B) is the share of the baskets that hold B.

    Parameters
    ----------
    baskets : list of lists, or a table
        The baskets, in any form that ``apriori`` takes.
    A, B : lists, tuples or sets
        The rule's "if" and "then". They share no item, and each is in some basket.

    Returns
    -------
    lift : float
        It is 1 when A says nothing about B, and more when A makes B likelier.

    Examples
    --------
    Jam is in half of the baskets with tea, but in only a third of all baskets.

    >>> lift([["jam", "tea"], ["tea"], ["bun"]], ["tea"], ["jam"])
    1.5
    """
    return confidence(baskets, A, B) / (support(baskets, B) / len(baskets))


@checked(baskets_and_rule)
def interest(baskets: list[set], A: set, B: set) -> float:
    """c(A → B) − s(B): the comparison that lift makes, as a difference.

    Parameters
    ----------
    baskets : list of lists, or a table
        The baskets, in any form that ``apriori`` takes.
    A, B : lists, tuples or sets
        The rule's "if" and "then". They share no item, and some basket holds A.

    Returns
    -------
    interest : float
        It is 0 when A says nothing about B.

    Examples
    --------
    >>> interest([["jam", "tea"], ["tea"], ["bun"], ["bun"]], ["tea"], ["jam"])  # 1/2 - 1/4
    0.25
    """
    return confidence(baskets, A, B) - support(baskets, B) / len(baskets)


@checked(baskets_and_rule_with_lift)
def rule_metrics(baskets: list[set], A: set, B: set) -> tuple[float, float]:
    """The confidence c = σ(A ∪ B) / σ(A) and the lift c / s(B) of the rule A → B.

    Parameters
    ----------
    baskets : list of lists, or a table
        The baskets, in any form that ``apriori`` takes.
    A, B : lists, tuples or sets
        The rule's "if" and "then". They share no item, and each is in some basket.

    Returns
    -------
    confidence, lift : float
        What the functions of those names return.

    Examples
    --------
    >>> rule_metrics([["jam", "tea"], ["tea"], ["bun"]], ["tea"], ["jam"])
    (0.5, 1.5)
    """
    with_a = support(baskets, A)
    with_b = support(baskets, B)
    with_both = support(baskets, A | B)
    c = with_both / with_a
    return c, c / (with_b / len(baskets))


@checked(counts_of_a_rule, N=whole_number())
def metrics_from_counts(with_both: Any, with_a: Any, with_b: Any, N: int) -> tuple[Any, Any, Any]:
    """The confidence, lift and interest of A → B, from counts that a miner has already found.

    Parameters
    ----------
    with_both, with_a, with_b : ints, or arrays with an entry for each rule
        σ(A ∪ B), σ(A) and σ(B).
    N : int
        The number of baskets.

    Returns
    -------
    confidence, lift, interest : floats or arrays
        c = σ(A ∪ B) / σ(A), c / s(B) and c − s(B), where s(B) = σ(B) / N.

    Examples
    --------
    >>> print(*metrics_from_counts(with_both=1, with_a=2, with_b=1, N=4))
    0.5 2.0 0.25
    """
    c = with_both / with_a
    # This is c / s(B) with one division, so that a lift of exactly 1 is not rounded below it.
    ratio = (with_both * N) / (with_a * with_b)
    return c, ratio, c - with_b / N


@checked(frequent_k=sets_of_one_size, result=sorted_tuples)
def apriori_candidates(frequent_k: list[set]) -> list[tuple]:
    """Cₖ₊₁ from Lₖ: each set of k + 1 items whose subsets of k items are all frequent.

    Parameters
    ----------
    frequent_k : list of lists, tuples or sets
        Lₖ, the frequent itemsets of one size.

    Returns
    -------
    candidates : list of tuples
        Cₖ₊₁, sorted by name.

    Examples
    --------
    bc and bd join to bcd, which is pruned because cd is not frequent.

    >>> apriori_candidates([("a", "b"), ("a", "c"), ("b", "c"), ("b", "d")])
    [('a', 'b', 'c')]
    """
    # Any fixed order of the items will do. That of their printed names suits every type.
    L_k = {tuple(sorted(itemset, key=repr)) for itemset in frequent_k}
    # Join the sets that differ only in their last item. That makes each candidate just once.
    endings = defaultdict(list)
    for itemset in L_k:
        endings[itemset[:-1]].append(itemset[-1])
    candidates = []
    for beginning, items in endings.items():
        for a, b in combinations(sorted(items, key=repr), 2):
            joined = (*beginning, a, b)
            subsets = combinations(joined, len(joined) - 1)
            if L_k.issuperset(subsets):  # Otherwise it is pruned.
                candidates.append(joined)
    return candidates


@checked(baskets=basket_sets, min_count=whole_number())
def apriori_steps(baskets: list[set], min_count: int) -> Iterator[tuple[list, dict]]:
    """Apriori: filter the candidates Cₖ to the frequent sets Lₖ, construct Cₖ₊₁, and repeat.

    It reads every basket once for each candidate. For more than a few thousand, use ``apriori``.

    Parameters
    ----------
    baskets : list of lists, or a table
        The baskets, in any form that ``apriori`` takes.
    min_count : int
        How many baskets a frequent set must be in.

    Yields
    ------
    C_k : list of tuples
        The candidates of one pass.
    L_k : dict
        The frequent ones, with their counts.

    Examples
    --------
    >>> for C_k, L_k in apriori_steps([["a", "b"], ["a", "b"], ["a", "c"]], min_count=2):
    ...     print(C_k, L_k)
    [('a',), ('b',), ('c',)] {('a',): 3, ('b',): 2}
    [('a', 'b')] {('a', 'b'): 2}
    """
    C_k = [(item,) for item in header_table(Counter(chain(*baskets)), 1)]  # Every item, alone.
    while C_k:
        counts = {itemset: support(baskets, itemset) for itemset in C_k}
        L_k = {itemset: count for itemset, count in counts.items() if count >= min_count}
        yield C_k, L_k
        C_k = apriori_candidates(list(L_k))


@checked(counts=counts_by_name, min_count=whole_number())
def header_table(counts: dict[Any, int], min_count: int) -> dict[Any, int]:
    """The frequent items by descending count: the order in which they go down an FP-tree.

    Parameters
    ----------
    counts : dict or Series
        The number of baskets that hold each item.
    min_count : int
        How many baskets a frequent item must be in.

    Returns
    -------
    header : dict
        The frequent items and their counts. Items with equal counts go by name.

    Examples
    --------
    >>> header_table({"jam": 2, "bun": 2, "egg": 1, "tea": 5}, min_count=2)
    {'tea': 5, 'bun': 2, 'jam': 2}
    """
    frequent = [item for item in counts if counts[item] >= min_count]
    frequent.sort(key=lambda item: -counts[item])  # The counts come by name, and ties stay so.
    return {item: counts[item] for item in frequent}


class FPTree(Mapping[tuple, int]):
    """A tree from ``build_fp_tree``. It reads as a dict from each node's path to its count.

    Parameters
    ----------
    nodes : dict
        For each path from the root, the number of baskets that begin with it.
    header : dict
        The count of each item, in the order in which items go down a path.
    min_count : int
        How many baskets a frequent set must be in.

    Examples
    --------
    >>> tree = FPTree({("a",): 3, ("a", "b"): 2}, header={"a": 3, "b": 2}, min_count=2)
    >>> tree["a", "b"]
    2
    >>> tree.pattern_base("b")
    {('a',): 2}
    """

    def __init__(self, nodes: dict[tuple, int], header: dict[Any, int], min_count: int) -> None:
        self.nodes, self.header, self.min_count = dict(nodes), header, min_count

    @checked(item_in_tree)
    def pattern_base(self, item: Any) -> dict[tuple, int]:
        """The conditional pattern base: the path above each node of ``item``, and its count.

        Parameters
        ----------
        item : name or number
            An item of the header table.

        Returns
        -------
        base : dict
            What else was in the baskets with ``item``, of the items that come before it.
        """
        return {path[:-1]: self[path] for path in self if path[-1] == item}

    def conditional(self, item: Any) -> "FPTree":
        """The tree of ``item``'s pattern base. Each item in it is frequent together with ``item``.

        Parameters
        ----------
        item : name or number
            An item of the header table.

        Returns
        -------
        tree : FPTree
            Its items keep the order that they have in this tree.
        """
        base = self.pattern_base(item)
        counts: Counter = Counter()
        for path, count in base.items():
            for each in path:
                counts[each] += count
        header = {each: counts[each] for each in self.header if counts[each] >= self.min_count}
        nodes: Counter = Counter()
        for path, count in base.items():
            kept = tuple(each for each in path if each in header)
            for depth in range(len(kept)):
                nodes[kept[: depth + 1]] += count
        return FPTree(nodes, header, self.min_count)

    def __getitem__(self, path: tuple) -> int:
        return self.nodes[path]

    def __iter__(self) -> Iterator[tuple]:
        return iter(self._paths)

    @cached_property
    def _paths(self) -> list[tuple]:
        """The shallowest nodes come first, and then they go in the header table's order."""
        rank = {item: i for i, item in enumerate(self.header)}
        return sorted(self.nodes, key=lambda path: (len(path), *map(rank.get, path)))

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        return f"<FPTree: {len(self):,} nodes, {len(self.header):,} items>"


@checked(named_basket_sets, min_count=whole_number())
def build_fp_tree(
    baskets: list[set], min_count: int, *, basket: Any = None, item: Any = None
) -> FPTree:
    """The FP-tree: every basket, most frequent item first, with common beginnings stored once.

    Each node holds its whole path, so a basket of k frequent items can take k²/2 entries. To mine
    many long baskets, use ``fp_growth``.

    Parameters
    ----------
    baskets : list of lists, or a table
        The baskets, in any form that ``apriori`` takes.
    min_count : int
        Items in fewer baskets than this are left out.
    basket, item : column names, optional
        The two columns of a long table.

    Returns
    -------
    tree : FPTree
        It reads as a dict from each node's path to its count.

    Examples
    --------
    >>> dict(build_fp_tree([["a", "b"], ["b"]], min_count=1))
    {('b',): 2, ('b', 'a'): 1}
    """
    # Pass 1: count the items, drop the rare ones, and rank the rest by descending count.
    counts = Counter(chain(*baskets))
    header = header_table(counts, min_count)
    rank = {item: i for i, item in enumerate(header)}
    # Pass 2: go down each basket in that order, and add 1 to every node on the way.
    nodes: dict = {}
    for basket in baskets:
        frequent = [item for item in basket if item in header]
        path: tuple = ()
        for item in sorted(frequent, key=lambda item: rank[item]):
            path += (item,)
            nodes[path] = nodes.get(path, 0) + 1
    return FPTree(nodes, header, min_count)


def mine_fp_tree(tree: FPTree, suffix: tuple = ()) -> Iterator[tuple[tuple, int]]:
    """FP-Growth: each item of a tree is a frequent set, and its conditional tree holds the rest.

    Parameters
    ----------
    tree : FPTree
        The result of ``build_fp_tree``, or one of its conditional trees.
    suffix : tuple
        The items that the tree is conditional on.

    Yields
    ------
    itemset : tuple
        A frequent set, with its most frequent item first.
    count : int
        The number of baskets that hold it.

    Examples
    --------
    >>> from tfml.itemsets import build_fp_tree
    >>> dict(mine_fp_tree(build_fp_tree([["a", "b"], ["b"]], min_count=1)))
    {('b',): 2, ('a',): 1, ('b', 'a'): 1}
    """
    for item, count in tree.header.items():
        itemset = (item, *suffix)
        yield itemset, count
        yield from mine_fp_tree(tree.conditional(item), itemset)


@checked(loads=positive_loads, n_groups=whole_number())
def even_groups(loads: dict[Any, float], n_groups: int) -> list[tuple]:
    """Cut a row of items into groups with about equal loads.

    Parameters
    ----------
    loads : dict or Series
        The work that each item brings, in the items' order.
    n_groups : int
        How many groups to make. No group is empty, so there may be fewer.

    Returns
    -------
    groups : list of tuples
        The items, still in their order.

    Examples
    --------
    >>> even_groups({"a": 1, "b": 2, "c": 3}, n_groups=2)
    [('a', 'b'), ('c',)]
    """
    total, before = sum(loads.values()), 0.0
    groups = defaultdict(list)
    for item, load in loads.items():
        middle = before + load / 2  # An item goes where the middle of its load falls.
        groups[middle * n_groups // total].append(item)
        before += load
    return [tuple(group) for group in groups.values()]


@checked(named_basket_sets, min_count=whole_number(), n_groups=whole_number())
def group_items(
    baskets: list[set], min_count: int, n_groups: int, *, basket: Any = None, item: Any = None
) -> list[tuple]:
    """PFP's groups: the frequent items, most frequent first, cut into runs of about equal work.

    Parameters
    ----------
    baskets : list of lists, or a table
        The baskets, in any form that ``apriori`` takes.
    min_count : int
        Items in fewer baskets than this are left out.
    n_groups : int
        How many groups to make. No group is empty, so there may be fewer.
    basket, item : column names, optional
        The two columns of a long table.

    Returns
    -------
    groups : list of tuples
        Each group mines the itemsets whose rarest item is one of its own.

    Examples
    --------
    >>> group_items([["a", "b"], ["a", "b"], ["a", "c"], ["a"]], min_count=1, n_groups=2)
    [('a',), ('b', 'c')]
    """
    header = header_table(Counter(chain(*baskets)), min_count)
    rank = {item: i for i, item in enumerate(header)}
    # To be mined, an item needs each of its baskets, from the top of the tree down to itself.
    loads = [0] * len(header)
    for basket in baskets:
        path = sorted([rank[item] for item in basket if item in rank])
        for depth, i in enumerate(path, start=1):
            loads[i] += depth
    return even_groups(dict(zip(header, loads, strict=True)), n_groups)


@checked(baskets_and_groups)
def project_baskets(
    baskets: list[set], groups: list[list], *, basket: Any = None, item: Any = None
) -> list[list[tuple]]:
    """PFP's shards: for each group, the baskets with one of its items, cut after the last such.

    Parameters
    ----------
    baskets : list of lists, or a table
        The baskets, in any form that ``apriori`` takes.
    groups : list of tuples
        The result of ``group_items``, or groups of your own. Items in no group are dropped.
    basket, item : column names, optional
        The two columns of a long table.

    Returns
    -------
    shards : list of lists of tuples
        One list for each group. Each basket's items are in the order of ``groups``.

    Examples
    --------
    >>> project_baskets([["b", "a"], ["a"], ["b"]], groups=[["a"], ["b"]])
    [[('a',), ('a',)], [('a', 'b'), ('b',)]]
    """
    rank = {item: i for i, item in enumerate(chain(*groups))}
    group_of = {item: g for g, group in enumerate(groups) for item in group}
    shards: list[list] = [[] for _ in groups]
    for basket in baskets:
        path = tuple(sorted(basket & rank.keys(), key=lambda item: rank[item]))
        # A later item of the same group replaces an earlier one, so the last is what remains.
        ends = {group_of[item]: end for end, item in enumerate(path, start=1)}
        for g, end in ends.items():
            shards[g].append(path[:end])
    return shards
