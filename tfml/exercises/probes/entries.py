"""Which entries of a result go wrong."""

from collections import Counter
from collections.abc import Callable, Iterator, Set
from typing import Any

import numpy as np

from tfml.exercises.probes.parts import ENOUGH, Case, Part, is_array
from tfml.exercises.values import as_numbers, close, shown

Region = Callable[[Case], Any]  # True for some of the entries of a case's result.

START = "Look at where your loop or slice starts."
STOP = "Look at where your loop or slice stops."
CARRIED = "Look for what one turn of a loop passes on to the next, or a return inside the loop."
SIGN = "Look at how you treat that sign."


def _place(case: Case, axis: int) -> np.ndarray:
    return np.indices(case.right.shape)[axis]


REGIONS: list[tuple[str, Region, str]] = [
    ("in its first row or entry", lambda case: _place(case, 0) == 0, START),
    ("in its last row or entry", lambda case: _place(case, 0) == len(case.right) - 1, STOP),
    ("after its first row or entry", lambda case: _place(case, 0) > 0, CARRIED),
    ("in its first column", lambda case: _place(case, 1) == 0, START),
    ("in its last column", lambda case: _place(case, 1) == case.right.shape[1] - 1, STOP),
    ("after its first column", lambda case: _place(case, 1) > 0, CARRIED),
    ("on its diagonal", lambda case: _place(case, 0) == _place(case, 1), "Look at i == j."),
    ("off its diagonal", lambda case: _place(case, 0) != _place(case, 1), "Look at i != j."),
    ("below its diagonal", lambda case: _place(case, 0) > _place(case, 1), START),
    ("above its diagonal", lambda case: _place(case, 0) < _place(case, 1), STOP),
    ("where it should be negative", lambda case: case.right < 0, SIGN),
    ("where it should be positive", lambda case: case.right > 0, SIGN),
    ("where it should be 0", lambda case: case.right == 0, "Look at what should make it 0."),
]
VALUES: dict[str, Callable[[Any], Any]] = {
    "is 0 or False": lambda x: x == 0,
    "is 1 or True": lambda x: x == 1,
    "is negative": lambda x: x < 0,
}


def clues(part: Part) -> Iterator[str]:
    cases = part.numeric()
    if cases and all(case.got.shape == case.right.shape for case in cases):
        yield from _in_arrays(part, [case for case in cases if case.is_wrong])
    else:
        yield from _in_collections(part)


def _in_arrays(part: Part, wrong: list[Case]) -> Iterator[str]:
    got = np.concatenate([case.got.ravel() for case in wrong])
    right = np.concatenate([case.right.ravel() for case in wrong])
    is_off = ~np.isclose(got, right, part.tolerance, part.tolerance / 10, equal_nan=True)
    if not is_off.any():
        return
    if not np.isfinite(got[is_off]).any():
        yield (
            f"Wherever {part.name} is wrong, it is NaN or infinite. Look for a division by 0, "
            "an overflow, or the log or the root of a number that is 0 or less."
        )
    if np.isinf(right[is_off]).all():
        yield f"Only where it should be infinite is {part.name} wrong. Look at that case."

    found = []
    for words, region, advice in [*REGIONS, *_regions_of_inputs(wrong[-1])]:
        try:
            inside = np.concatenate([region(case).ravel() for case in wrong])
        except (LookupError, TypeError, ValueError):  # It does not fit results of this shape.
            continue
        # The rest must be hard to get right by luck, and the region must be mostly wrong.
        if len(np.unique(right[~inside])) >= ENOUGH and not is_off[~inside].any():
            found.append((is_off[inside].mean(), words, advice))
    share, words, advice = max(found, key=lambda each: each[0], default=(0, "", ""))
    if share > 0.6 and len(wrong) >= ENOUGH:
        yield f"On every input, {part.name} is right except {words}. {advice}"
    if len(wrong) >= ENOUGH and len(np.unique(got[is_off])) == 1:
        yield (
            f"Wherever {part.name} is wrong, it is {got[is_off][0]:g}. Look at where that value "
            "comes from, such as a starting value that is not always replaced."
        )
    for words, axis in ("rows or entries", 0), ("columns", 1):
        several = [case for case in wrong if case.got.ndim > axis and case.got.shape[axis] > 1]
        if len(several) >= ENOUGH and not any(np.diff(c.got, axis=axis).any() for c in several):
            yield (
                f"Wherever {part.name} is wrong, its {words} are all the same. "
                "Look for a missing axis, or an index that does not change."
            )


def _regions_of_inputs(example: Case) -> Iterator[tuple[str, Region, str]]:
    """Such as "where terminal is True", for an input with one entry for each row or entry."""

    def region(name: str, test: Callable[[Any], Any]) -> Region:
        return lambda case: np.broadcast_to(test(case.inputs[name]).T, case.right.T.shape).T

    for name in (name for name, value in example.inputs.items() if is_array(value)):
        for words, test in VALUES.items():
            yield f"where {name} {words}", region(name, test), "Look at how you treat that case."


def _in_collections(part: Part) -> Iterator[str]:
    pairs = [(_items(case.got), _items(case.right)) for case in part.cases if case.is_wrong]
    if len(pairs) < ENOUGH or not all(
        got is not None and right is not None for got, right in pairs
    ):
        return
    counts = [(Counter(got), Counter(right)) for got, right in pairs]
    start = f"Wherever {part.name} is wrong, it"
    if all(got > right and got.keys() == right.keys() for got, right in counts):
        yield f"{start} has the right items, but repeats some. Look at how one can be added twice."
    elif all(got > right for got, right in counts):
        yield f"{start} has all the right items, and more. Look for a missing or too lenient test."
    elif all(got < right for got, right in counts) and any(got for got, _ in counts):
        yield (
            f"{start} has only right items, but not all of them. "
            "Look for a test that is too strict, or a loop or a cut that comes too soon."
        )
    elif all(got == right for got, right in counts) and all(
        isinstance(case.right, list) and not close(case.got, case.right, 0)
        for case in part.cases
        if case.is_wrong
    ):
        yield f"{start} has the right items in another order. Look at how you sort them."


def _items(value: Any) -> list[str] | None:
    if isinstance(value, str):  # Some exercises list the items as words, for easy reading.
        return [] if value == "none" else value.split()
    if isinstance(value, dict):
        return list(map(shown, value.items()))
    if isinstance(value, list | Set) or (is_array(value) and as_numbers(value) is not None):
        return list(map(shown, value))
    return None
