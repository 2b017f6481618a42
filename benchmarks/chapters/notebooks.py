"""Each walkthrough, from a new kernel to its last cell."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.job import Job
from scripts import build_notebooks as builder


def jobs(data: Path | None) -> Iterator[Job]:
    for source in sorted(builder.SOURCES.glob("[0-9]*.py")):
        yield Job(source.stem, "", lambda _, s=source: builder.execute(builder.read(s)), runs=1)
