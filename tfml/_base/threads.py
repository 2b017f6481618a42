"""Threads for work that comes in small matrices.

NumPy and SciPy each bring their own BLAS, whose idle threads spin. A loop that alternates between
the two runs many times slower than it does on one thread.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


class _SharedLimit:
    """The limit holds for the whole process, so the first caller sets it and the last lifts it."""

    def __init__(self) -> None:
        self._lock, self._holders = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._holders:
                self._limit = _blas().limit(limits=1)
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._limit.restore_original_limits()


_ONE_THREAD = _SharedLimit()


def one_blas_thread(when: bool = True) -> AbstractContextManager[None]:
    return _ONE_THREAD if when else nullcontext()


def map_blocks(work: Callable[[slice], Result], blocks: Sequence[slice]) -> Iterator[Result]:
    """``work(block)`` for each block in order, on as many threads as BLAS is allowed."""
    if len(blocks) < 8:
        yield from map(work, blocks)
        return
    workers = max((library["num_threads"] for library in _blas().info()), default=1)
    with one_blas_thread(), ThreadPoolExecutor(workers) as pool:
        yield from pool.map(work, blocks)
