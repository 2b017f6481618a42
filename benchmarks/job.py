"""A job to time, and the timing of it. A file in chapters/ yields jobs from ``jobs(data)``."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

Run = Callable[[int], Any]  # It takes a seed.


@dataclass(frozen=True)
class Job:
    """``call`` on ``input``, as tfml and as each peer does it.

    Each side runs with the seeds 1, 2, 3 ... up to ``runs``, or until it has used ``budget``
    seconds. ``score`` turns either side's result into the number that ``quality`` names.
    """

    call: str
    input: str
    ours: Run
    peers: Mapping[str, Run] = field(default_factory=dict)
    quality: str = ""
    score: Callable[[Any], float] = float
    runs: int = 6
    budget: float = 2.0


@dataclass(frozen=True)
class Timing:
    call: str
    input: str
    library: str
    seconds: list[float]
    quality: str
    scores: list[float]


def timed(job: Job, library: str, run: Run) -> Timing:
    _wait_for_idle_threads()
    seconds, scores = [], []
    while len(seconds) < job.runs and sum(seconds) < job.budget:
        start = time.perf_counter()
        result = run(len(seconds) + 1)
        seconds.append(time.perf_counter() - start)
        scores += [float(job.score(result))] if job.quality else []
    return Timing(job.call, job.input, library, seconds, job.quality, scores)


def _wait_for_idle_threads() -> None:
    """After a call, BLAS and OpenMP threads spin for a while, and would slow the next job."""
    for _ in range(50):
        before = time.process_time()
        time.sleep(0.01)
        if time.process_time() - before < 0.002:
            return


def python(*words: str | os.PathLike[str]) -> str:
    """What a new interpreter prints, in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, *words]
        return subprocess.check_output(command, cwd=folder, text=True)


def shape(X: Any) -> str:
    return "×".join(f"{size:,}" for size in X.shape)
