"""The marks, the tally of mistakes and the feedback, as CSV files for a spreadsheet."""

import csv
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from tfml.exercises.grading.marks import Marked

Table = list[list[Any]]


def marks_table(marked: Mapping[str, Marked], names: Sequence[str]) -> Table:
    table: Table = [["submission", "total", "out of", *names]]
    for submission, each in marked.items():
        points = [each.on(name).points for name in names]
        table.append([submission, sum(points), len(names), *points])
    return table


def tally_table(marked: Mapping[str, Marked], names: Sequence[str]) -> Table:
    """How many submissions made each mistake, the commonest first."""
    counts = Counter(
        (name, mark.status, label)
        for name in names
        for mark in (each.on(name) for each in marked.values())
        for label in mark.mistakes or [""]
        if not mark.points
    )
    rows = [[*finding, count] for finding, count in counts.most_common()]
    return [["exercise", "status", "mistake", "submissions"], *rows]


def feedback_table(marked: Mapping[str, Marked], names: Sequence[str]) -> Table:
    table: Table = [["submission", "exercise", "status", "mistake", "message"]]
    for submission, each in marked.items():
        for name in names:
            mark = each.on(name)
            table.append([submission, name, mark.status, "; ".join(mark.mistakes), mark.message])
    return table


def as_csv(table: Table) -> bytes:
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_as_text(cell) for cell in row] for row in table)
    # Without the byte-order mark, Excel misreads every name that is not ASCII.
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _as_text(cell: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, and turns "1/2" into a date."""
    is_word = not isinstance(cell, str) or not cell or cell[0].isalpha()
    is_file = isinstance(cell, str) and cell[:1].isalnum() and cell.endswith((".py", ".ipynb"))
    return cell if is_word or is_file else f"'{cell}"
