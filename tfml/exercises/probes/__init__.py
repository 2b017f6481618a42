"""Describing a mistake that nobody listed. A probe speaks only of what holds on every trial.

Each clue says what was observed, and then what to look for. The first probes account for the wrong
results exactly. The last ones only say where the results go wrong.
"""

import contextlib
from collections.abc import Sequence
from itertools import chain

from tfml.exercises.declaration import Function
from tfml.exercises.diagnosis import Attempt
from tfml.exercises.probes import arguments, conditions, edits, entries, formulas
from tfml.exercises.probes.parts import are_varied, blamed_parts, wrong_parts
from tfml.exercises.running import quietly


def explanation(function: Function, attempts: Sequence[Attempt]) -> list[str]:
    """The simplest rule that gives the answer's wrong results, if there is one."""
    with quietly(), _giving_up():
        parts = wrong_parts(attempts)
        # Many slips end in the same NaN, or the same False, so such results single none out.
        is_telling = are_varied([each.outcome.value for each in attempts if not each.right])
        imitations = chain(
            arguments.ignored(function, attempts),
            arguments.swapped_or_cut(attempts),
            edits.clues(attempts),
            arguments.misread(attempts),
        )
        clues = chain(
            formulas.exchanged(parts),
            *map(formulas.clues, parts),
            imitations if is_telling else [],
            *map(formulas.loose_clues, parts),
        )
        return [clue] if (clue := next(clues, None)) else []
    return []


def whereabouts(attempts: Sequence[Attempt]) -> list[str]:
    """The parts or entries of the result that go wrong, and the inputs on which they do."""
    found: list[str | None] = []
    with quietly(), _giving_up():
        if lost := conditions.lost_axis(attempts):
            return [lost]
        found += blamed_parts(attempts)
        found.append(next(chain(*map(entries.clues, wrong_parts(attempts))), None))
        found.append(conditions.clue(attempts))
    return [clue for clue in found if clue]


def _giving_up() -> contextlib.suppress:
    """An answer may return any object at all. One that no probe can read still gets a verdict."""
    return contextlib.suppress(Exception)
