"""A sheet with the shown solutions in place of its empty functions.

``python -m tests.exercises.solved_sheets FOLDER SHEET ...`` saves executed copies to look at.
"""

import re
import sys
from pathlib import Path

import nbformat

from scripts import build_notebooks as builder
from tfml.exercises import catalogue


def untouched(sheet):
    return builder.read(builder.SOURCES / "exercises" / f"ex{sheet}.py")


def solved(sheet):
    notebook = untouched(sheet)
    for name in catalogue.sheets()[sheet]:
        stub = re.compile(rf"^def {name}\(.*?# Your code here\.", re.MULTILINE | re.DOTALL)
        [cell] = [c for c in notebook.cells if c.cell_type == "code" and stub.search(c.source)]
        before, after = stub.split(cell.source)
        cell.source = before + catalogue.find(name).source + after
    return notebook


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for each in map(catalogue.find_sheet, sys.argv[2:]):
        nbformat.write(builder.execute(solved(each)), folder / f"{each}.ipynb")
