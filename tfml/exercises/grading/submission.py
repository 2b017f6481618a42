"""Reading a notebook or a script into statements, and saving all that can be saved of it."""

import ast
import contextlib
import json
import linecache
import re
import textwrap
from pathlib import Path

from tfml.exercises.statements import Statement, statements

# A line at the left margin starts a statement, unless it plainly goes on with the last one.
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_MOST_PIECES_JOINED = 40
_DOES_NOT_COMPILE = SyntaxError, ValueError, RecursionError
_WRITES_FUNCTION = re.compile(rb'(?:^|"|\\n)(?:def +(\w+)|(\w{1,80}) *= *lambda\b)', re.MULTILINE)
_MOST_BYTES_SEARCHED = 100_000_000


def functions_written(path: Path) -> set[str]:
    """The names that a file gives to functions of its own, found without parsing or running it."""
    with contextlib.suppress(OSError), path.open("rb") as handle:
        found = _WRITES_FUNCTION.findall(handle.read(_MOST_BYTES_SEARCHED))
        return {b"".join(names).decode() for names in found}
    return set()  # Marking it will say why it cannot be read.


def _is_result_cell(node: ast.stmt) -> bool:
    """``if ready(...):`` is slow, and its variables may share a name with a student's helper."""
    match node:
        case ast.If(test=ast.Call(func=ast.Name(id="ready"))):
            return True
    return False


class Submission:
    """``program`` holds the statements that compile. ``broken`` says why a function does not."""

    def __init__(self, path: Path) -> None:
        self.program: list[Statement] = []
        self.broken: dict[str, str] = {}
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        if path.suffix.lower() == ".py":
            self._add(text, "the file")
            return
        for number, cell in enumerate(json.loads(text)["cells"], start=1):
            if cell.get("cell_type") == "code":
                # Jupyter runs a cell that is indented as a whole.
                self._add(textwrap.dedent("".join(cell.get("source", ""))), f"cell {number}")

    def defines(self, name: str) -> bool:
        return name in self.broken or any(name in statement.binds for statement in self.program)

    def _add(self, source: str, place: str) -> None:
        lines, filename = source.split("\n"), f"[{place}]"
        linecache.cache[filename] = (len(source), None, lines, filename)  # To quote a crash's line.
        try:
            self._accept(statements(source, filename))
        except _DOES_NOT_COMPILE:  # IPython's %magics and !commands end up here too.
            self._salvage(lines, filename)

    def _accept(self, found: list[Statement]) -> None:
        found = [statement for statement in found if not _is_result_cell(statement.node)]
        self.program += found
        for statement in found:
            for name in statement.binds:
                self.broken.pop(name, None)

    def _salvage(self, lines: list[str], filename: str) -> None:
        cuts = [n for n, line in enumerate(lines) if _STARTS_STATEMENT.match(line)] + [len(lines)]
        done = 0
        for position, start in enumerate(cuts):
            if start < done:
                continue
            errors = []
            # One statement can span several pieces: a decorator, or a string of many lines.
            for done in cuts[position + 1 :][:_MOST_PIECES_JOINED]:
                try:
                    self._accept(statements("\n" * start + "\n".join(lines[start:done]), filename))
                    break
                except _DOES_NOT_COMPILE as error:
                    errors.append(error)
            else:
                done = start
                if errors and (function := re.match(r"def\s+(\w+)", lines[start])):
                    self.broken[function[1]] = f"{type(errors[0]).__name__}: {errors[0]}"
