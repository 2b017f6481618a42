"""The files in answers/, one for each sheet and named after it. Each holds:

- for every exercise, a right answer that is written differently from the shown solution;
- optionally ``WRONG = {exercise: [(mistake's label, {old: new}), ...]}``, edits to that answer;
- ``SURVIVORS = {exercise: {mutated line: why it is still right}}``, for mutants that pass.
"""

import runpy
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "answers"


@cache
def answers(sheet):
    return runpy.run_path(str(FOLDER / f"{sheet}.py"))


def survivors():
    tables = [answers(path.stem).get("SURVIVORS", {}) for path in FOLDER.glob("*.py")]
    return {name: reasons for table in tables for name, reasons in table.items()}
