"""Sharing a class's submissions among supervisors, and making sure that right answers pass."""

import json
import os
import queue
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tfml.exercises.grading.marks import Marked, from_json

_ENVIRONMENT = {
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",  # The same marks on every run, whatever order a set has.
    # The submissions share the cores already.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class SetUpError(RuntimeError):
    """Something on the teacher's side would make right answers fail."""


class Grader:
    """Marks ``jobs`` submissions at once, each step within ``seconds`` and ``megabytes``."""

    def __init__(
        self, exercise_files: Sequence[Path], seconds: float, megabytes: float, jobs: int
    ) -> None:
        files = [str(file.absolute()) for file in exercise_files]
        settings = json.dumps({"seconds": seconds, "megabytes": megabytes, "exercise_files": files})
        self._supervisors = [
            subprocess.Popen(
                # -P keeps a student's numpy.py in the teacher's folder from being imported.
                [sys.executable, "-P", "-m", "tfml.exercises.grading.supervision", settings],
                env=os.environ | _ENVIRONMENT,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
            for _ in range(jobs)
        ]
        self._idle: queue.SimpleQueue = queue.SimpleQueue()
        for supervisor in self._supervisors:
            self._idle.put(supervisor)
        self._pool = ThreadPoolExecutor(jobs)
        self._proven: set[str] = set()

    def prove(self, names: Sequence[str]) -> None:
        """Mark the solutions as a submission is marked, and stop if one does not pass."""
        if not (new := [name for name in names if name not in self._proven]):
            return
        marked = self._mark(None, new)
        for name in new:
            if (mark := marked.on(name)).status != "missing":
                raise SetUpError(
                    f"the solution of {name} fails its own check here, so right answers would fail "
                    "too, and nothing was marked. Look at your installation, KERAS_BACKEND, "
                    "--timeout and --memory. A solution of your own must not be random, and must "
                    f"list in changes= any argument that it changes.\n\n{mark.message}"
                )
        self._proven.update(new)

    def mark_all(self, paths: Sequence[Path], names: Sequence[str]) -> Iterator[Marked]:
        def mark(path: Path) -> Marked:
            marked = self._mark(str(path.absolute()), names)
            self.prove([name for name in names if name in marked.written])
            return marked

        return self._pool.map(mark, paths)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for supervisor in self._supervisors:
            supervisor.terminate()
        self._pool.shutdown()
        for supervisor in self._supervisors:
            supervisor.communicate()

    def _mark(self, path: str | None, names: Sequence[str]) -> Marked:
        supervisor = self._idle.get()
        try:
            print(json.dumps({"path": path, "names": names}), file=supervisor.stdin, flush=True)
            if not (answer := supervisor.stdout.readline()):
                raise SetUpError(f"the process that was marking {path or 'the solutions'} ended.")
            return from_json(json.loads(answer))
        finally:
            self._idle.put(supervisor)
