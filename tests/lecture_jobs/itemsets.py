"""The miners restate their other steps on arrays: see tests/itemsets/test_fast.py."""

import dask
import dask.bag

from tests.tracing import Job
from tfml.itemsets import (
    FPTree,
    apriori,
    apriori_candidates,
    apriori_passes,
    apriori_steps,
    association_rules,
    build_fp_tree,
    even_groups,
    fp_growth,
    header_table,
    metrics_from_counts,
    mine_fp_tree,
    pfp,
    support,
)

SLIDES = [list(basket) for basket in ["mcb", "mpj", "mb", "cj", "mcb", "mcbj", "cbj", "bc"]]


def in_shards():
    with dask.config.set(scheduler="synchronous"):
        pfp(dask.bag.from_sequence(SLIDES, npartitions=2), min_count=3)


JOBS = [
    Job(apriori, "default", lambda: apriori(SLIDES, 3 / 8), [header_table]),
    Job(apriori_passes, "default", lambda: list(apriori_passes(SLIDES, 3 / 8)), [header_table]),
    Job(fp_growth, "default", lambda: fp_growth(SLIDES, 3 / 8), [header_table]),
    Job(pfp, "default", in_shards, [header_table, even_groups]),
    Job(
        association_rules,
        "default",
        lambda: association_rules(fp_growth(SLIDES, 3 / 8)),
        [metrics_from_counts],
    ),
    Job(
        apriori_steps,
        "lectured",
        lambda: list(apriori_steps(SLIDES, 3)),
        [support, apriori_candidates],
    ),
    Job(
        mine_fp_tree,
        "lectured",
        lambda: list(mine_fp_tree(build_fp_tree(SLIDES, 3))),
        [header_table, FPTree.pattern_base, FPTree.conditional],
    ),
]
