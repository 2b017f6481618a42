"""Noticing an answer that has tfml do the work, under any name and through any wrapper."""

import inspect
import itertools
import sys
from types import CodeType, FrameType
from typing import Any

from tfml._base.checked import checked
from tfml.exercises.declaration import Exercise, Function
from tfml.exercises.listing import lecture_parts
from tfml.exercises.running import run
from tfml.exercises.trials import trials_of

_CALLS_WATCHED = 3
_NOT_ALGORITHMS = ("tfml.exercises", "tfml.backend", "tfml._deferred")


def borrowed(exercise: Exercise, function: Function) -> str | None:
    """The name of a tfml function that the answer is, or calls, and may not use."""
    # By identity, since two code objects are equal whenever their text and line numbers are.
    answers = {id(_code(exercise.solution)), id(_code(exercise.reference))}
    helpers = [*exercise.may_use, *lecture_parts(exercise.solution).values()]
    allowed = {id(_code(helper)) for helper in helpers}
    classes = tuple(helper for helper in helpers if isinstance(helper, type))
    found: list[str] = []

    def watched(*arguments: Any) -> Any:
        def notice(frame: FrameType, event: str, _: Any) -> None:
            if event != "call" or id(code := _running(frame)) in allowed:
                return
            if id(code) in answers or _enters_library(frame, arguments, classes):
                found.append(code.co_qualname.removesuffix(".__init__"))

        if next(calls) == _CALLS_WATCHED:
            raise StopIteration  # Like any error, this ends the run.
        previous = sys.getprofile()
        sys.setprofile(notice)
        try:
            result = function(*arguments)
            return list(result) if inspect.isgenerator(result) else result
        finally:
            sys.setprofile(previous)

    # Watching is slow, so it is kept to the first calls on three of the inputs.
    trials = trials_of(exercise)
    for trial in dict.fromkeys([trials[0], trials[len(trials) * 3 // 4], trials[-1]]):
        calls = itertools.count()
        run(exercise, watched, trial.inputs)
    return found[0] if found else None


def _code(function: Any) -> CodeType | None:
    return getattr(inspect.unwrap(function), "__code__", None)


def _running(frame: FrameType) -> CodeType:
    """The frame's code; but for a lecture function's checks, that of the function itself."""
    checks = frame.f_globals.get("__name__") == checked.__module__
    formula = frame.f_locals.get("formula") if checks else None
    return _code(formula) or frame.f_code


def _in_library(frame: FrameType) -> bool:
    module = str(frame.f_globals.get("__name__"))
    return module.startswith("tfml.") and not module.startswith(_NOT_ALGORITHMS)


def _enters_library(
    frame: FrameType, arguments: tuple[Any, ...], classes: tuple[type, ...]
) -> bool:
    if not _in_library(frame) or frame.f_code.co_name == "<module>":
        return False
    caller = frame.f_back
    while caller is not None:
        if _in_library(caller):
            return False
        caller = caller.f_back
    # What the exercise hands over, such as a kernel or a buffer, is there to be used.
    owner = frame.f_locals.get("self", frame)
    given = any(owner is each or _running(frame) is _code(each) for each in arguments)
    return not (given or isinstance(owner, classes))
