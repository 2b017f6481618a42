"""A solution as text that a learner can read and paste, and edited copies of it."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from tfml.exercises.statements import global_names, needed_by, statements


def listing(function: Callable[..., Any]) -> str:
    """The function's source, after the imports and helpers that it needs from its file."""
    lines = inspect.findsource(inspect.unwrap(function))[0]
    if _is_lecture(function):
        lines = _standing_alone(function, lines)
    needed = needed_by(function.__name__, statements("".join(lines), "<solution>"))
    used = {name for statement in needed for name in _names_outside_signature(statement.node)}
    imports, definitions = [], []
    for node in (statement.node for statement in needed):
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [n for n in node.names if (n.asname or n.name).split(".")[0] in used]
            imports += [ast.unparse(node)] if node.names else []
        elif isinstance(node, ast.FunctionDef):
            definitions.append(_without_annotations(node, lines))
        else:
            decorators = getattr(node, "decorator_list", [])
            first = min(part.lineno for part in [node, *decorators])
            definitions.append("".join(lines[first - 1 : node.end_lineno]).rstrip())
    return "\n\n\n".join(filter(None, ["\n".join(imports), *definitions])) + "\n"


def _is_lecture(value: Any) -> bool:
    module = str(getattr(value, "__module__", ""))
    return module.startswith("tfml.") and module.endswith(".lecture")


def lecture_parts(function: Callable[..., Any]) -> dict[str, Any]:
    """The other lecture functions and classes that a lecture function uses, by name."""
    if not _is_lecture(function):
        return {}
    formula = inspect.unwrap(function)
    names = sorted(global_names(formula.__code__) - {function.__name__})
    found = {name: formula.__globals__.get(name) for name in names}
    return {name: part for name, part in found.items() if callable(part) and _is_lecture(part)}


def _standing_alone(function: Callable[..., Any], lines: list[str]) -> list[str]:
    """A lecture file with this function alone in it, less its checks and its docstring.

    The lecture functions that it calls are imported inside it. At the top of a cell, the import
    would replace a learner's own answers of the same names.
    """
    parts, chapters = lecture_parts(function), defaultdict(list)
    for name, part in parts.items():
        chapters[".".join(part.__module__.split(".")[:2])].append(name)
    kept = []
    for node in ast.parse("".join(lines)).body:
        if isinstance(node, ast.FunctionDef) and node.name == function.__name__:
            docstring = node.body[0]
            kept += lines[node.lineno - 1 : docstring.lineno - 1]
            kept += [f"    from {at} import {', '.join(names)}\n" for at, names in chapters.items()]
            kept += ["\n"] * bool(chapters) + lines[docstring.end_lineno : node.end_lineno]
        elif isinstance(node, ast.ImportFrom) and str(node.module).endswith(".lecture"):
            continue
        elif not isinstance(node, ast.FunctionDef | ast.ClassDef):
            kept += lines[node.lineno - 1 : node.end_lineno]
    return [line.replace("tfml._deferred", "tfml.backend") for line in kept]


def _names_outside_signature(node: ast.stmt) -> set[str]:
    parts: list[ast.AST] = [node]
    if isinstance(node, ast.FunctionDef):
        parts = [*node.body, *node.args.defaults, *node.decorator_list]
    return {name.id for part in parts for name in ast.walk(part) if isinstance(name, ast.Name)}


def _without_annotations(node: ast.FunctionDef, lines: list[str]) -> str:
    start = node.body[0].lineno - 1
    if start < node.lineno:
        return ast.unparse(node)
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    heading = [f"@{ast.unparse(decorator)}\n" for decorator in node.decorator_list]
    heading.append(f"def {node.name}({ast.unparse(node.args)}):\n")
    return "".join(heading + lines[start : node.end_lineno]).rstrip()


def edited(source: str, edits: Mapping[str, str]) -> str:
    """``source`` with each key, which must occur exactly once, replaced by its value."""
    for old, new in edits.items():
        if (times := source.count(old)) != 1:
            raise LookupError(f"An edit must match once, but {old!r} occurs {times} times.")
        source = source.replace(old, new)
    return source


def defined(source: str, name: str, names: Mapping[str, Any] | None = None) -> Callable[..., Any]:
    """Run ``source`` among a copy of ``names``, and return the function that it defines."""
    namespace = {**(names or {}), "__name__": "answer"}
    exec(compile(source, "<answer>", "exec"), namespace)
    return namespace[name]
