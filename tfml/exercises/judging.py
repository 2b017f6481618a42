"""From an answer to a verdict. Nothing here prints or records."""

import dis
import inspect

from tfml.exercises import verdicts
from tfml.exercises.declaration import Exercise, Function, Note
from tfml.exercises.diagnosis import Attempt, diagnose
from tfml.exercises.library_calls import borrowed
from tfml.exercises.running import quietly, run
from tfml.exercises.trials import trials_of


def judge(exercise: Exercise, function: Function) -> verdicts.Result:
    # A tf.function would be traced anew for every shape, and would hide the line that crashed.
    function = getattr(function, "python_function", function)
    if _is_empty(function):
        return verdicts.not_attempted(exercise)

    attempts = []
    for trial in trials_of(exercise):
        outcome = run(exercise, function, trial.inputs)
        attempts.append(Attempt(trial, outcome, trial.accepts(outcome)))
    failures = [attempt for attempt in attempts if not attempt.right]
    if not failures:
        notes = [note.message for note in exercise.notes if _applies(note, function)]
        return verdicts.success(exercise, len(attempts), notes, borrowed(exercise, function))
    if all(_is_placeholder(attempt.outcome.error) for attempt in attempts):
        return verdicts.not_attempted(exercise)

    mistakes = diagnose(exercise, attempts)
    failures = [each for each in failures if not each.trial.is_edge_case] or failures
    # A crash is the first thing to mend, unless it is one more sign of a known mistake.
    trial, outcome, _ = min(failures, key=lambda each: each.outcome.has_value != bool(mistakes))
    return verdicts.failure(function, trial, outcome, mistakes)


def _is_empty(function: Function) -> bool:
    """Whether the body holds nothing but a docstring, comments, ``pass`` or ``...``."""
    idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}
    return inspect.isfunction(function) and all(
        step.opname in idle and (step.opname == "RESUME" or step.argval is None)
        for step in dis.get_instructions(function)
    )


def _is_placeholder(error: BaseException | None) -> bool:
    """``raise NotImplementedError``, as other courses' sheets have it. Libraries give a reason."""
    return isinstance(error, NotImplementedError) and len(str(error)) < 40


def _applies(note: Note, function: Function) -> bool:
    with quietly():
        try:
            return bool(note.applies(function))
        except Exception:
            return True
