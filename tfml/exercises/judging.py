"""From an answer to a verdict. Nothing here prints or records."""

import dis
import inspect
from collections.abc import Sequence

from tfml.exercises import probes, verdicts
from tfml.exercises.declaration import Exercise, Function, Note
from tfml.exercises.diagnosis import Attempt, diagnose, evidence_in
from tfml.exercises.labs import lab_of
from tfml.exercises.library_calls import borrowed
from tfml.exercises.pictures import new_figures_closed, nothing_shown
from tfml.exercises.restating import restated_trials
from tfml.exercises.running import quietly, run
from tfml.exercises.trials import Trial, trials_of
from tfml.exercises.values import is_list_for_array


def judge(exercise: Exercise, function: Function) -> verdicts.Result:
    # A tf.function would be traced anew for every shape, and would hide the line that crashed.
    function = getattr(function, "python_function", function)
    if _is_empty(function):
        return verdicts.not_attempted(exercise)
    lab = lab_of(exercise, function)
    with nothing_shown(), new_figures_closed():
        return _verdict(exercise, lab.adapted(function) if lab else function)


def _verdict(exercise: Exercise, function: Function) -> verdicts.Result:
    attempts = _tried(function, trials_of(exercise))
    if all(_is_placeholder(attempt.outcome.error) for attempt in attempts):
        return verdicts.not_attempted(exercise)
    if not all(attempt.right for attempt in attempts):
        return _diagnosed(exercise, function, evidence_in(attempts))

    # The formula is right. What is left is whether it will work on the learner's real data.
    for trial, outcome, _ in attempts:
        if exercise.needs_arrays and is_list_for_array(outcome.returned, trial.expected.returned):
            return verdicts.list_for_array(exercise)
    if unmet := [each.message for each in exercise.requirements if _applies(each, function)]:
        return verdicts.requirements_unmet(exercise, unmet)
    restated = restated_trials(exercise)
    for each in restated:
        if not each.accepts(outcome := run(exercise, function, each.inputs)):
            return verdicts.failure(function, each, outcome, clues=[each.clue])
    notes = [note.message for note in exercise.notes if _applies(note, function)]
    count = len(attempts) + len(restated)
    return verdicts.success(exercise, count, notes, borrowed(exercise, function))


def _tried(function: Function, trials: Sequence[Trial]) -> list[Attempt]:
    outcomes = ((trial, run(trial.exercise, function, trial.inputs)) for trial in trials)
    return [Attempt(trial, outcome, trial.accepts(outcome)) for trial, outcome in outcomes]


def _diagnosed(exercise: Exercise, function: Function, evidence: list[Attempt]) -> verdicts.Result:
    failures = [attempt for attempt in evidence if not attempt.right]
    mistakes = diagnose(exercise, evidence)
    is_probed = not mistakes and not any(attempt.outcome.changed for attempt in failures)
    clues = probes.explanation(function, evidence) if is_probed else []
    # A crash is the first thing to mend, unless it is one more sign of a mistake with a name.
    is_named = bool(mistakes or clues)
    trial, outcome, _ = min(failures, key=lambda each: each.outcome.has_value != is_named)
    places = probes.whereabouts(evidence) if is_probed and not clues else []
    return verdicts.failure(function, trial, outcome, mistakes, clues, places)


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
