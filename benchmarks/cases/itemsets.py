"""Frequent itemsets. A row is a basket, and the width is its mean number of items."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import dask.bag
import fim
import numpy as np
import pandas as pd
from mlxtend import frequent_patterns
from mlxtend.frequent_patterns import fpcommon
from mlxtend.preprocessing import TransactionEncoder

from benchmarks.sweep.contest import Contest, Shape, cases
from tfml.itemsets import (
    apriori,
    apriori_candidates,
    apriori_passes,
    association_rules,
    build_fp_tree,
    confidence,
    fp_growth,
    group_items,
    interest,
    lift,
    pfp,
    project_baskets,
    rule_metrics,
    support,
)

SHARE = 0.02
IN_C = "NumPy makes several passes where C makes one, and a call has a fixed cost of about 1 ms."
BAG = "Dask's tasks take about 25 ms, and each group's tree repeats the more frequent items."


def shopping(shape: Shape, n_items: int = 1000) -> list[list[str]]:
    """Text ids with a long tail. Items come in kits of three, so there are rules to find."""
    rng = shape.rng
    n_kits = 1 + rng.poisson(shape.width / 2 - 1, shape.rows)
    kits = (n_items // 3 * rng.random(n_kits.sum()) ** 3).astype(int)
    items, bought = 3 * kits[:, None] + np.arange(3), rng.random((len(kits), 3)) < 2 / 3
    names = np.array([f"sku {number}" for number in range(n_items)], object)[items[bought]].tolist()
    ends = bought.sum(axis=1).cumsum()[n_kits.cumsum() - 1].tolist()
    return [names[start:stop] for start, stop in pairwise([0, *ends])]


def totals(found: Any) -> tuple[int, int]:
    counts = found["count"] if isinstance(found, pd.DataFrame) else [count for _, count in found]
    return len(counts), sum(counts)


def one_hot(baskets: list[list[str]]) -> pd.DataFrame:
    encoder = TransactionEncoder()
    return pd.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_)


@cases(usual=10_000, widths=(5, 15), dtypes=("float64",), unit="baskets")
def miners(shape: Shape) -> Iterator[Contest]:
    baskets, count = shopping(shape), math.ceil(SHARE * shape.rows)
    bag = dask.bag.from_sequence(baskets, npartitions=4)
    peer = {"pyfim": lambda: fim.fpgrowth(baskets, supp=-count)}
    yield Contest(
        "itemsets.fp_growth", lambda: fp_growth(baskets, min_count=count), peer, totals, cause=IN_C
    )
    yield Contest(
        "itemsets.apriori", lambda: apriori(baskets, min_count=count), peer, totals, cause=IN_C
    )
    yield Contest(
        "itemsets.pfp",
        lambda: pfp(bag, min_count=count),
        {"pyfim": lambda: fim.fpgrowth(bag.compute(scheduler="threads"), supp=-count)},
        totals,
        cause=BAG,
    )


@cases(usual=2000, widths=(5, 15), dtypes=("float64",), unit="baskets")
def steps(shape: Shape) -> Iterator[Contest]:
    baskets, count = shopping(shape), math.ceil(SHARE * shape.rows)
    yield Contest("itemsets.apriori_passes", lambda: list(apriori_passes(baskets, min_count=count)))
    yield Contest(
        "itemsets.build_fp_tree",
        lambda: build_fp_tree(baskets, count),
        {"mlxtend": lambda: fpcommon.setup_fptree(one_hot(baskets), SHARE)[0]},
        same=lambda tree: len(getattr(tree, "header", None) or tree.nodes),
    )
    yield Contest("itemsets.group_items", lambda: group_items(baskets, count, 4))
    groups = [[f"sku {number}" for number in range(start, start + 20)] for start in (0, 20, 40)]
    yield Contest("itemsets.project_baskets", lambda: project_baskets(baskets, groups))
    yield Contest("itemsets.support", lambda: support(baskets, ["sku 0", "sku 1"]))
    for measure in confidence, lift, interest, rule_metrics:
        yield Contest(
            f"itemsets.{measure.__name__}", lambda f=measure: f(baskets, ["sku 0"], ["sku 1"])
        )
    tree = build_fp_tree(baskets, count)
    middling = list(tree.header)[len(tree.header) // 2]
    yield Contest("itemsets.FPTree.pattern_base", lambda: tree.pattern_base(middling))
    yield Contest("itemsets.FPTree.conditional", lambda: tree.conditional(middling))


@cases(usual=2000, dtypes=("float64",), unit="itemsets")
def from_itemsets(shape: Shape) -> Iterator[Contest]:
    found = fp_growth(shopping(Shape(5000, 12, shape.dtype, shape.seed)), min_count=15)
    # A subset is never rarer than its set, so the most frequent ones still hold all their subsets.
    ours = found.sort_values("count", ascending=False, kind="stable")[: shape.rows]
    theirs = pd.DataFrame({"support": ours["support"], "itemsets": ours["itemset"].map(frozenset)})
    options = {"min_threshold": 0.4999999, "return_metrics": ["support", "confidence", "lift"]}
    yield Contest(
        "itemsets.association_rules",
        lambda: association_rules(ours, 0.5),
        {"mlxtend": lambda: frequent_patterns.association_rules(theirs, **options)},
        same=lambda rules: np.sort(rules["lift"]),
    )
    pairs = [itemset for itemset in ours["itemset"] if len(itemset) == 2]
    yield Contest("itemsets.apriori_candidates", lambda: apriori_candidates(pairs))
