"""Naming a mistake, but only one that accounts for the answer's behaviour on every trial."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfml.exercises.declaration import Exercise, Function, Mistake
from tfml.exercises.running import Outcome, quietly, run
from tfml.exercises.time_limit import limited
from tfml.exercises.trials import Trial
from tfml.exercises.values import WrongShape, close, conformed


class Attempt(NamedTuple):
    trial: Trial
    outcome: Outcome
    right: bool


def evidence_in(attempts: Sequence[Attempt]) -> list[Attempt]:
    """The attempts that a diagnosis must account for, with the failures first."""
    failures_first = sorted(attempts, key=lambda attempt: attempt.right)
    # An answer with a slip in its formula may also miss an edge case, which can wait.
    ordinary = [attempt for attempt in failures_first if not attempt.trial.is_edge_case]
    return ordinary if any(not attempt.right for attempt in ordinary) else failures_first


def diagnose(exercise: Exercise, evidence: Sequence[Attempt]) -> tuple[Mistake, ...]:
    """The one mistake, or failing that the two together, that the answer behaves like."""
    for mistakes, wrong in _suspects(exercise):
        if _explains(mistakes, wrong, evidence):
            return mistakes
    return ()


def behaves_like(wrong: Function, attempts: Sequence[Attempt]) -> bool:
    """Whether ``wrong`` gives the answer's result on every trial, and crashes where it does."""
    # A large failure comes first, since it rules out nearly every suspect at once.
    telling = [each for each in attempts if each.outcome.has_value and not each.right]
    middle = telling[len(telling) // 2 :][:1]
    return bool(middle) and _explains([], wrong, [*middle, *attempts])


def _suspects(exercise: Exercise) -> Iterator[tuple[tuple[Mistake, ...], Function]]:
    for mistake in exercise.variants:
        yield (mistake,), exercise.making(mistake)
    # Pairs are many, so each mistake takes part in its first form only.
    firsts: dict[str, Mistake] = {}
    for mistake in exercise.variants:
        firsts.setdefault(mistake.label, mistake)
    for pair in itertools.combinations([m for m in firsts.values() if not m.recognise], 2):
        try:
            both = exercise.making(*pair)
        except (LookupError, SyntaxError):  # The two edit the same place.
            continue
        yield pair, limited(both, seconds=1)  # Nobody has tried the two together.


def _explains(mistakes: Sequence[Mistake], wrong: Function, attempts: Sequence[Attempt]) -> bool:
    evidence = False
    for trial, outcome, right in attempts:
        if mistakes and mistakes[0].recognise and outcome.has_value:
            if not _recognised(mistakes[0].recognise, outcome, trial):
                return False
            evidence |= not right
            continue
        model = run(trial.exercise, wrong, trial.inputs)
        if trial.accepts(model) != right:
            return False
        if right:
            continue
        if _same_result(outcome, model, trial) or _known_crash(outcome, mistakes):
            evidence = True
        # Many bugs end in a ValueError, so crashing alike is no objection, but no evidence either.
        elif not _same_failure(outcome, model):
            return False
    return evidence


def _recognised(recognise: Function, outcome: Outcome, trial: Trial) -> bool:
    got = outcome.value
    with contextlib.suppress(WrongShape):  # The wrong shape may be the very sign to look for.
        got = conformed(got, trial.expected.value)
    with quietly():
        try:
            return bool(recognise(got, *trial.inputs))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return False  # The result is not even of the mistake's form.


def _same_result(outcome: Outcome, model: Outcome, trial: Trial) -> bool:
    if not (outcome.has_value and model.has_value) or outcome.changed != model.changed:
        return False
    with quietly():
        equal = close(outcome.value, model.value, trial.exercise.tolerance)
    return equal or trial.alike(outcome.value, model.value)


def _known_crash(outcome: Outcome, mistakes: Sequence[Mistake]) -> bool:
    text = f"{type(outcome.error).__name__}: {outcome.error}"
    return bool(outcome.error) and any(m.error and re.search(m.error, text) for m in mistakes)


def _same_failure(outcome: Outcome, model: Outcome) -> bool:
    return bool((outcome.error and model.error) or (outcome.unreadable and model.unreadable))
