"""Finding exercises by name: those in the bank, and those that a teacher declares."""

import contextlib
import difflib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from tfml.exercises import bank
from tfml.exercises.declaration import Exercise
from tfml.exercises.labs import LABS
from tfml.exercises.restating import restated_trials
from tfml.exercises.trials import trials_of

_own: dict[str, Exercise] = {}  # These come first, so a teacher may use any name.


def declare(solution: Callable[..., Any], **fields: Any) -> None:
    """Make ``solution`` an exercise, which ``check`` then finds by the function's name.

    Parameters
    ----------
    solution : function
        A right answer.
    **fields : any
        ``inputs``, ``hints``, ``mistakes`` and the others that docs/exercises.md lists.

    Examples
    --------
    >>> from tfml.exercises import check
    >>> def double(x):
    ...     return 2 * x
    >>> declare(double, inputs=lambda draw: (draw.numbers(3),))
    >>> def double(x):  # A learner's answer.
    ...     return x + x
    >>> result = check(double)
    double: passed...
    """
    exercise = Exercise(solution, **fields)
    for mistake in exercise.variants:
        exercise.making(mistake)  # A faulty edit should stop its author now, not a learner later.
    _own[exercise.name] = exercise


def load_file(path: Path) -> list[Exercise]:
    """Import a teacher's file, as a student's ``import`` would, and return what it declares.

    It runs in its own folder, where it finds its data and helpers, and works out its results there.
    """
    path, before = path.absolute(), list(_own.values())
    module = ModuleType(path.stem)
    module.__file__ = str(path)
    sys.modules.setdefault(path.stem, module)
    sys.path.append(str(path.parent))
    try:
        with contextlib.chdir(path.parent):
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
            declared = [each for each in _own.values() if each not in before]
            for exercise in declared:
                trials_of(exercise)
                restated_trials(exercise)
    finally:
        sys.path.remove(str(path.parent))
    return declared


@cache
def _bank() -> dict[str, str]:
    """The folder of each exercise in the bank, in the sheets' order."""
    folders = sorted(path.name for path in Path(bank.__file__).parent.glob("s[0-9]*"))
    listed = {folder: import_module(f"{bank.__name__}.{folder}").EXERCISES for folder in folders}
    return {name: folder for folder in folders for name in listed[folder]}


def sheets() -> dict[str, list[str]]:
    """Each sheet's exercises, in order. A teacher's file is a sheet under the file's name."""
    found: dict[str, list[str]] = {}
    for name, folder in _bank().items():
        if name not in _own:
            found.setdefault(folder.removeprefix("s"), []).append(name)
    for name, exercise in _own.items():
        file = inspect.getmodulename(exercise.solution.__code__.co_filename)
        found.setdefault(file or "own", []).append(name)
    return found


def names() -> list[str]:
    return [name for sheet in sheets().values() for name in sheet]


def find_sheet(sheet: str | int) -> str:
    """The full name of a sheet given as ``"ex01_kmeans"``, ``"kmeans"``, ``"01"`` or ``1``."""
    for name in sheets():
        number, _, topic = name.partition("_")
        spellings = number, topic, f"ex{number}", f"ex{name}"
        if str(sheet) == name or (number.isdigit() and str(sheet).zfill(2) in spellings):
            return name
    raise ValueError(f"There is no sheet {sheet!r}. The sheets are {', '.join(sheets())}.")


def find(function_or_name: Any) -> Exercise:
    name = getattr(function_or_name, "__name__", function_or_name)
    if not isinstance(name, str):
        raise TypeError(
            "Pass the function itself, with no brackets after it, as in check(distortion); "
            f"got {type(function_or_name).__name__}."
        )
    if name in _own:
        return _own[name]
    if name in LABS and LABS[name].exercise not in _own:
        name = LABS[name].exercise
    if name not in _bank():
        close = difflib.get_close_matches(name, names(), n=1)
        advice = f"Did you mean {close[0]}?" if close else "progress() lists the exercises."
        raise ValueError(
            f"There is no exercise called {name!r}: keep the name that the sheet gives. {advice}"
        )
    return import_module(f"{bank.__name__}.{_bank()[name]}.{name}").exercise
