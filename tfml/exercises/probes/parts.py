"""A result taken apart, so that each member of a tuple can be probed on its own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tfml.exercises.diagnosis import Attempt
from tfml.exercises.values import as_numbers, close, shown

ENOUGH = 3  # Fewer different results than this can fit a rule by chance.


class Case(NamedTuple):
    """One part of the result, on one trial."""

    got: Any
    right: Any
    inputs: dict[str, Any]
    is_wrong: bool


class Part(NamedTuple):
    name: str  # As a sentence has it, such as "your result" or "your var".
    cases: list[Case]
    tolerance: float

    def numeric(self) -> list[Case]:
        """The cases as arrays of floats, or none at all unless every one holds real numbers."""
        cases = []
        for case in self.cases:
            got, right = as_numbers(case.got), as_numbers(case.right)
            if got is None or right is None or {got.dtype.kind, right.dtype.kind} - set("iuf"):
                return []
            cases.append(case._replace(got=got.astype(float), right=right.astype(float)))
        return cases


def are_varied(values: Sequence[Any]) -> bool:
    return len(set(map(shown, values[-12:]))) >= ENOUGH


def wrong_parts(attempts: Sequence[Attempt]) -> list[Part]:
    return _sorted_parts(attempts)[1]


def blamed_parts(attempts: Sequence[Attempt]) -> list[str]:
    right, wrong = _sorted_parts(attempts)
    if not (right and wrong) or len(attempts) == 1:
        return []
    faulty = " and ".join(part.name for part in wrong)
    return [f"On every input, all is right except {faulty}. Look at the lines that decide that."]


def _sorted_parts(attempts: Sequence[Attempt]) -> tuple[list[Part], list[Part]]:
    """The parts that are always right, and the others. There are none if the form varies."""
    exercise = attempts[0].trial.exercise
    if not all(attempt.outcome.has_value for attempt in attempts):
        return [], []
    names = _names(attempts[0])
    cases: list[list[Case]] = [[] for _ in names]
    for attempt in attempts:
        trial, outcome, is_right = attempt
        got, right = outcome.value, trial.expected.value
        if _names(attempt) != names:
            return [], []
        if names == ["your result"]:
            got, right = [got], [right]
        elif isinstance(right, dict) and isinstance(got, dict) and got.keys() == right.keys():
            got, right = [got[key] for key in right], list(right.values())
        elif not (isinstance(got, tuple | list) and len(got) == len(right)):
            return [], []
        inputs = dict(zip(exercise.input_names, trial.inputs, strict=False))
        for each, yours, ours in zip(cases, got, right, strict=True):
            is_wrong = not (is_right or close(yours, ours, exercise.tolerance))
            each.append(Case(yours, ours, inputs, is_wrong))
    parts = [Part(name, each, exercise.tolerance) for name, each in zip(names, cases, strict=True)]
    wrong = [part for part in parts if any(case.is_wrong for case in part.cases)]
    if exercise.agree and len(wrong) > 1:  # A part may differ from ours, and still be right.
        return [], []
    return [part for part in parts if not any(part is each for each in wrong)], wrong


def _names(attempt: Attempt) -> list[str]:
    exercise, right = attempt.trial.exercise, attempt.trial.expected.value
    if isinstance(right, tuple):
        if len(exercise.result_names) == len(right):
            return [f"your {name}" for name in exercise.result_names]
        return [f"part {k + 1} of your result" for k in range(len(right))]
    if exercise.observe and isinstance(right, dict) and all(isinstance(key, str) for key in right):
        return [f"your {key}" if key.isidentifier() else f'"{key}"' for key in right]
    return ["your result"]


def is_array(value: Any, ndim: int = 1) -> bool:
    """Whether it is an array with at least this many axes."""
    return isinstance(value, np.ndarray) and value.ndim >= ndim
