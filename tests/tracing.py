"""Which lecture functions a job runs. The jobs are in lecture_jobs/, a file for each chapter."""

import inspect
import sys
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Job(NamedTuple):
    """``run()`` uses ``door``, an estimator's class or a function, and must reach ``lectures``."""

    door: Callable
    case: str
    run: Callable
    lectures: Sequence[Callable]


def not_reached(run, lectures):
    """The names of those ``lectures`` whose own bodies ``run()`` never entered, on any thread."""
    entered = set()

    def notice(frame, event, _):
        if event == "call":
            entered.add(id(frame.f_code))

    threading.setprofile(notice)
    sys.setprofile(notice)
    try:
        run()
    finally:
        sys.setprofile(None)
        threading.setprofile(None)
    return [each.__name__ for each in lectures if id(inspect.unwrap(each).__code__) not in entered]
