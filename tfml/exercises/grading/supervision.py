"""Running each submission in a process of its own, within limits on time and memory."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from tfml.exercises.grading.marks import Mark, Marked

_LOADING_SECONDS = 300  # For imports: TensorFlow's first can take a minute.
# The limit is on processor time, so that a busy machine fails nobody. Waiting counts for a fifth.
_PATIENCE = 5
_POLL_SECONDS = 0.03
_ENVIRONMENT = {
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",  # The same marks on every run, whatever order a set has.
    # The submissions share the cores already.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Grader:
    """Marks the exercises in ``names``, each within ``seconds`` and ``megabytes``."""

    names: Sequence[str]
    exercise_files: Sequence[Path]
    seconds: float
    megabytes: float
    _cancelled: threading.Event = field(default_factory=threading.Event, init=False)

    def mark_all(self, paths: Sequence[Path], jobs: int) -> Iterator[Marked]:
        with ThreadPoolExecutor(jobs) as pool:
            try:
                yield from pool.map(self.mark, paths)
            except BaseException:
                self._cancelled.set()
                raise

    def mark(self, path: Path) -> Marked:
        """A process that dies loses the exercise that it was on, and a new one does the rest."""
        marks: dict[str, Mark] = {}
        pending, was_read, helpers = list(self.names), False, set()
        while pending and not self._cancelled.is_set():
            with contextlib.closing(self._events(path, pending)) as events:
                for event in events:
                    match event:
                        case {"defined": defined, "helpers": found}:
                            pending, was_read = defined, True
                            helpers.update(found)
                        case {"exercise": name, "mark": mark}:
                            marks[name] = Mark(*mark)
                            pending.remove(name)
                        case {"ended": mark} if was_read:
                            marks[pending.pop(0)] = mark
                        case {"unreadable": why} | {"ended": Mark(message=why)}:
                            return Marked(marks, Mark("unreadable file", why))
                    if not pending:
                        break
        return Marked(marks, helpers=frozenset(helpers))

    def _events(self, path: Path, names: list[str]) -> Generator[dict[str, Any], None, None]:
        """What a new worker reports, and last of all why it ended."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            report, home = Path(scratch, "report"), Path(scratch, "home")
            report.touch()
            home.mkdir()
            order = {
                "path": str(path.absolute()),
                "names": names,
                "exercise_files": [str(file.absolute()) for file in self.exercise_files],
                "report_path": str(report),
            }
            worker = _Worker(order, home)
            try:
                yield from self._watch(worker, report)
            finally:
                worker.kill()

    def _watch(self, worker: "_Worker", report: Path) -> Iterator[dict[str, Any]]:
        seen, allowed = 0, float(_LOADING_SECONDS)
        while not self._cancelled.wait(_POLL_SECONDS):
            exit_code = worker.process.poll()  # Asked first, so that no last line is missed.
            for line in report.read_text(encoding="utf-8").split("\n")[seen:-1]:
                event, seen = json.loads(line), seen + 1
                allowed = self.seconds if "started" in event else _LOADING_SECONDS
                worker.restart_clock()
                yield event
            if exit_code is not None:
                end = Mark("crashed", f"The Python process ended, with exit code {exit_code}.")
            elif worker.megabytes() > self.megabytes:
                end = Mark("out of memory", f"It used more than {self.megabytes:g} MB.")
            elif worker.seconds() > allowed:
                end = Mark("timed out", f"It ran for more than {allowed:g} s.")
            else:
                continue
            yield {"ended": end}
            return


class _Worker:
    """A worker process, with any that it starts."""

    def __init__(self, order: dict[str, Any], home: Path) -> None:
        self.process = psutil.Popen(
            [sys.executable, "-m", "tfml.exercises.grading.worker", json.dumps(order)],
            cwd=home,
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._family = {self.process}
        self._since, self._cpu_before = time.monotonic(), 0.0

    def restart_clock(self) -> None:
        self._since, self._cpu_before = time.monotonic(), self._total(_cpu_seconds)

    def seconds(self) -> float:
        waited = time.monotonic() - self._since
        return max(self._total(_cpu_seconds) - self._cpu_before, waited / _PATIENCE)

    def megabytes(self) -> float:
        self._find_children()
        return self._total(lambda process: process.memory_info().rss / 1e6)

    def kill(self) -> None:
        self._find_children()
        for process in self._family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self.process.wait()

    def _find_children(self) -> None:
        with contextlib.suppress(psutil.Error):
            self._family.update(self.process.children(recursive=True))

    def _total(self, measure: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for process in self._family:
            with contextlib.suppress(psutil.Error):  # It has just ended.
                total += measure(process)
        return total


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])
