"""An exercise's inputs with their right results, and whether an outcome matches one."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from tfml.exercises.declaration import Exercise, Inputs
from tfml.exercises.running import Outcome, quietly, run
from tfml.exercises.values import WrongShape, close, conformed, size


@dataclass(frozen=True, eq=False)
class Trial:
    exercise: Exercise
    inputs: Inputs
    expected: Outcome
    is_edge_case: bool

    def accepts(self, outcome: Outcome) -> bool:
        whole = outcome.has_value and not outcome.changed
        return whole and self.alike(outcome.value, self.expected.value)

    def alike(self, got: Any, expected: Any) -> bool:
        try:
            got = conformed(got, expected)
        except WrongShape:
            return False
        with quietly():
            if self.exercise.agree is None:
                return close(got, expected, self.exercise.tolerance)
            try:
                return bool(self.exercise.agree(got, expected, *self.inputs))
            except (ArithmeticError, LookupError, TypeError, ValueError):
                return False  # Such as an index out of range, or NaN for a count.


@cache
def trials_of(exercise: Exercise) -> list[Trial]:
    """The drawn trials, the smallest first, and then the edge cases."""
    drawn, trials = sorted((inputs for _, inputs in exercise.draws()), key=size), []
    for number, inputs in enumerate([*drawn, *exercise.edge_cases]):
        expected = run(exercise, exercise.reference or exercise.solution, inputs)
        if not expected.has_value:
            raise RuntimeError(
                f"The exercise {exercise.name} is at fault, not the answer: its own reference "
                f"gives no result for {inputs!r:.500}."
            ) from expected.error or expected.unreadable
        trials.append(Trial(exercise, inputs, expected, is_edge_case=number >= len(drawn)))
    return trials
