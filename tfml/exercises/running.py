"""Calling an answer on one input, and noting all that happens."""

import contextlib
import copy
import io
import itertools
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tfml.exercises.declaration import Exercise, Function, Inputs
from tfml.exercises.pictures import new_figures_closed
from tfml.exercises.values import close, plain

_MOST_YIELDED = 10_000  # A generator may never end.


@dataclass
class Outcome:
    value: Any = None  # What is judged: the result, or what the exercise's observe made of it.
    returned: Any = None
    error: BaseException | None = None
    returned_nothing: bool = False
    changed: str | None = None
    unreadable: Exception | None = None  # The answer returned something that observe choked on.
    printed: str = ""

    @property
    def has_value(self) -> bool:
        return not (self.error or self.returned_nothing or self.unreadable)


class _Stop(BaseException):
    """Leaves ``observe`` at once, whatever it catches."""


class _FirstPage(io.StringIO):
    """Keeps only the start, so that a print in an endless loop cannot fill the memory."""

    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < 10_000 else len(text)


@contextlib.contextmanager
def quietly() -> Iterator[io.StringIO]:
    """Hold back prints and warnings, which would otherwise appear once for every trial."""
    with (
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        contextlib.redirect_stdout(_FirstPage()) as printed,
    ):
        yield printed


def run(exercise: Exercise, function: Function, inputs: Inputs) -> Outcome:
    outcome = Outcome()

    def watched(*arguments: Any) -> Any:
        guarded = [
            (name, argument, plain(argument))
            for name, argument in zip(exercise.parameters, arguments, strict=False)
            if name not in exercise.changes
        ]
        try:
            result = function(*arguments)
            if isinstance(result, Iterator):
                result = list(itertools.islice(result, _MOST_YIELDED))
        except (Exception, SystemExit) as error:
            outcome.error = error
            raise _Stop from None
        for name, argument, before in guarded:
            if argument is not before and not close(plain(argument), before, 0):
                outcome.changed = name
        if result is None and not exercise.changes:
            outcome.returned_nothing = True
            raise _Stop
        outcome.returned = result
        return result

    arguments = copy.deepcopy(inputs)
    with quietly() as printed, new_figures_closed():
        try:
            observe = exercise.observe
            outcome.value = plain(observe(watched, *arguments) if observe else watched(*arguments))
        except _Stop:
            pass
        except Exception as error:
            outcome.unreadable = error
    outcome.printed = printed.getvalue()
    return outcome
