"""The latest verdict on each exercise, kept in the lab so that it outlasts a kernel."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tfml.exercises.lab_files import append_line, enclosing_lab, read_lines

RECORD = ".tfml-progress"
UNTOUCHED = "not attempted"
INTERRUPTED = "interrupted"


class Entry(NamedTuple):
    status: str
    when: str  # Empty for a verdict from a release that kept no times.


def latest_entries() -> dict[str, Entry]:
    entries = {}
    for path in _record_files():
        for line in read_lines(path):
            verdict, _, when = line.partition("\t")
            name, _, status = verdict.partition(" ")
            entries[name] = Entry(status, when)
    return entries


def record(name: str, status: str) -> None:
    append_line(_record_files()[-1], f"{name} {status}\t{datetime.now():%Y-%m-%d %H:%M}")


def _record_files() -> list[Path]:
    """The files to read. The last is the one that is written to, and it overrules the others."""
    lab = enclosing_lab()
    if lab is None:
        return [Path.cwd() / RECORD]
    sheets = lab / "exercises"
    current = (sheets if sheets.is_dir() else lab) / RECORD
    # Earlier releases left a record in each folder where a sheet was run.
    found = [path for depth in range(3) for path in sorted(lab.glob("*/" * depth + RECORD))]
    return [*(path for path in found if path != current), current]
