"""The same trials again: as integers, and in units a million times larger and smaller.

Each is the same problem with the same answer, so no right formula can fail it. The solution decides
where that is so: it must itself give the same results, or the same results in the other units.
"""

import contextlib
import traceback
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from tfml.exercises.declaration import Exercise
from tfml.exercises.running import Outcome, quietly, run
from tfml.exercises.trials import Trial, trials_of
from tfml.exercises.values import WrongShape, as_numbers, close, conformed, plain, size

_MOST = 10  # Trials of each kind.
_SCALE = 2.0**20  # A power of 2 changes no digit, so even ties stay as they are.
_POWERS = [0, 1, 2, -1, -2]  # Of the unit, such as 0 for an index and 2 for a variance.

INTEGERS = (
    "Your function is right for floats, but not for the same numbers as integers, such as pixels "
    "or counts. An array made with zeros_like or copy holds only integers then; make it float."
)
LARGE = (
    "Your function is right for small numbers, but not for the same ones about a million times "
    "larger. Look for a fixed number that stands in for infinity; np.inf is larger than any."
)
TINY = (
    "Your function is right for ordinary numbers, but not for the same ones about a million times "
    "smaller. Look for rounding, a fixed tolerance, or a small constant that you add."
)


@dataclass(frozen=True, eq=False)
class Restated(Trial):
    """``units`` holds, for each part of the result, what the original's is multiplied by."""

    clue: str
    original: Trial
    units: tuple[float, ...] = ()

    def accepts(self, outcome: Outcome) -> bool:
        return super().accepts(outcome) or (self.clue == INTEGERS and _is_tensorflow(outcome))

    def alike(self, got: Any, expected: Any) -> bool:
        try:
            pair = conformed(got, expected), expected
        except WrongShape:
            return False
        return self.original.alike(*(_divided(each, self.units) for each in pair))


def _is_tensorflow(outcome: Outcome) -> bool:
    """TensorFlow never turns integers into floats, so its callers know to give it floats."""
    frames = traceback.walk_tb(outcome.error.__traceback__ if outcome.error else None)
    modules = [str(frame.f_globals.get("__name__")) for frame, _ in frames]
    modules += [type(part).__module__ for part in _parts(outcome.returned)]
    return any(module.startswith("tensorflow") for module in modules)


@cache
def restated_trials(exercise: Exercise) -> list[Restated]:
    found = _as_integers(exercise) if exercise.integers else []
    for scale, clue in (_SCALE, LARGE), (1 / _SCALE, TINY):
        # A teacher's inputs may refuse such numbers in any way at all.
        with contextlib.suppress(Exception), quietly():
            found += _in_other_units(exercise, scale, clue)
    return found


def _as_integers(exercise: Exercise) -> list[Restated]:
    """The trials whose data, which is the first array of floats, happens to be whole numbers."""
    found = []
    for trial in trials_of(exercise):
        floats = [x for x in trial.inputs if isinstance(x, np.ndarray) and x.dtype.kind == "f"]
        if floats and _is_whole(floats[0]) and not trial.is_edge_case:
            inputs = tuple(x.astype(int) if _is_whole(x) else x for x in trial.inputs)
            found.append(Restated(exercise, inputs, trial.expected, True, INTEGERS, trial))
    found = found[-2 * _MOST :]
    solved = all(
        Trial.accepts(each, run(exercise, exercise.solution, each.inputs)) for each in found
    )
    return found if solved else []


def _is_whole(x: Any) -> bool:
    is_floats = isinstance(x, np.ndarray) and x.dtype.kind == "f"
    return is_floats and bool(np.all((x == x.round()) & (np.abs(x) < 1000)))


def _in_other_units(exercise: Exercise, scale: float, clue: str) -> list[Restated]:
    draws = sorted(exercise.draws(), key=lambda pair: size(pair[1]))
    pairs = list(zip(draws, trials_of(exercise), strict=False))
    found, powers = [], None
    for (draw, _), trial in pairs[:: max(1, len(pairs) // _MOST)]:
        inputs = exercise.inputs and exercise.inputs(replace(draw, scale=scale))
        if inputs is None or close(plain(inputs), plain(trial.inputs), 0):
            continue
        expected = run(exercise, exercise.reference or exercise.solution, inputs)
        parts = list(zip(_parts(expected.value), _parts(trial.expected.value), strict=True))
        powers = [
            [p for p in left if close(_divided(new, (scale**p,)), old, 1e-9)]
            for (new, old), left in zip(parts, powers or [_POWERS] * len(parts), strict=True)
        ]
        if not all(powers):
            return []
        found.append(Restated(exercise, inputs, expected, True, clue, trial))
    found = [replace(each, units=tuple(scale ** p[0] for p in powers or [])) for each in found]
    solved = all(each.accepts(run(exercise, exercise.solution, each.inputs)) for each in found)
    return found if solved else []


def _parts(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def _divided(value: Any, units: tuple[float, ...]) -> Any:
    if set(units) <= {1}:
        return value
    parts = tuple(
        part if unit == 1 or (numbers := as_numbers(part)) is None else numbers / unit
        for part, unit in zip(_parts(value), units, strict=True)
    )
    return parts if isinstance(value, tuple) else parts[0]
