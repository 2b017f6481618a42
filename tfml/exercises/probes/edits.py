"""Searching for one small edit that makes the solution behave just as the answer does."""

import ast
import inspect
import itertools
import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tfml.exercises.declaration import Exercise, Function
from tfml.exercises.diagnosis import Attempt, behaves_like
from tfml.exercises.probes.slips import TURNS, changed, distortions, rearrangements, replacements
from tfml.exercises.running import run
from tfml.exercises.time_limit import limited

# Of processor time. The search gets the least, and more if the solution itself is slow.
_LEAST_SECONDS, _MOST_SECONDS = 0.5, 2


def clues(attempts: Sequence[Attempt]) -> Iterator[str]:
    exercise, start = attempts[0].trial.exercise, time.thread_time()
    run(exercise, exercise.solution, attempts[0].trial.inputs)
    deadline = start + min(_LEAST_SECONDS + 300 * (time.thread_time() - start), _MOST_SECONDS)
    for old, new, function in _edited_solutions(exercise):
        if behaves_like(function, attempts):
            yield (
                "On every input, your result is what the solution would give "
                f"{_in_words(old, new)}. Look at the step of yours that does that work."
            )
        if time.thread_time() > deadline:
            return


def _in_words(old: ast.AST, new: ast.AST) -> str:
    before, after = (ast.unparse(node).splitlines()[0] for node in (old, new))
    if isinstance(new, ast.For):
        turns = next(words for cut, words in TURNS.items() if after.endswith(f"{cut}:"))
        return f"if its loop `{before[:-1]}` {turns}"
    return f"without `{before}`" if after == "pass" else f"with `{after}` in place of `{before}`"


def _edited_solutions(exercise: Exercise) -> Iterator[tuple[ast.AST, ast.AST, Function]]:
    """The piece of the solution before and after each edit, and the function that results."""
    try:
        *preamble, definition = ast.parse(exercise.source).body
        namespace = {"np": np} | inspect.unwrap(exercise.solution).__globals__
    except (AttributeError, OSError, SyntaxError, TypeError, ValueError):  # There is no source.
        return
    if not (isinstance(definition, ast.FunctionDef) and definition.name == exercise.name):
        return
    # A teacher's own names are in the namespace already, and loading their data again is slow.
    imports: list[ast.stmt] = [
        each for each in preamble if isinstance(each, ast.Import | ast.ImportFrom)
    ]
    exec(compile(ast.Module(imports, []), "<solution>", "exec"), namespace)
    assigned = (node for node in ast.walk(definition) if isinstance(node, ast.Name))
    variables = [node.id for node in assigned if isinstance(node.ctx, ast.Store)]
    names = list(dict.fromkeys([*exercise.parameters, *variables]))
    places = list(_places(definition))

    for slip in replacements, rearrangements, distortions:
        for parent, field, old in places:
            for new in slip(old, names):
                kept = getattr(parent, field)
                swapped = (
                    [new if each is old else each for each in kept]
                    if isinstance(kept, list)
                    else new
                )
                setattr(parent, field, swapped)
                function = _compiled(definition, new, namespace)
                setattr(parent, field, kept)
                if function is None:
                    continue
                # A lone name or number is shown with what surrounds it.
                if isinstance(old, ast.Name | ast.Constant | ast.Attribute) and isinstance(
                    parent, ast.expr | ast.keyword | ast.Assign | ast.AugAssign | ast.Return
                ):
                    yield parent, changed(parent, **{field: swapped}), function
                else:
                    yield old, new, function


def _places(definition: ast.FunctionDef) -> Iterator[tuple[ast.AST, str, ast.AST]]:
    """Each node of the body, with its parent and the parent's field that holds it."""
    yield from ((definition, "body", statement) for statement in definition.body)
    for parent in itertools.chain(*map(ast.walk, definition.body)):
        for field, value in ast.iter_fields(parent):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.expr | ast.stmt):
                    yield parent, field, child


def _compiled(definition: ast.FunctionDef, new: ast.AST, names: dict[str, Any]) -> Function | None:
    ast.fix_missing_locations(new)
    namespace = dict(names)
    try:
        exec(compile(ast.Module([definition], []), "<solution>", "exec"), namespace)
    except Exception:  # Not every edit makes sense.
        return None
    return limited(namespace[definition.name])
