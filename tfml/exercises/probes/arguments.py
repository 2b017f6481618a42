"""Arguments that an answer ignores, or takes for something else."""

import inspect
import numbers
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from tfml.exercises.declaration import Function
from tfml.exercises.diagnosis import Attempt, behaves_like
from tfml.exercises.probes.parts import ENOUGH, is_array
from tfml.exercises.running import run
from tfml.exercises.time_limit import limited
from tfml.exercises.values import close

AS_IF = "On every input, your result is what the right function gives"

# What an answer may use in place of the argument {0}.
MISREADINGS: dict[str, Callable[[Any], Any]] = {
    "{0} in reverse order": lambda x: x[::-1],
    "{0} transposed": lambda x: x.T,
    "-{0}": lambda x: -x,
    "1 - {0}": lambda x: 1 - x,
    "{0} + 1": lambda x: x + 1,
    "{0} - 1": lambda x: x - 1,
    "2 * {0}": lambda x: 2 * x,
    "{0} / 2": lambda x: x / 2,
    "1 / {0}": lambda x: 1 / x,
    "{0} squared": lambda x: x**2,
    "the square root of {0}": np.sqrt,
    "the absolute value of {0}": abs,
    "the log of {0}": np.log,
    "the inverse of {0}": np.linalg.inv,
    "only the diagonal of {0}": lambda x: np.diag(np.diag(x)),
}
CUTS = {
    "only the first {0}": (slice(1), "Look for a return inside a loop, or a fixed index."),
    "only the last {0}": (slice(-1, None), "Look for = where += is meant, or a wrong indent."),
    "all but the last {0}": (slice(-1), "Look at where your loop or slice stops."),
    "all but the first {0}": (slice(1, None), "Look at where your loop or slice starts."),
    "only the first two {0}s": (slice(2), "Look for a size that is fixed in your code."),
}


def ignored(function: Function, attempts: Sequence[Attempt]) -> Iterator[str]:
    exercise = attempts[0].trial.exercise
    if not all(attempt.outcome.has_value for attempt in attempts):
        return
    names = [
        name
        for place, name in enumerate(exercise.parameters)
        if name not in exercise.changes and _is_ignored(function, place, attempts)
    ]
    if names:
        yield (
            f"On every input, your result stays the same when {' or '.join(names)} changes, but "
            f"the right one does not. Look for the step that should use {' and '.join(names)}."
        )


def _is_ignored(function: Function, place: int, attempts: Sequence[Attempt]) -> bool:
    exercise = attempts[0].trial.exercise
    yours, ours = (
        _with_changed(each, [place], _something_else)
        for each in (function, _unchecked(exercise.solution))
    )
    mattered = 0
    for trial, outcome, _ in reversed(attempts):
        changed = run(exercise, yours, trial.inputs)
        if not (changed.has_value and close(changed.value, outcome.value, 0)):
            return False
        if mattered < ENOUGH:
            right = run(exercise, ours, trial.inputs)
            mattered += right.has_value and not trial.accepts(right)
    return mattered == ENOUGH


def _something_else(value: Any) -> Any:
    """Another value of the same kind, which is valid wherever it can be."""
    if isinstance(value, bool | np.bool_):
        return not value
    if isinstance(value, numbers.Integral):
        return value - 1 if int(value) > 1 else value + 1
    if isinstance(value, set):
        return set()
    if isinstance(value, np.ndarray) and np.isin(value, [0, 1]).all():
        return (value == 0).astype(value.dtype)
    if isinstance(value, np.ndarray) and value.dtype.kind != "f":
        return np.roll(value, 1)
    if is_array(value):  # Unevenly, since many results are the same after any shift or scaling.
        return value * 0.7 + 0.1 * np.cos(value)
    return value * 0.7 + 0.1


def swapped_or_cut(attempts: Sequence[Attempt]) -> Iterator[str]:
    exercise = attempts[0].trial.exercise
    solution, names = _unchecked(exercise.solution), exercise.parameters
    for i, j in combinations(range(len(names)), 2):
        if behaves_like(_with_swapped(solution, i, j), attempts):
            yield f"{AS_IF} with {names[i]} and {names[j]} swapped. Look at where each is used."
    for axis, unit in enumerate(["row", "column"]):
        for places in _sharing_a_length(attempts, axis):
            for words, (cut, advice) in CUTS.items():
                if behaves_like(_with_changed(solution, places, _cutter(cut, axis)), attempts):
                    listed = " and ".join(names[place] for place in places)
                    is_table = is_array(attempts[0].trial.inputs[places[0]], 2)
                    kept = words.format(unit if is_table else "element")
                    yield f"{AS_IF} for {kept} of {listed}. {advice}"


def misread(attempts: Sequence[Attempt]) -> Iterator[str]:
    exercise = attempts[0].trial.exercise
    solution = _unchecked(exercise.solution)
    for place, name in enumerate(exercise.parameters):
        for words, change in MISREADINGS.items():
            if behaves_like(_with_changed(solution, [place], change), attempts):
                used = words.format(name)
                yield f"{AS_IF} for {used} in place of {name}. Look at where {name} is used."


def _sharing_a_length(attempts: Sequence[Attempt], axis: int) -> list[list[int]]:
    """The arguments in groups that always have as many rows, or columns, as each other."""
    exercise = attempts[0].trial.exercise
    if exercise.input_names != exercise.parameters:
        return []
    groups: dict[tuple[int, ...], list[int]] = {}
    for place, values in enumerate(zip(*(each.trial.inputs for each in attempts), strict=False)):
        if all(is_array(value) or isinstance(value, list) for value in values):
            lengths = (x.shape[-1] if axis and is_array(x) else len(x) for x in values)
            groups.setdefault(tuple(lengths), []).append(place)
    return list(groups.values())


def _cutter(cut: slice, axis: int) -> Callable[[Any], Any]:
    return lambda x: x[..., cut] if axis else x[cut]


def _with_changed(function: Function, places: list[int], change: Callable[[Any], Any]) -> Function:
    return limited(
        lambda *given: function(*(change(x) if k in places else x for k, x in enumerate(given)))
    )


def _with_swapped(function: Function, i: int, j: int) -> Function:
    return limited(
        lambda *given: function(*(given[{i: j, j: i}.get(k, k)] for k in range(len(given))))
    )


def _unchecked(solution: Function) -> Function:
    """A lecture function's checks would refuse a changed argument, such as half of a prior."""
    return inspect.unwrap(solution) if solution.__module__.startswith("tfml.") else solution
