"""The result of a check, and its wording."""

import copy
import inspect
import linecache
import re
import textwrap
import traceback
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from tfml.exercises.declaration import Exercise, Function, Mistake
from tfml.exercises.labs import lab_of
from tfml.exercises.running import Outcome
from tfml.exercises.trials import Trial
from tfml.exercises.values import WrongShape, close, conformed, form, plain, shown

Status = Literal[
    "passed",
    "not attempted",
    "crashed",
    "returned nothing",
    "wrong shape",
    "changed its input",
    "known mistake",
    "systematic error",
    "wrong",
]


@dataclass(frozen=True)
class Result:
    """What ``check`` found. It is true, as ``passed`` is, if the answer passed.

    Parameters
    ----------
    exercise : str
        The exercise's name.
    status : str
        Such as "passed" or "known mistake". docs/exercises.md lists them.
    message : str
        What ``check`` printed.
    mistakes : tuple of str
        The labels of the known mistakes that the answer makes.
    inputs : dict
        The smallest failing input, by name.
    borrowed : str or None
        The tfml function that did the work, if one did.

    Examples
    --------
    >>> Result("distortion", "passed", "distortion: passed.").passed
    True
    """

    exercise: str
    status: Status
    message: str = field(repr=False)
    mistakes: tuple[str, ...] = field(default=(), repr=False)
    inputs: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    borrowed: str | None = field(default=None, repr=False)

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.message

    def _ipython_display_(self) -> None:
        """``check`` has printed the message, so a notebook has nothing to add."""


def not_attempted(exercise: Exercise) -> Result:
    return Result(exercise.name, "not attempted", f"{exercise.name}: not attempted yet.")


def success(exercise: Exercise, trials: int, notes: Sequence[str], borrowed: str | None) -> Result:
    lines = [f"{exercise.name}: passed{f', on all {trials} inputs' if trials > 1 else ''}."]
    if borrowed:
        lines.append(f"But tfml's own {borrowed} does the work, so it does not count as done.")
    lines += [f"Note: {note}" for note in notes]
    return Result(exercise.name, "passed", "\n".join(lines), borrowed=borrowed)


def requirements_unmet(exercise: Exercise, messages: Sequence[str]) -> Result:
    lines = [f"{exercise.name}: systematic error.", *messages]
    return Result(exercise.name, "systematic error", "\n".join(lines))


def list_for_array(exercise: Exercise) -> Result:
    message = (
        f"{exercise.name}: wrong shape.\nYour numbers are right, but they are in a list, and later "
        "code needs an array: on a list, == and * do not work entry by entry. Use np.array(...)."
    )
    return Result(exercise.name, "wrong shape", message)


def failure(
    function: Function,
    trial: Trial,
    outcome: Outcome,
    mistakes: Sequence[Mistake] = (),
    clues: Sequence[str] = (),
    places: Sequence[str] = (),
) -> Result:
    """``clues`` account for the wrong results, and ``places`` only say where they occur."""
    exercise = trial.exercise
    status, reasons = _symptom(function, trial, outcome)
    if mistakes:
        status = "known mistake"
        reasons = [mistake.message for mistake in mistakes] + (reasons if outcome.error else [])
    elif clues or (places and status == "wrong"):
        reasons = [*clues, *places, *(reasons if status != "wrong" else [])]
        status = "systematic error"
    else:
        reasons += places
    inputs = dict(zip(exercise.input_names, trial.inputs, strict=False))
    if lab := lab_of(exercise, function):
        inputs = {theirs: inputs[ours] for ours, theirs in lab.parameters.items()}
    sections = {"Smallest input that fails": _assignments(inputs.items())}
    if outcome.has_value and status != "changed its input":
        sections |= _both_results(trial, outcome.value)
    sections["It printed"] = "\n".join(line[:200] for line in outcome.printed.splitlines()[:10])
    paragraphs = ["\n".join([f"{exercise.name}: {status}.", *reasons])]
    paragraphs += [f"{title}:\n{_indented(text)}" for title, text in sections.items() if text]
    labels = tuple(mistake.label for mistake in mistakes)
    return Result(exercise.name, status, "\n\n".join(paragraphs), labels, copy.deepcopy(inputs))


def _symptom(function: Function, trial: Trial, outcome: Outcome) -> tuple[Status, list[str]]:
    exercise, right_form = trial.exercise, form(plain(trial.expected.returned))
    if outcome.error:
        return "crashed", _crash(exercise, function, outcome.error)
    if outcome.returned_nothing:
        return "returned nothing", ["Your function gave None. Does every path end in a return?"]
    if outcome.changed:
        return "changed its input", [
            f"Your function changed {outcome.changed}, which its caller still needs. Look for -=, "
            "an assignment to [...] or a sort in place, and work on a copy."
        ]
    if outcome.unreadable:
        got = form(plain(outcome.returned))
        if got == right_form:
            return "wrong shape", [
                f"Your result cannot be used: {error_summary(outcome.unreadable)}"
            ]
        return "wrong shape", [f"Your result is {got}; it should be {right_form}."]
    try:
        conformed(outcome.value, trial.expected.value)
    except WrongShape as difference:
        return "wrong shape", [str(difference)]
    return "wrong", [
        "This matches none of the mistakes that check knows. Work the input below by hand, or "
        f"ask for hint({exercise.name})."
    ]


def _crash(exercise: Exercise, function: Function, error: BaseException) -> list[str]:
    """The error and the last line of the learner's own code, without the libraries' frames."""
    home = getattr(inspect.unwrap(function), "__globals__", None)
    own = [pair for pair in traceback.walk_tb(error.__traceback__) if pair[0].f_globals is home]
    if not own:
        call = f"{exercise.name}({', '.join(exercise.parameters)})"
        if lab := lab_of(exercise, function):
            call = f"{function.__name__}({', '.join(lab.parameters.values())})"
        return [error_summary(error), f"check calls your function as {call}."]
    frame, number = own[-1]
    line = linecache.getline(frame.f_code.co_filename, number).strip()[:200]
    # A comprehension or a lambda goes by the name of the function around it.
    scopes = frame.f_code.co_qualname.split(".")
    scope = next((name for name in reversed(scopes) if name.isidentifier()), exercise.name)
    place = f"In {scope}, line {number}"
    return [f"{place}:\n{_indented(line)}" if line else f"{place}:", error_summary(error)]


def error_summary(error: BaseException) -> str:
    # TensorFlow and Keras wrap the cause in colour codes, node names and a list of arguments.
    noise = r"\x1b\[\d+m|\{\{.*?\}\}|\[Op:.*|Arguments received by.*"
    text = re.sub(noise, "", str(error)[:2000], flags=re.DOTALL)
    return textwrap.shorten(f"{type(error).__name__}: {text}", 300, placeholder=" ...").rstrip(":")


def _both_results(trial: Trial, got: Any) -> dict[str, str]:
    expected, names = trial.expected.value, trial.exercise.result_names
    right = "Expected, or anything as good" if trial.exercise.agree else "Expected"
    if isinstance(got, tuple) and isinstance(expected, tuple) and len(names) == len(got):
        got, expected = (dict(zip(names, each, strict=False)) for each in (got, expected))
    elif not (trial.exercise.observe and isinstance(got, dict) and isinstance(expected, dict)):
        return {"Yours": shown(got), right: shown(expected)}
    elif got.keys() == expected.keys():
        tolerance = trial.exercise.tolerance
        differing = [key for key in expected if not close(got[key], expected[key], tolerance)]
        got, expected = ({key: each[key] for key in differing} for each in (got, expected))
    return {"Yours": _assignments(got.items()), right: _assignments(expected.items())}


def _assignments(pairs: Iterable[tuple[Any, Any]]) -> str:
    lines = []
    for name, value in pairs:
        start = f"{name} = " if str(name).isidentifier() else f"{name}: "
        text = value if isinstance(value, str) and start.endswith(": ") else shown(value)
        lines.append(start + text.replace("\n", "\n" + " " * len(start)))
    return "\n".join(lines)


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")
