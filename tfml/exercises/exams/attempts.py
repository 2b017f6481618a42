"""What was handed in for each paper of an exam, kept in the lab so that it outlasts a kernel."""

import contextlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tfml.exercises.lab_files import append_line, enclosing_lab, is_saved, read_lines


@dataclass(frozen=True)
class Attempt:
    """One call of ``answer`` or ``explain``. ``submitted`` is ``written`` less any left-overs."""

    seed: int
    question: int
    written: dict[str, float] = field(default_factory=dict)
    submitted: dict[str, float] = field(default_factory=dict)
    explained: bool = False


class AttemptLog:
    """It reads the file each time, so two open notebooks see the same record."""

    def __init__(self, exam: str) -> None:
        self.path = (enclosing_lab() or Path.cwd()) / f".tfml-{exam}"

    @property
    def saved(self) -> bool:
        return is_saved(self.path)

    def add(self, attempt: Attempt) -> None:
        append_line(self.path, json.dumps(asdict(attempt)))

    def of_question(self, number: int, seed: int) -> tuple[list[Attempt], list[Attempt]]:
        """The attempts on this seed's paper, and those on all the others, oldest first."""
        here: list[Attempt] = []
        elsewhere: list[Attempt] = []
        for line in read_lines(self.path):
            with contextlib.suppress(ValueError, TypeError):  # A damaged line costs only itself.
                attempt = Attempt(**json.loads(line))
                if attempt.question == number:
                    (here if attempt.seed == seed else elsewhere).append(attempt)
        return here, elsewhere
