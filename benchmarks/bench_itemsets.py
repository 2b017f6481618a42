"""Frequent itemsets and rules, from lists of baskets to the finished result."""

import math
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

import dask.bag
import fim
import numpy as np
import pandas as pd
import psutil
from mlxtend import frequent_patterns
from mlxtend.preprocessing import TransactionEncoder

from benchmarks.harness import Row, cold, in_new_process, warm
from tests.workers import local_cluster
from tfml.datasets import load_groceries
from tfml.itemsets import apriori, association_rules, fp_growth, pfp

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


def write_baskets(path: Path, seed: int, n_baskets: int) -> None:
    """A line for each basket: ten items on average, of 5,000 with a long tail."""
    rng = np.random.default_rng(seed)
    ends = rng.geometric(0.1, n_baskets).cumsum().tolist()
    items = (5000 * rng.random(ends[-1]) ** 4).astype(int).tolist()
    path.write_text("".join(" ".join(map(str, items[a:b])) + "\n" for a, b in pairwise([0, *ends])))


def from_files(miner: str, folder: str, share: float) -> None:
    """Print the seconds that the miner takes, and the number of sets."""
    paths = sorted(Path(folder).iterdir())

    def baskets() -> Iterator[list[str]]:
        return (line.split() for path in paths for line in path.read_text().splitlines())

    if miner == "pfp":
        with local_cluster():
            pfp(dask.bag.from_sequence(SLIDES), 0.5)  # The workers import tfml before the clock.
            bag = dask.bag.read_text(paths).map(str.split)
            print(*warm(lambda: len(pfp(bag, share)), repeats=0))
    elif miner == "fp_growth":
        print(*warm(lambda: len(fp_growth(baskets(), share)), repeats=0))
    else:
        print(*warm(lambda: len(fim.fpgrowth(list(baskets()), supp=100 * share)), repeats=0))


def watched(code: str) -> tuple[float, str]:
    """Run ``from_files`` in a new process, and note the most memory that any one process held."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(in_new_process, f"from {__name__} import from_files; {code}")
        while wait([job], timeout=0.05).not_done:
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, process.memory_info().rss)
    seconds, found = job.result()
    return seconds, f"{found:,.0f} sets, {peak / 1e9:.2f} GB"


def distributed() -> Iterator[Row]:
    """PFP on two worker processes, beside one process. Each reads the same text files."""
    for n_baskets, share in (20_000, 0.01), (400_000, 0.0001), (2_000_000, 0.01):
        results = {}
        with tempfile.TemporaryDirectory() as folder:
            for seed in range(n_files := max(2, n_baskets // 100_000)):
                write_baskets(Path(folder, f"{seed}.txt"), seed, n_baskets // n_files)
            for miner in "pfp", "fp_growth", "pyfim (C)":
                results[miner] = watched(f"from_files({miner!r}, {folder!r}, {share})")
        seconds, quality = results.pop("pfp")
        task = f"{n_baskets:,} baskets in files at {100 * share:g}%, `pfp` on two workers"
        for peer, (peer_seconds, peer_quality) in results.items():
            yield Row(task, seconds, peer, peer_seconds, quality, peer_quality)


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

    yield from distributed()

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
