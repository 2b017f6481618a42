"""What a task consists of: inputs, and a way to get the right results that gives nothing away."""

from collections.abc import Callable
from typing import NamedTuple

from tfml.exercises.declaration import Exercise, Function, Inputs
from tfml.exercises.drawing import Draw


class Task(NamedTuple):
    """An exercise outside the catalogue, so that neither ``progress`` nor grading counts it."""

    exercise: Exercise
    evidence: str  # Completes "It agrees with ...".


def task(
    evidence: str, inputs: Callable[[Draw], Inputs | None], tolerance: float = 1e-4
) -> Callable[[Function], Task]:
    """Turn the function that finds the right results into the task of the same name."""
    return lambda find: Task(
        Exercise(find, inputs=inputs, trials=12, tolerance=tolerance), evidence
    )
