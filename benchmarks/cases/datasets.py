"""The shipped data. Its size is fixed, and no other library loads it."""

from collections.abc import Iterator

from benchmarks.sweep.contest import Contest, Shape, cases
from tfml import datasets


@cases()
def shipped(shape: Shape) -> Iterator[Contest]:
    for name in dir(datasets):
        if name.startswith("load_"):
            yield Contest(f"datasets.{name}", getattr(datasets, name))
    yield Contest("datasets.by_title", lambda: datasets.by_title({"Toy Story": 5, "Alien": 4}))
