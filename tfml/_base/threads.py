"""One BLAS thread, for work that comes in small matrices.

NumPy and SciPy each bring their own BLAS, whose idle threads spin. A loop that alternates between
the two runs many times slower than it does on one thread.
"""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from threading import Lock
from typing import Any

import scipy.linalg  # noqa: F401 (only a BLAS that is already loaded can be limited)
from threadpoolctl import ThreadpoolController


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
