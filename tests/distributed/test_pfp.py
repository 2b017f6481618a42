import os
import subprocess
import sys
import tracemalloc
from contextlib import suppress

import dask
import dask.bag as db
import numpy as np
import pytest
from distributed import WorkerPlugin
from distributed.protocol import serialize_bytes
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from tests.workers import local_cluster
from tfml.itemsets import (
    TooManyResultsError,
    apriori,
    association_rules,
    fp_growth,
    parallel,
    pfp,
    support,
)

SLIDES = [list(basket) for basket in ["mcb", "mpj", "mb", "cj", "mcb", "mcbj", "cbj", "bc"]]


def bag_of(*partitions):
    return db.from_delayed([dask.delayed(list(each), traverse=False) for each in partitions])


def shop(seed, n_baskets=3000):
    """Sets of text, whose order differs between processes, with many ties among the counts."""
    rng = np.random.default_rng(seed)
    draws = (300 * rng.random(rng.integers(12)) ** 3 for _ in range(n_baskets))
    return [{f"sku-{item:.0f}" for item in draw} for draw in draws]


def shop_bag(n_partitions=6):
    baskets = [basket for seed in range(n_partitions) for basket in shop(seed)]
    bag = db.from_sequence(range(n_partitions), partition_size=1).map(shop).flatten()
    return bag, baskets


@pytest.fixture
def in_turn():
    with dask.config.set(scheduler="synchronous"):
        yield


def test_the_slides_nine_itemsets_with_no_client():
    result = pfp(db.from_sequence(SLIDES, npartitions=3), min_count=3)
    assert " ".join(map("".join, result["itemset"])) == "b c j m bc bm cj cm bcm"
    assert result["count"].tolist() == [6, 6, 4, 5, 5, 4, 3, 3, 3]
    assert_frame_equal(association_rules(result), association_rules(apriori(SLIDES, 3 / 8)))


@given(
    partitions=st.lists(
        st.lists(st.lists(st.sampled_from([2, 10, 33, 4.5, "a", "b", ("c", 1)])), max_size=6),
        min_size=1,
        max_size=10,
    ).filter(any),
    threshold=st.sampled_from([{"min_count": 1}, {"min_count": 3}, {"min_support": 0.4}]),
    max_len=st.none() | st.integers(1, 3),
    n_groups=st.none() | st.integers(1, 12),
)
def test_equals_fp_growth_however_the_work_is_cut(partitions, threshold, max_len, n_groups):
    with dask.config.set(scheduler="synchronous"):
        result = pfp(bag_of(*partitions), **threshold, max_len=max_len, n_groups=n_groups)
    baskets = [basket for partition in partitions for basket in partition]
    assert_frame_equal(result, fp_growth(baskets, **threshold, max_len=max_len), check_exact=True)


@pytest.mark.parametrize(
    ("partitions", "min_count"),
    [
        ([[], SLIDES, []], 99),
        ([[[]], [[], []]], 1),
        ([[[2, 10]], [[2, 10], ["rare"]]], 2),  # The rare text changes how the numbers sort.
        ([[[0, 1, 1]], [[0]]], 1),
        ([[range(i, i + 3) for i in range(n)] for n in (254, 300)], 1),  # Ranks outgrow a byte.
    ],
)
def test_awkward_bags(in_turn, partitions, min_count):
    baskets = [basket for partition in partitions for basket in partition]
    result = pfp(bag_of(*partitions), min_count=min_count)
    assert_frame_equal(result, fp_growth(baskets, min_count=min_count))


def test_the_bag_is_read_once(in_turn):
    seen = []
    bag = db.from_sequence(SLIDES, npartitions=2).map(lambda each: seen.append(0) or iter(each))
    assert_frame_equal(pfp(bag, min_count=3), fp_growth(SLIDES, min_count=3))
    assert len(seen) == 8


def test_a_partition_is_streamed_and_never_held_as_lists(in_turn):
    bag = db.from_sequence(range(20_000), npartitions=1).map(lambda i: ["x" * 5000 + str(i % 2)])
    tracemalloc.start()
    try:
        assert pfp(bag, 0.5)["count"].tolist() == [10_000, 10_000]
        assert tracemalloc.get_traced_memory()[1] < 20e6  # The baskets take 100 MB.
    finally:
        tracemalloc.stop()


def test_more_data_gets_more_groups_and_no_larger_shards(in_turn, monkeypatch):
    sizes, mine = [], parallel.mine

    def measured(headers, shard, *rest):
        sizes.append(len(shard.entries))
        return mine(headers, shard, *rest)

    monkeypatch.setattr(parallel, "mine", measured)
    monkeypatch.setattr(parallel, "_LOAD_OF_A_GROUP", 4000)
    assert_frame_equal(pfp(bag_of(shop(0)), min_count=5), fp_growth(shop(0), min_count=5))
    assert len(sizes) > 10
    assert max(sizes) < 1.5 * 4000


def test_the_limit_counts_all_the_groups_together(in_turn):
    assert len(pfp(bag_of(SLIDES), min_count=3, max_itemsets=9)) == 9
    with pytest.raises(TooManyResultsError) as expected:
        fp_growth(SLIDES, min_count=3, max_itemsets=8)
    with pytest.raises(TooManyResultsError) as found:
        pfp(bag_of(SLIDES), min_count=3, max_itemsets=8)
    assert str(found.value) == str(expected.value)


@pytest.mark.parametrize(
    ("partitions", "error", "message"),
    [
        ([[["a"]], [["a"], "milk"]], TypeError, "(?s)basket 1 of its .*'milk'.*partition 1"),
        ([[["a", None]]], ValueError, "missing item .* basket 0 of its partition"),
        ([[[["milk"]]]], TypeError, "not a container"),
        ([[[1]], [["1"]]], ValueError, "both as int and as the text '1'"),
        ([[[1, 1, 1]], [[0, 0, 0]]], ValueError, "one-hot"),
        ([[], []], ValueError, "no baskets"),
    ],
)
def test_bad_baskets_name_the_cause(in_turn, partitions, error, message):
    with pytest.raises(error, match=message):
        pfp(bag_of(*partitions), min_count=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Give one of"),
        ({"min_support": 3}, "min_count=3"),
        ({"min_count": 1, "n_groups": 0}, "n_groups"),
    ],
)
def test_bad_arguments_are_refused_before_the_bag_is_read(arguments, message):
    with pytest.raises(ValueError, match=message):
        pfp(db.from_sequence([0]).map(lambda zero: 1 / zero), **arguments)


def test_each_miner_points_to_the_other():
    for in_memory in fp_growth, apriori, support:
        with pytest.raises(TypeError, match=r"whole Dask Bag .* pfp\(bag"):
            in_memory(bag_of(SLIDES), 0.5)
    with pytest.raises(TypeError, match=r"got a list.*use fp_growth"):
        pfp(SLIDES, 0.5)


def test_the_itemsets_chapter_does_not_load_dask():
    code = "import sys; from tfml.itemsets import *; sys.exit('dask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.slow
def test_text_ids_on_workers_that_hash_differently(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "random")
    bag, baskets = shop_bag()
    # Dask gives its workers one hash seed unless told otherwise. Other launchers do not.
    random = {"distributed.nanny.pre-spawn-environ.PYTHONHASHSEED": "random"}
    with dask.config.set(random), local_cluster() as client:
        assert len(set(client.run(hash, "sku-1").values())) == 2
        result = pfp(db.concat([bag, bag_of([])]), min_count=8, n_groups=10)
    assert result["itemset"].map(len).max() > 3
    assert_frame_equal(result, fp_growth(baskets, min_count=8), check_exact=True)


@pytest.mark.slow
@pytest.mark.parametrize("task", ["_census", "_mine_shard"])
def test_a_worker_that_dies_with_its_baskets_changes_nothing(task, tmp_path):
    marker = tmp_path / "killed"

    class Crash(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "executing" and str(key).startswith(task):
                with suppress(FileExistsError):
                    marker.touch(exist_ok=False)  # Only the first worker to get here goes on.
                    marker.write_text(str(os.getpid()))
                    os._exit(1)

    bag, baskets = shop_bag()
    with local_cluster() as client:
        workers = client.run(os.getpid).values()
        client.register_plugin(Crash())
        result = pfp(bag, min_count=8)
        client.wait_for_workers(2)  # The cluster cannot close cleanly during the restart.
    assert int(marker.read_text()) in workers
    assert_frame_equal(result, fp_growth(baskets, min_count=8), check_exact=True)


@pytest.mark.slow
def test_the_client_receives_far_less_than_the_baskets(dask_client, monkeypatch):
    received, gather = [], dask_client.gather

    def recorded(*args, **options):
        received.append(gather(*args, **options))
        return received[-1]

    monkeypatch.setattr(dask_client, "gather", recorded)
    bag = db.from_sequence(range(4), partition_size=1).map(lambda _: SLIDES * 10_000).flatten()
    result = pfp(bag, 3 / 8)
    assert result["count"].tolist() == [40_000 * n for n in (6, 6, 4, 5, 5, 4, 3, 3, 3)]
    assert 0 < len(serialize_bytes(received)) < 10_000


@pytest.mark.slow
def test_errors_come_back_from_the_workers(dask_client):
    with pytest.raises(TooManyResultsError, match="Raise min_support"):
        pfp(bag_of([range(200)], [range(200)]), min_count=2)
    with pytest.raises(TypeError, match=r"(?s)basket 0 of its partition is the str.*partition 1"):
        pfp(bag_of(SLIDES, ["milk"]), min_count=2)
    assert len(pfp(bag_of(SLIDES), min_count=3)) == 9
