"""One BLAS thread, for work that comes in small matrices, and threads of our own in its place.

NumPy and SciPy each bring their own BLAS, whose idle threads spin. A loop that alternates between
the two runs many times slower than it does on one thread.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from threading import Lock
from typing import Any

import scipy.linalg  # noqa: F401 (only a BLAS that is already loaded can be limited)
from threadpoolctl import ThreadpoolController

# It does some work on each of several parts, and lists the results in order.
Sharing = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]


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


def in_turn(work: Callable[[Any], Any], parts: Sequence[Any]) -> list[Any]:
    return [work(part) for part in parts]


@contextmanager
def shared_work(when: bool = True) -> Iterator[Sharing]:
    """Give the parts to as many threads as BLAS was allowed, so that the user's limits hold.

    BLAS would share only the matrix products. Threads that take whole parts share all the rest too.
    """
    count = min((blas.num_threads for blas in _blas().lib_controllers), default=1) if when else 1
    if count == 1:
        yield in_turn
        return

    def share(work: Callable[[Any], Any], parts: Sequence[Any]) -> list[Any]:
        turns = [parts[first::count] for first in range(min(count, len(parts)))]
        others = [pool.submit(in_turn, work, turn) for turn in turns[1:]]
        done = [in_turn(work, parts[::count]), *(other.result() for other in others)]
        return [done[i % count][i // count] for i in range(len(parts))]

    with one_blas_thread(), ThreadPoolExecutor(count - 1) as pool:
        yield share
