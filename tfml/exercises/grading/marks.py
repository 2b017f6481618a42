"""What one submission earned on one exercise."""

from collections.abc import Sequence
from typing import NamedTuple


class Mark(NamedTuple):
    """``status`` is one of ``check``'s, or one of those that only grading can find."""

    status: str
    message: str
    mistakes: Sequence[str] = ()

    @property
    def points(self) -> int:
        return int(self.status == "passed")


class Marked(NamedTuple):
    """A submission's marks for the exercises that it defines, and its mark for any other.

    ``helpers`` are those that serve its answer to another sheet's exercise.
    """

    marks: dict[str, Mark]
    otherwise: Mark = Mark("missing", "The submission has no function of this name.")
    helpers: frozenset[str] = frozenset()

    def on(self, exercise: str) -> Mark:
        return self.marks.get(exercise, self.otherwise)
