"""One submission's marks: the verdicts of its own ``check`` calls, or else of its functions."""

import ast
import contextlib
import inspect
import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tfml import exercises
from tfml.exercises import catalogue, learner
from tfml.exercises.declaration import Function
from tfml.exercises.grading.kernel import Kernel, read_cells
from tfml.exercises.grading.marks import Mark, Marked
from tfml.exercises.judging import judge
from tfml.exercises.labs import spellings, written_as
from tfml.exercises.restating import restated_trials
from tfml.exercises.statements import global_names
from tfml.exercises.trials import trials_of
from tfml.exercises.verdicts import Result, error_summary

Begin = Callable[[str, bool], None]  # begin(step, is_loading) starts the clock for a step.

_MOST_CHECKS = 500  # Each one starts the clock anew, so a loop of them must end.
_UNTOUCHED = "not attempted"


def mark_file(
    path: Path, names: Sequence[str], begin: Begin, stopped: Mapping[str, Mark]
) -> Marked:
    """``stopped`` holds the steps at which an earlier try at this file passed a limit or died."""
    try:
        cells = read_cells(path)
    except Exception as error:  # A damaged file can fail in any way at all.
        return Marked({}, Mark("unreadable file", error_summary(error)))
    return _Run(names, begin, stopped, is_script=path.suffix.lower() == ".py").mark(cells)


def mark_solutions(names: Sequence[str], begin: Begin, stopped: Mapping[str, Mark]) -> Marked:
    """What right answers would earn on this machine."""
    for name in names:
        if name in stopped:
            return Marked({name: stopped[name]})
        begin(name, True)
        try:
            trials_of(exercise := catalogue.find(name))
            begin(name, False)
            result = judge(exercise, exercise.solution)
        except Exception as error:
            return Marked({name: Mark("crashed", error_summary(error))})
        if not result.passed:
            return Marked({name: Mark(result.status, result.message)})
    return Marked({})


class _Run:
    def __init__(
        self, names: Sequence[str], begin: Begin, stopped: Mapping[str, Mark], is_script: bool
    ) -> None:
        self.names, self.begin, self.stopped = names, begin, stopped
        self.kernel = Kernel.instance(self.may_run, is_script)
        self.definitions: dict[str, list[Function]] = defaultdict(list)
        self.latest: dict[str, Function] = {}  # Under each name, the labs' names too.
        self.seen: dict[str, Mark] = {}  # The last verdict on an attempt that check printed.
        self.broken: dict[str, Mark] = {}
        self.statement, self.checks = "", 0

    def mark(self, cells: Mapping[str, str]) -> Marked:
        # The cells under "if ready(...)" only show the answers at work, and can take minutes.
        for module in exercises, learner:
            vars(module).update(check=self.check, ready=lambda *_: False)
        for place, code in cells.items():
            if self.may_run(place, False) and (error := self.kernel.run(place, code)):
                why = f"{place.capitalize()} does not compile. {error_summary(error)}"
                self.kernel.errors.append(why)
                written = re.findall(r"\bdef\s+(\w+)", code)
                self.broken |= dict.fromkeys(written, Mark("syntax error", why))
        self.note_definitions()
        own = [name for name in self.names if any(map(_is_own, self.definitions[name]))]
        marks = {name: mark for name in self.names if (mark := self.final_mark(name))}
        return Marked(marks, written={*own, *self.broken}, helpers=self.helpers(own))

    def may_run(self, place: str, is_import: bool) -> bool:
        self.note_definitions()
        self.statement = place
        self.begin(place, is_import)
        return place not in self.stopped

    def note_definitions(self) -> None:
        for name in self.names:
            for spelling in spellings(name):
                function = self.kernel.user_ns.get(spelling)
                if callable(function) and function is not self.latest.get(spelling):
                    self.latest[spelling] = function
                    self.definitions[name].append(function)

    def check(self, function: Function) -> Result:
        self.checks += 1
        if self.checks > _MOST_CHECKS:
            raise RuntimeError(f"check was called more than {_MOST_CHECKS} times.")
        name = catalogue.find(function).name
        if not callable(function):
            raise TypeError(f"Pass the function itself, with no quotes: check({name}).")
        mark = self.judged(name, function)
        self.begin(self.statement, False)
        if mark.status != _UNTOUCHED and _is_own(function):
            self.seen[name] = mark
        status: Any = mark.status
        return Result(name, status, mark.message, tuple(mark.mistakes))

    def final_mark(self, name: str) -> Mark | None:
        """A pass that the student saw stands. Otherwise their last attempt is tried."""
        seen, mark = self.seen.get(name), None
        for function in reversed([each for each in self.definitions[name] if _is_own(each)]):
            # For the later answers that call it.
            self.kernel.user_ns[written_as(name, function)] = function
            if seen and seen.points and not _is_stub(function):
                break
            if (mark := self.judged(name, function)).status != _UNTOUCHED:
                break
        if seen and (seen.points or not mark or mark.status == _UNTOUCHED):
            return seen
        if not mark or mark.status == _UNTOUCHED:
            borrowed = Mark("borrowed from tfml", f"This is tfml's own {name}.")
            return self.broken.get(name) or mark or (borrowed if self.definitions[name] else None)
        return mark

    def judged(self, name: str, function: Function) -> Mark:
        # A function that passed a limit once is not given the time again.
        step = f"{name}, definition {self.number_of(name, function)}"
        if step in self.stopped:
            return self.stopped[step]
        self.begin(step, True)  # The student does not pay for the solution's results.
        trials_of(exercise := catalogue.find(name))
        restated_trials(exercise)
        self.begin(step, False)
        result = judge(exercise, function)
        if result.borrowed:
            return Mark("borrowed from tfml", f"tfml's own {result.borrowed} does the work.")
        if result.status == "crashed":
            return Mark("crashed", "\n\n".join([result.message, *self.kernel.errors[:5]]))
        if result.passed and _is_pasted(function, exercise.source):
            pasted = "It is, word for word, the answer that solution() prints."
            return Mark("passed", f"{result.message}\n{pasted}", pasted=True)
        return Mark(result.status, result.message, result.mistakes)

    def number_of(self, name: str, function: Function) -> int:
        if function not in (known := self.definitions[name]):
            known.append(function)
        return known.index(function)

    def helpers(self, own: list[str]) -> set[str]:
        """Those of the functions that an answer to another sheet's exercise uses."""
        sheet_of = {name: sheet for sheet, names in catalogue.sheets().items() for name in names}
        uses = {name: self.used_by(name, set()).intersection(own) for name in own}
        return {used for name in own for used in uses[name] if sheet_of[used] != sheet_of[name]}

    def used_by(self, name: str, found: set[str]) -> set[str]:
        function = inspect.unwrap(self.kernel.user_ns.get(name))
        if inspect.isfunction(function) and function.__globals__ is self.kernel.user_ns:
            for used in global_names(function.__code__) - found:
                found.add(used)
                self.used_by(used, found)
        return found


def _is_own(function: Function) -> bool:
    return not str(getattr(function, "__module__", "")).startswith("tfml.")


def _is_stub(function: Function) -> bool:
    return (
        re.fullmatch(r"(pass|\.\.\.|raise NotImplementedError.*)?", _body_of(function)) is not None
    )


def _is_pasted(function: Function, solution: str) -> bool:
    return _body_of(function) == _body(solution)


def _body_of(function: Function) -> str:
    with contextlib.suppress(OSError, TypeError, SyntaxError):
        return _body(textwrap.dedent(inspect.getsource(function)))
    return "unknown"


def _body(source: str) -> str:
    """The last function's statements, whatever their docstring, comments and layout."""
    function = ast.parse(source).body[-1]
    if not isinstance(function, ast.FunctionDef):
        return source
    return "\n".join(map(ast.unparse, function.body[bool(ast.get_docstring(function)) :]))
