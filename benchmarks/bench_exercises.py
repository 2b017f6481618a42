"""How long a learner waits for ``check``, and a teacher for ``tfml grade``. There is no peer."""

import csv
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import nbformat

from benchmarks.harness import Row, in_new_process
from tests.exercises.solved_sheets import solved
from tfml.exercises import catalogue
from tfml.exercises.listing import edited

# Each exercise's first check, which also works out the expected results, and then the slowest of
# its known mistakes.
CHECKS = """
    import time
    from tfml.backend import tf
    from tfml.exercises import catalogue
    from tfml.exercises.judging import judge
    from tfml.exercises.listing import defined

    def seconds(exercise, function):
        start = time.perf_counter()
        judge(exercise, function)
        return time.perf_counter() - start

    times = []
    for exercise in map(catalogue.find, catalogue.names()):
        first = seconds(exercise, defined(exercise.source, exercise.name))
        wrong = max(seconds(exercise, exercise.making(each)) for each in exercise.variants)
        times += [first, wrong]
    print(*times)
"""


def checks() -> Iterator[Row]:
    names, times = catalogue.names(), in_new_process(CHECKS)
    for kind, seconds in ("first check, right answer", times[::2]), ("known mistake", times[1::2]):
        yield Row(f"{kind}: median of {len(names)} exercises", median(seconds))
        yield Row(f"{kind}: slowest (`{names[seconds.index(max(seconds))]}`)", max(seconds))


def grading(sheet: str, students: int, endless: int) -> Row:
    """Every other student makes a known mistake, and the first ``endless`` never finish one."""
    names = catalogue.sheets()[sheet]
    with tempfile.TemporaryDirectory() as folder:
        for student in range(students):
            notebook, exercise = solved(sheet), catalogue.find(names[student % len(names)])
            if student < endless:
                extra = f"def {names[-1]}(*arguments):\n    while True:\n        pass"
            elif student % 2:
                edits = exercise.variants[0].wrong
                extra = edited(exercise.source, edits)
            else:
                extra = ""
            notebook.cells.append(nbformat.v4.new_code_cell(extra))
            nbformat.write(notebook, Path(folder, f"{student}.ipynb"))
        command = [sys.executable, "-c", "from tfml.cli import main; main()", "grade", "."]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        with Path(folder, "marks.csv").open(encoding="utf-8-sig") as handle:
            earned = sum(int(row["total"]) for row in csv.DictReader(handle))
    lost = sum(student < endless or student % 2 for student in range(students))
    task = f"grade {students} of sheet {sheet[:2]}, {endless} with an endless loop"
    return Row(task, seconds, quality=f"{earned} marks of {students * len(names) - lost} due")


def run(data: Path | None) -> Iterator[Row]:
    yield from checks()
    yield grading("01_kmeans", 30, endless=2)
    yield grading("12_lunar_lander", 6, endless=0)
