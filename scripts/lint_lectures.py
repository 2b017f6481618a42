"""The lint rules that keep each lecture.py readable by itself. ``make lint`` runs them."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TENSORFLOW = ("tfml.backend", "tfml._deferred")
MOST_LINES = 30  # Of a body. Aim for 15 in a formula, and 25 in a loop.


def imports(tree: ast.AST) -> Iterator[tuple[int, str, str]]:
    """The line, the full name and the local name of all that is imported from tfml."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for each in node.names:
                if (prefix + each.name).partition(".")[0] == "tfml":
                    yield node.lineno, prefix + each.name, each.asname or each.name


def import_faults(tree: ast.Module) -> Iterator[tuple[int, str]]:
    for line, name, _ in imports(tree):
        if {"estimator", "_fast"} & set(name.split(".")):
            yield line, f"{name} is built on the lecture, which therefore cannot import it"


def lecture_faults(tree: ast.Module) -> Iterator[tuple[int, str]]:
    plumbing = set()
    for line, name, local in imports(tree):
        module = name.rpartition(".")[0]
        if module.endswith(".checks") or module == "tfml._base.checked":
            plumbing.add(local)
        elif not module.endswith(".lecture") and module not in TENSORFLOW:
            yield line, f"{name} is neither a lecture function nor a check"
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name.startswith("_"):
            yield node.lineno, f"{node.name} is private: put its arithmetic in the formula's body"
        if isinstance(node, ast.FunctionDef):
            yield from body_faults(node, plumbing - {"Array", "Indices"})


def body_faults(function: ast.FunctionDef, plumbing: set[str]) -> Iterator[tuple[int, str]]:
    if not ast.get_docstring(function):
        yield function.lineno, f"{function.name} has no docstring to give its formula"
    if (lines := function.end_lineno - function.body[0].end_lineno) > MOST_LINES:
        yield function.lineno, f"{function.name} takes {lines} lines; a slide has {MOST_LINES}"
    parameters = {each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)}
    for node in (each for statement in function.body for each in ast.walk(statement)):
        if isinstance(node, ast.Name) and node.id in plumbing - parameters:
            yield node.lineno, f"{function.name} uses {node.id}, which belongs in @checked"
        if isinstance(node, ast.Attribute) and node.attr == "unchecked":
            yield node.lineno, f"{function.name} must call other lecture functions by their names"


def faults(root: Path = ROOT) -> list[str]:
    found = []
    for path in sorted([*root.glob("tfml/**/lecture.py"), *root.glob("tfml/**/checks.py")]):
        tree = ast.parse(path.read_bytes())
        here = [*import_faults(tree), *(lecture_faults(tree) if path.stem == "lecture" else ())]
        found += [f"{path.relative_to(root).as_posix()}:{n}: {fault}" for n, fault in sorted(here)]
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
