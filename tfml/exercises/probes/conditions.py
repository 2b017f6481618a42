"""The kind of input on which an answer goes wrong, when it is right on all the others."""

import math
import numbers
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from tfml.exercises.diagnosis import Attempt
from tfml.exercises.probes.parts import is_array
from tfml.exercises.values import as_numbers, lost_an_axis

CASE = "Look at how you treat that case."
TIES = "Look at how you treat ties and repeats."
SIGNS = "Look for a missing abs, or a starting value of 0."
AXES = "Look for two sizes or two axes that are mixed up."
COMBINED = "Look at how you combine them."
FIXED = "Look for a size or a limit that is fixed in your code."

# What an array of numbers may be like, and what to look for then.
KINDS: list[tuple[str, Callable[[Any], Any], str]] = [
    ("has only one row or entry", lambda x: len(x) == 1, CASE),
    ("has only one column", lambda x: x.shape[1] == 1, CASE),
    ("has a row of zeros", lambda x: not x.any(axis=1).all(), CASE),
    ("has a constant column", lambda x: not np.ptp(x, axis=0).all() and x.ndim == 2, CASE),
    ("is all zeros", lambda x: not x.any(), CASE),
    ("holds a 0", lambda x: not x.all(), CASE),
    ("has a row of negative numbers only", lambda x: (x < 0).all(axis=1).any(), SIGNS),
    ("holds negative numbers only", lambda x: (x < 0).all(), SIGNS),
    ("holds a negative number", lambda x: (x < 0).any(), SIGNS),
    ("has two equal rows or entries", lambda x: len(np.unique(x, axis=0)) < len(x), TIES),
    ("has a tie within a row", lambda x: not np.diff(np.sort(x, axis=1)).all(), TIES),
    ("has more than one column", lambda x: x.shape[1] > 1, "Look at how you combine the columns."),
    ("is not square", lambda x: x.shape[0] != x.shape[1], AXES),
]
BY_CHANCE = 1e-5  # Some hundred kinds are tried, so one must fit far better than luck would.


def clue(attempts: Sequence[Attempt]) -> str | None:
    fails = np.array([not attempt.right for attempt in attempts])
    # A hand-picked case has no others like it, so the one thing that sets it apart must do.
    are_edge_cases = all(each.trial.is_edge_case for each in attempts if not each.right)
    found = []
    for words, holds, advice in _conditions(attempts):
        if holds[fails].all() and fails[holds].mean() > 1 / 3:
            chance = math.comb(holds.sum(), fails.sum()) / math.comb(len(fails), fails.sum())
            sets_apart = are_edge_cases and advice != FIXED and fails[holds].all()
            if chance < BY_CHANCE or (sets_apart and not holds.all()):
                found.append((chance, f"Your function goes wrong only when {words}. {advice}"))
    return min(found, key=lambda each: each[0], default=(0, None))[1]


def lost_axis(attempts: Sequence[Attempt]) -> str | None:
    """Why the shape is wrong on the first failure, if that happens for one row or column only."""
    lost = np.array([lost_an_axis(a.outcome.value, a.trial.expected.value) for a in attempts])
    if not lost[0] or lost.all():
        return None
    kinds = [words for words, holds, _ in _conditions(attempts) if np.array_equal(holds, lost)]
    when = f"when {kinds[0]}" if kinds else "on some inputs"
    return (
        f"An axis of length 1 is gone, but only {when}. "
        "np.cov, squeeze and SciPy's logpdf all drop such an axis; put it back with "
        "np.atleast_1d, np.atleast_2d or reshape."
    )


def _conditions(attempts: Sequence[Attempt]) -> Iterator[tuple[str, np.ndarray, str]]:
    """Each condition in words, whether it holds on each trial, and the advice."""
    names = attempts[0].trial.exercise.input_names
    columns = zip(*(attempt.trial.inputs for attempt in attempts), strict=False)
    failed = [k for k, attempt in enumerate(attempts) if not attempt.right]
    lengths = {}
    for name, values in zip(names, columns, strict=False):
        if all(isinstance(value, str | numbers.Real | np.bool_) for value in values):
            yield from _on_settings(name, values, failed)
        elif all(is_array(value) or isinstance(value, list | set) for value in values):
            lengths[name] = counts = np.array([len(value) for value in values])
            arrays = [as_numbers(value) for value in values]
            if all(array is not None for array in arrays):
                yield from _on_arrays(name, arrays, failed)
            yield f"{name} is empty", counts == 0, CASE
            yield f"{name} has more than one row or entry", counts > 1, COMBINED
            yield from _beyond(f"{name} has more than {{}} rows or entries", counts, failed)
    for a, b in combinations(lengths, 2):
        yield f"{a} and {b} differ in length", lengths[a] != lengths[b], AXES


def _on_settings(
    name: str, values: Sequence[Any], failed: list[int]
) -> Iterator[tuple[str, np.ndarray, str]]:
    column, wrong = np.array(values, dtype=object), list(dict.fromkeys(values[k] for k in failed))
    if len(wrong) == 1 or isinstance(wrong[0], str):
        listed = " or ".join(f'"{x}"' if isinstance(x, str) else str(x) for x in wrong)
        yield f"{name} is {listed}", np.array([value in wrong for value in values]), CASE
    if not any(isinstance(value, str) for value in values):
        yield f"{name} is negative", column < 0, SIGNS
        for special in 0, 1, 2:
            advice = f"Look at the terms with {name} in them."
            yield f"{name} is not {special}", column != special, advice


def _on_arrays(
    name: str, arrays: Sequence[Any], failed: list[int]
) -> Iterator[tuple[str, np.ndarray, str]]:
    for words, test, advice in KINDS:
        try:
            yield f"{name} {words}", np.array([bool(test(x)) for x in arrays]), advice
        except (LookupError, TypeError, ValueError):  # It does not fit arrays of this shape.
            continue
    if all(x.ndim == 2 for x in arrays):
        widths = np.array([x.shape[1] for x in arrays])
        yield from _beyond(f"{name} has more than {{}} columns", widths, failed)


def _beyond(
    words: str, counts: np.ndarray, failed: list[int]
) -> Iterator[tuple[str, np.ndarray, str]]:
    """Right for small inputs only. Any slip shows more often in large ones, so all must fail."""
    limit = counts[failed].min() - 1
    if limit > 1 and np.sum(counts > limit) == len(failed):
        yield words.format(limit), counts > limit, FIXED
