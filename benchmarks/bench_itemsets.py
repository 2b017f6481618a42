"""Frequent itemsets and rules, from lists of baskets to the finished result."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import fim
import numpy as np
import pandas as pd
from mlxtend import frequent_patterns
from mlxtend.preprocessing import TransactionEncoder

from benchmarks.harness import Row, cold, warm
from tfml.datasets import load_groceries
from tfml.itemsets import apriori, association_rules, fp_growth

SLIDES = [list(basket) for basket in ["mcb", "mpj", "mb", "cj", "mcb", "mcbj", "cbj", "bc"]]
FIMI = {"mushroom": 0.1, "chess": 0.6, "retail": 0.001}


def basket_sets(data: Path | None) -> Iterator[tuple[str, list[list], float]]:
    yield "The slides' baskets", SLIDES, 3 / 8
    yield "Groceries", load_groceries().groupby("basket")["item"].agg(list).tolist(), 0.01
    if data:
        for name, share in FIMI.items():
            lines = (data / "fimi" / f"{name}.dat").read_text().splitlines()
            yield name.capitalize(), [list(map(int, line.split())) for line in lines], share
        invoices = pd.read_csv(data / "online-retail" / "baskets.csv", dtype=str)
        yield "Online retail", invoices["items"].str.split().tolist(), 0.01


def with_mlxtend(baskets: list[list], share: float, miner: str) -> pd.DataFrame:
    """mlxtend at its best: the rare items are dropped before its dense table is built."""
    encoder = TransactionEncoder().fit(baskets)
    flags = encoder.transform(baskets, sparse=True)
    common = np.flatnonzero(flags.sum(axis=0) >= share * len(baskets) - 1)
    table = pd.DataFrame(flags[:, common].toarray(), columns=np.array(encoder.columns_)[common])
    options = {"low_memory": True} if miner == "apriori" else {}
    return getattr(frequent_patterns, miner)(table, share, use_colnames=True, **options)


def timed(call: Callable, what: str = "sets") -> tuple[float, str]:
    seconds, count = warm(lambda: len(call()), repeats=3, budget=1.5)
    return seconds, f"{count:,} {what}"


def run(data: Path | None) -> Iterator[Row]:
    for name, baskets, share in basket_sets(data):
        min_count = math.ceil(share * len(baskets) - 1e-9)
        miner = "apriori" if name in ("Groceries", "Online retail") else "fpgrowth"  # Its faster.
        peers = {
            f"mlxtend {miner}": timed(partial(with_mlxtend, baskets, share, miner)),
            "pyfim (C)": timed(partial(fim.fpgrowth, baskets, supp=-min_count)),
        }
        for mine in fp_growth, apriori:
            seconds, found = timed(partial(mine, baskets, share))
            for peer, (peer_seconds, peer_found) in peers.items():
                task = f"{name} at {100 * share:g}%, `{mine.__name__}`"
                yield Row(task, seconds, peer, peer_seconds, found, peer_found)

        if name == "Groceries":
            ours, theirs = fp_growth(baskets, share), with_mlxtend(baskets, share, miner)
            seconds, found = timed(partial(association_rules, ours, 0.5), "rules")
            options = {"min_threshold": 0.5, "return_metrics": ["support", "confidence", "lift"]}
            peer = timed(partial(frequent_patterns.association_rules, theirs, **options), "rules")
            yield Row("Their rules at 50% confidence", seconds, "mlxtend", peer[0], found, peer[1])

    setup = f"baskets = {SLIDES}"
    yield Row(
        "Import and first call, in a new process",
        cold(setup, "from tfml.itemsets import fp_growth; fp_growth(baskets, 0.375)"),
        "mlxtend",
        cold(
            setup,
            "import pandas as pd; from mlxtend.frequent_patterns import fpgrowth;"
            "from mlxtend.preprocessing import TransactionEncoder;"
            "fpgrowth(pd.DataFrame(TransactionEncoder().fit_transform(baskets)), 0.375)",
        ),
    )
