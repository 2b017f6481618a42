"""Wrong results that can be worked out from the right ones."""

import numbers
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from tfml.exercises.probes.parts import ENOUGH, Case, Part, are_varied, is_array
from tfml.exercises.values import close

ROOT = "Look for a square or a square root too many or too few."
LOG = "Look for a log or an exp too many or too few."
RANGE = "Look at where your range or slice starts and stops."
ORDER = "Look at the direction of your sort, range or slice."
REDUCED = "Look for a sum or a mean too many, or one that lacks its axis."
DIVISOR = "Look at what you multiply or divide by, and at sums that should be means or the reverse."

# What the result is, how to get it from the right one, and what to look for.
CHANGES: list[tuple[str, Callable[[Any], Any], str]] = [
    ("the right one with the opposite sign", np.negative, "Look for a minus, or b - a for a - b."),
    ("the right one transposed", np.transpose, "Look at which index counts the rows."),
    ("the square of the right one", np.square, ROOT),
    ("the square root of the right one", np.sqrt, ROOT),
    ("the log of the right one", np.log, LOG),
    ("exp of the right one", np.exp, LOG),
    ("1 divided by the right one", np.reciprocal, "Look for a fraction that is upside down."),
    ("1 minus the right one", lambda x: 1 - x, "Look for a case mixed up with its opposite."),
    ("the absolute value of the right one", np.abs, "Look for where the sign is lost."),
    ("the right one with 0 for what is negative", lambda x: x.clip(0), "Look at negative values."),
    ("the right one without its decimals", np.trunc, "Look for int, or an array of integers."),
    ("the right one rounded down", np.floor, "Look for // where / is meant."),
    *[
        (f"the right one rounded to {k} decimals", lambda x, k=k: x.round(k), "Do not round it.")
        for k in range(5)
    ],
    ("the right one in reverse order", lambda x: x[::-1], ORDER),
    ("the right one with its columns in reverse order", lambda x: x[:, ::-1], ORDER),
    ("the right one sorted", np.sort, "Look for a sort that loses the original order."),
    ("the right one moved on by one place", lambda x: np.roll(x, 1, 0), "Look at your indices."),
    ("the right one moved back by one place", lambda x: np.roll(x, -1, 0), "Look at your indices."),
    ("only the first row or entry of the right one", lambda x: x[0], "Is return inside a loop?"),
    ("only the first row or entry of the right one", lambda x: x[:1], "Is return inside a loop?"),
    ("only the last row or entry of the right one", lambda x: x[-1], "Does a loop overwrite it?"),
    ("the right one without its last row or entry", lambda x: x[:-1], RANGE),
    ("the right one without its first row or entry", lambda x: x[1:], RANGE),
    ("the right one without its last column", lambda x: x[:, :-1], RANGE),
    ("the right one without its first column", lambda x: x[:, 1:], RANGE),
    ("the sum of the right one's entries", np.sum, REDUCED),
    ("the mean of the right one's entries", np.mean, REDUCED),
    ("the running total of the right one", lambda x: x.cumsum(0), "Is a total never reset?"),
]
# The same, for a result that holds more than it should.
SURPLUSES: list[tuple[str, Callable[[Any], Any], str]] = [
    ("the sum of", np.sum, "Look for a missing sum."),
    ("the mean of", np.mean, "Look for a missing mean."),
    ("the sum along each row of", lambda x: x.sum(axis=1), "Look for a missing sum."),
    ("the diagonal of", np.diagonal, "Keep only the diagonal."),
    ("all but the last row or entry of", lambda x: x[:-1], RANGE),
    ("all but the first row or entry of", lambda x: x[1:], RANGE),
]
FACTORS: dict[str, Callable[[Any], Any]] = {
    "times {0}": lambda n: n,
    "divided by {0}": lambda n: 1 / n,
    "times the square of {0}": lambda n: n**2,
    "divided by the square of {0}": lambda n: 1 / n**2,
    "times n / (n - 1), where n is {0}": lambda n: n / (n - 1),
    "times (n - 1) / n, where n is {0}": lambda n: (n - 1) / n,
    "times n / (n + 1), where n is {0}": lambda n: n / (n + 1),
    "times (n + 1) / n, where n is {0}": lambda n: (n + 1) / n,
}


def exchanged(parts: Sequence[Part]) -> Iterator[str]:
    for a, b in combinations(parts, 2):
        if are_varied([case.right for case in a.cases if case.is_wrong]) and all(
            close(x.got, y.right, a.tolerance) and close(y.got, x.right, a.tolerance)
            for x, y in zip(a.cases, b.cases, strict=True)
        ):
            yield (
                f"On every input, {a.name} and {b.name} have changed places. "
                "Look at the order in which you return them, and at what each one is made from."
            )


def clues(part: Part) -> Iterator[str]:
    cases, start = part.numeric(), f"On every input, {part.name} is"
    wrong = [case for case in cases if case.is_wrong]
    if not are_varied([case.right for case in wrong]):
        return

    def always(rule: Callable[..., Any], *settings: Any, side: str = "got") -> bool:
        try:
            return all(
                close(getattr(case, side), rule(case, *settings), part.tolerance)
                for case in [*wrong[::-1], *cases]
            )
        except (LookupError, TypeError, ValueError):  # The rule does not fit results of this shape.
            return False

    found = np.unique(np.concatenate([case.got.ravel() for case in cases]))
    if len(found) == 1 and np.isfinite(found[0]):
        yield f"{start} {found[0]:g} throughout. Look for a starting value that is never replaced."
    if len(found) < 2:
        return
    if all(case.got.squeeze().shape == case.right.squeeze().shape for case in cases) and always(
        lambda case: case.right.reshape(case.got.shape)
    ):
        return  # Only an axis of length 1 is amiss, which the two shapes show best.
    for words, change, advice in CHANGES:
        if always(lambda case, change: change(case.right), change):
            yield f"{start} {words}. {advice}"
    for words, change, advice in SURPLUSES:
        if always(lambda case, change: change(case.got), change, side="right"):
            yield f"On every input, the right result is {words} {part.name}. {advice}"
    if any(case.got.shape != case.right.shape for case in cases):
        return

    got = np.concatenate([case.got.ravel() for case in wrong])
    right = np.concatenate([case.right.ravel() for case in wrong])
    largest = np.argmax(np.where(np.isfinite(right), np.abs(right), 0))
    factor, gap = got[largest] / right[largest], np.median(got - right)
    if np.isfinite(factor) and always(lambda case: case.right * factor):
        yield f"{start} {factor:.4g} times the right one. Look for a constant factor."
    if np.isfinite(gap) and always(lambda case: case.right + gap):
        size = f"{abs(gap):.4g} too {'large' if gap > 0 else 'small'}"
        yield f"{start} {size}. Look for a constant that is added or left out, or a count from 1."
    for name, measure in _measures(wrong[-1].inputs).items():
        for words, form in FACTORS.items():
            if always(lambda case, f, m: case.right * f(m(case.inputs)), form, measure):
                yield f"{start} the right one {words.format(name)}. {DIVISOR}"
    for name in wrong[-1].inputs:
        for words, sign in ("plus", 1), ("minus", -1):
            for times in 1, 2:
                if always(
                    lambda c, n, k: c.right + k * np.asarray(c.inputs[n], float), name, sign * times
                ):
                    term = name if times == 1 else f"twice {name}"
                    yield f"{start} the right one {words} {term}. Look at how {name} is added."


def _measures(inputs: dict[str, Any]) -> dict[str, Callable[[dict[str, Any]], Any]]:
    """The numbers that a formula might divide by, each as a function of a trial's inputs."""
    found = {}

    def add(words: str, name: str, measure: Callable[[Any], Any]) -> None:
        found[words.format(name)] = lambda inputs: np.float64(measure(inputs[name]))

    for name, value in inputs.items():
        if isinstance(value, numbers.Real):
            add("{}", name, float)
        elif is_array(value, 2):
            add("the number of rows of {}", name, len)
            add("the number of columns of {}", name, lambda x: x.shape[1])
            add("the number of entries of {}", name, np.size)
        elif is_array(value) or isinstance(value, list | set):
            add("the length of {}", name, len)
        if is_array(value):
            add("the sum of {}", name, np.sum)
    return found


def loose_clues(part: Part) -> Iterator[str]:
    """Rules with a number in them that changes from one input to the next."""
    wrong = [case for case in part.numeric() if case.is_wrong]
    if any(case.got.shape != case.right.shape for case in wrong):
        return
    start = f"Wherever {part.name} is wrong,"
    for where, axis in ("the whole of it", None), ("each row", 1), ("each column", 0):
        if _is_constant_along(axis, np.divide, np.multiply, wrong, part.tolerance):
            yield (
                f"{start} {where} is off by one factor, so the proportions are right. "
                "Look at what you divide or multiply by."
            )
        if _is_constant_along(axis, np.subtract, np.add, wrong, part.tolerance):
            yield (
                f"{start} {where} is off by one added amount. "
                f"Look at the term that is the same for {where}."
            )
    if are_varied([case.got for case in wrong]) and all(
        close(np.sort(case.got, None), np.sort(case.right, None), part.tolerance) for case in wrong
    ):
        yield (
            f"{start} it has the right entries in another order. "
            "Look at your sort, your reshape or the order of your loops."
        )


def _is_constant_along(
    axis: int | None, gap: np.ufunc, undo: np.ufunc, wrong: Sequence[Case], tolerance: float
) -> bool:
    telling = 0
    for got, right, *_ in wrong:
        if not got.size or (axis is not None and got.ndim != 2) or not np.isfinite(got).all():
            return False
        # The largest entry gives the gap with the least rounding.
        largest = np.argmax(np.abs(right), axis=axis, keepdims=True)
        gaps = np.nan_to_num(gap(got, right))
        amount = gaps.flat[largest] if axis is None else np.take_along_axis(gaps, largest, axis)
        if not close(got, undo(right, amount), tolerance):
            return False
        # Zeros are off by any factor, so count only the lines with two different other numbers.
        shown_to_vary = np.ptp(got, axis=axis) > 100 * tolerance
        telling += bool(np.any(shown_to_vary & (np.count_nonzero(right.round(3), axis=axis) > 1)))
        if gap is np.divide and np.any((amount == 0) & np.any(right, axis=axis, keepdims=True)):
            return False
    return telling >= ENOUGH
