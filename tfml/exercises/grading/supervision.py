"""A supervisor: the process that runs one submission after another, each within the limits.

It reads an order from each line of its input, and answers with a line of marks. On Linux each
submission's process is a copy of this one, so the libraries are loaded only once.
"""

import contextlib
import json
import multiprocessing
import os
import signal
import sys
import tempfile
import time
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil

from tfml.exercises import catalogue
from tfml.exercises.grading.marking import mark_file, mark_solutions
from tfml.exercises.grading.marks import Mark, Marked

_LOADING_SECONDS = 300  # For imports: TensorFlow's first can take a minute.
# The limit is on processor time, so that a busy machine fails nobody. Waiting counts for a fifth.
_PATIENCE = 5
_POLL_SECONDS = 0.03
_MOST_STOPS = 100
# Slow to load, and safe to copy as long as they have done no work.
_LIBRARIES = "matplotlib.pyplot pandas scipy.stats sklearn.datasets sklearn.base tfml.backend"
_CAN_FORK = sys.platform == "linux"


def serve(seconds: float, megabytes: float, exercise_files: list[str]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that the worker is ended too.
    answers, command = os.fdopen(os.dup(1), "w"), psutil.Process().parent()
    os.dup2(2, 1)  # What anyone prints must not be taken for an answer.
    for line in sys.stdin:
        order = json.loads(line) | {"exercise_files": exercise_files, "stopped": {}}
        event = _supervised(order, seconds, megabytes, command)
        print(json.dumps(event["marked"]), file=answers, flush=True)
        for library in event.get("libraries", []) if _CAN_FORK else []:
            import_module(library)


def _supervised(order: dict[str, Any], seconds: float, megabytes: float, command: Any) -> Any:
    """A step that passes a limit, or kills its process, is left out of the next try."""
    while True:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
            contextlib.closing(_Worker(order, home)) as worker,
        ):
            while not (end := worker.fault(seconds, megabytes)):
                if psutil.Process().parent() != command:
                    sys.exit()
                if "marked" in (event := worker.next_event()):
                    return event
        if worker.step in (None, *order["stopped"]) or len(order["stopped"]) == _MOST_STOPS:
            return {"marked": Marked({}, end)}
        order["stopped"][worker.step] = end


def _work(order: dict[str, Any], home: str, report: Connection) -> None:
    def begin(step: str, is_loading: bool) -> None:
        report.send_bytes(json.dumps({"step": step, "is_loading": is_loading}).encode())

    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.chdir(home)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.path.insert(0, home)  # For a module that a cell writes.
    for file in order["exercise_files"]:
        catalogue.load_file(Path(file))
    job = order["names"], begin, order["stopped"]
    marked = mark_file(Path(order["path"]), *job) if order["path"] else mark_solutions(*job)
    libraries = [name for name in _LIBRARIES.split() if name in sys.modules]
    event = {"marked": marked, "libraries": libraries}
    report.send_bytes(json.dumps(event, default=sorted).encode())


class _Worker:
    """The process in which a submission runs, with any that it starts."""

    def __init__(self, order: dict[str, Any], home: str) -> None:
        context: Any = multiprocessing.get_context("fork" if _CAN_FORK else "spawn")
        self._events, report = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(order, home, report))
        self._process.start()
        self._report = report  # Held open, so that a worker's death is no error in the pipe.
        self._family = {psutil.Process(self._process.pid)}
        self._begin(None, is_loading=True)

    def next_event(self) -> dict[str, Any]:
        """The last of the events that are waiting, or nothing."""
        event: dict[str, Any] = {}
        while self._events.poll(0 if event else _POLL_SECONDS):
            if "step" in (event := json.loads(self._events.recv_bytes())):
                self._begin(**event)
        return event

    def fault(self, seconds: float, megabytes: float) -> Mark | None:
        """Why the present step cannot go on."""
        allowed = _LOADING_SECONDS if self._is_loading else seconds
        exit_code, (used, memory) = self._process.exitcode, self._usage()
        if self._events.poll():
            return None  # It has moved on, and the measures may belong to another step.
        if exit_code is not None:
            return Mark("crashed", f"The Python process ended, with exit code {exit_code}.")
        if memory > megabytes:
            return Mark("out of memory", f"It used more than {megabytes:g} MB.")
        if max(used - self._used_before, (time.monotonic() - self._since) / _PATIENCE) > allowed:
            return Mark("timed out", f"It ran for more than {allowed:g} s.")
        return None

    def close(self) -> None:
        self._usage()
        for process in self._family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self._process.join()

    def _begin(self, step: str | None, is_loading: bool) -> None:
        self.step, self._is_loading = step, is_loading
        self._since, self._used_before = time.monotonic(), self._usage(look_for_more=False)[0]

    def _usage(self, look_for_more: bool = True) -> tuple[float, float]:
        """The family's processor seconds and megabytes."""
        if look_for_more:
            self._family.update(psutil.Process().children(recursive=True))
        used = memory = 0.0
        for process in self._family:
            with contextlib.suppress(psutil.Error):  # It has just ended.
                used += sum(process.cpu_times()[:2])
                memory += process.memory_info().rss / 1e6
        return used, memory


if __name__ == "__main__":
    serve(**json.loads(sys.argv[1]))
