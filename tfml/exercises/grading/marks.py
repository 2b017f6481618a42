"""What one submission earned on one exercise."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple


class Mark(NamedTuple):
    """``status`` is one of ``check``'s, or one of those that only grading can find."""

    status: str
    message: str
    mistakes: Sequence[str] = ()
    pasted: bool = False

    @property
    def points(self) -> int:
        return int(self.status == "passed")


class Marked(NamedTuple):
    """A submission's marks for the exercises that it defines, and its mark for any other.

    ``written`` are those that it did not just import, and ``helpers`` those of them that serve its
    answer to another sheet's exercise.
    """

    marks: dict[str, Mark]
    otherwise: Mark = Mark("missing", "The submission has no function of this name.")
    written: Collection[str] = ()
    helpers: Collection[str] = ()

    def on(self, exercise: str) -> Mark:
        return self.marks.get(exercise, self.otherwise)


def from_json(fields: list[Any]) -> Marked:
    marks, otherwise, *names = fields
    return Marked({name: Mark(*mark) for name, mark in marks.items()}, Mark(*otherwise), *names)
