"""Timing and reporting, shared by every chapter's benchmark."""

import statistics
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

HEADER = (
    "| Task | tfml | Peer | Peer's time | Speed-up | tfml's quality | Peer's quality |\n"
    "| --- | --- | --- | --- | --- | --- | --- |"
)


@dataclass(frozen=True)
class Row:
    """One task, done by tfml and by a peer, on the same data in the same run."""

    task: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    quality: str = ""
    peer_quality: str = ""

    def __str__(self) -> str:
        theirs = ["", ""]
        if self.peer_seconds is not None:
            theirs = [duration(self.peer_seconds), f"{self.peer_seconds / self.seconds:.1f}x"]
        ours = [self.task, duration(self.seconds)]
        return f"| {' | '.join([*ours, self.peer, *theirs, self.quality, self.peer_quality])} |"


def duration(seconds: float) -> str:
    if seconds < 1e-4:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.3g} s"


def wait_for_idle_threads() -> None:
    """After a call, BLAS and OpenMP threads spin for a while, and would slow the next library."""
    for _ in range(50):
        before = time.process_time()
        time.sleep(0.01)
        if time.process_time() - before < 0.002:
            return


def warm(call: Callable[[], Any], repeats: int = 5, budget: float = 4.0) -> tuple[float, Any]:
    """The median time of ``call``, and its result.

    The first call only warms up, unless it alone uses up ``budget`` seconds, where repeats stop.
    """
    wait_for_idle_threads()
    times: list[float] = []
    while len(times) <= repeats and sum(times) < budget:
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:] or times), result


def in_new_process(code: str) -> list[float]:
    """Run ``code`` in a fresh interpreter, and return the numbers on its last printed line."""
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)], stdout=subprocess.PIPE, text=True, check=True
    )
    return [float(word) for word in done.stdout.splitlines()[-1].split()]


def cold(setup: str, statement: str, repeats: int = 3) -> float:
    """The median time of ``statement`` as the first thing after ``setup`` in a new process."""
    clock = "from time import perf_counter as _now; _start = _now()"
    code = "\n".join([textwrap.dedent(setup), clock, statement, "print(_now() - _start)"])
    return statistics.median(in_new_process(code)[0] for _ in range(repeats))
