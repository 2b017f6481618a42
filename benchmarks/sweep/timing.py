"""Run one module's contests, each library and size in a process of its own."""

import multiprocessing
import statistics
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from typing import Any

import numpy as np
from scipy.linalg import blas

from benchmarks.harness import wait_for_idle_threads
from benchmarks.sweep.contest import Call, Cases, Contest, Shape

OURS = "tfml"
Record = dict[str, Any]


def time_module(module: str, only: str, sizes: list[str], seed: int) -> list[Record]:
    """A record for each contest, library and shape, from generators whose name holds ``only``."""
    return _in_process("spawn", _time_module, module, only, sizes, seed)


def _in_process(method: str, function: Callable[..., list[Record]], *args: Any) -> list[Record]:
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        return pool.submit(function, *args).result()


def _time_module(module: str, only: str, sizes: list[str], seed: int) -> list[Record]:
    warnings.simplefilter("ignore")  # The peers' remarks would break up the table.
    records = []
    for name, group in vars(import_module(f"benchmarks.cases.{module}")).items():
        if isinstance(group, Cases) and only in name:
            for size in filter(group.sizes.__contains__, sizes):
                # A fork has the imports, yet has never made the call, and no rival's threads.
                ours = _in_process("fork", _time_library, module, name, size, seed, OURS)
                records += ours
                for peer in sorted({peer for record in ours for peer in record["peers"]}):
                    records += _in_process("fork", _time_library, module, name, size, seed, peer)
    return records


def _time_library(module: str, name: str, size: str, seed: int, library: str) -> list[Record]:
    group = getattr(import_module(f"benchmarks.cases.{module}"), name)
    records, called = [], set()
    _restart_blas()
    for shape in group.shapes(size, seed):
        for contest in group.contests(shape):
            if call := contest.ours if library == OURS else contest.peers.get(library):
                first, result = _timed(call)
                first_in_process = None if contest.name in called else first
                if first_in_process:
                    wait_for_idle_threads()
                called.add(contest.name)
                warm = _warm(call)
                times = {"library": library, "size": size, "first": first_in_process, "warm": warm}
                records.append(_describe(contest, group, shape) | times | _quality(contest, result))
    return records


def _restart_blas() -> None:
    """A fork loses the threads that the imports started, and new ones stall at first."""
    square = np.ones((200, 200))
    for _ in range(4):
        square @ square, blas.dgemm(1, square, square)
    wait_for_idle_threads()


def _timed(call: Call) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def _warm(call: Call) -> float:
    times, spent = [], 0.0
    while spent < 0.3 and (len(times) < 3 or (spent < 0.02 and len(times) < 200)):
        times.append(_timed(call)[0])
        spent += times[-1]
    return statistics.median(times)


def _describe(contest: Contest, group: Cases, shape: Shape) -> Record:
    usual = f"{group.sizes['usual']:,} {group.unit}" if len(group.sizes) > 1 else ""
    if len(group.widths) > 1:
        usual += f" × {', '.join(f'{width:,}' for width in group.widths)}"
    return {
        "name": contest.name,
        "peers": list(contest.peers),
        "cause": contest.cause,
        "usual": usual,
        "shape": f"{shape.rows:,} × {shape.width} {shape.dtype}",
    }


def _quality(contest: Contest, result: Any) -> Record:
    if contest.score:
        score = contest.score
        return {"score": [score.name, float(score.of(result)), score.higher_is_better]}
    if contest.peers and contest.same:
        numbers = np.asarray(contest.same(result), dtype=float).ravel()
        return {"answer": numbers[:: numbers.size // 100 + 1].tolist()}
    return {}
