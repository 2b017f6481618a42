"""Frequent itemsets and rules, from lists of baskets to the finished result."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import fim
import numpy as np
import pandas as pd
from mlxtend import frequent_patterns
from mlxtend.preprocessing import TransactionEncoder

from benchmarks.job import Job
from tfml.datasets import load_groceries
from tfml.itemsets import apriori, association_rules, fp_growth

FIMI = {"mushroom": 0.1, "chess": 0.6, "retail": 0.001}


def jobs(data: Path | None) -> Iterator[Job]:
    groceries = load_groceries().groupby("basket")["item"].agg(list).tolist()
    yield mining(fp_growth, "groceries", groceries, 0.01, "apriori")
    yield mining(apriori, "groceries", groceries, 0.01, "apriori")
    yield rules(groceries, 0.01)
    for name, share in FIMI.items() if data else ():
        lines = (data / "fimi" / f"{name}.dat").read_text().splitlines()
        baskets = [list(map(int, line.split())) for line in lines]
        yield mining(fp_growth, name, baskets, share, "fpgrowth")
        if name == "chess":
            yield mining(apriori, name, baskets, share, "fpgrowth")
    if data:
        invoices = pd.read_csv(data / "online-retail" / "baskets.csv", dtype=str)["items"]
        yield mining(fp_growth, "online retail", invoices.str.split().tolist(), 0.01, "fpgrowth")


def with_mlxtend(baskets: list[list], share: float, miner: str) -> pd.DataFrame:
    """mlxtend at its best: the rare items are dropped before its dense table is built."""
    encoder = TransactionEncoder().fit(baskets)
    flags = encoder.transform(baskets, sparse=True)
    common = np.flatnonzero(flags.sum(axis=0) >= share * len(baskets) - 1)
    table = pd.DataFrame(flags[:, common].toarray(), columns=np.array(encoder.columns_)[common])
    options = {"low_memory": True} if miner == "apriori" else {}
    return getattr(frequent_patterns, miner)(table, share, use_colnames=True, **options)


def mining(mine: Callable, name: str, baskets: list[list], share: float, faster: str) -> Job:
    """``faster`` is the faster of mlxtend's two miners on these baskets."""
    min_count = math.ceil(share * len(baskets) - 1e-9)
    peers = {
        "pyfim": lambda _: fim.fpgrowth(baskets, supp=-min_count),
        "mlxtend": lambda _: with_mlxtend(baskets, share, faster),
    }
    given = f"{name}, {100 * share:g}%"
    return Job(f"`{mine.__name__}`", given, lambda _: mine(baskets, share), peers, "sets", len)


def rules(baskets: list[list], share: float) -> Job:
    ours, theirs = fp_growth(baskets, share), with_mlxtend(baskets, share, "apriori")
    options = {"min_threshold": 0.5, "return_metrics": ["support", "confidence", "lift"]}
    peers = {"mlxtend": lambda _: frequent_patterns.association_rules(theirs, **options)}
    call = "`association_rules`"
    return Job(call, "groceries", lambda _: association_rules(ours, 0.5), peers, "rules", len)
