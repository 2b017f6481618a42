"""The process in which one submission runs. It reports in a file, one JSON line an event."""

import ast
import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from tfml.exercises import catalogue
from tfml.exercises.grading.marks import Mark
from tfml.exercises.grading.submission import Submission
from tfml.exercises.judging import judge
from tfml.exercises.statements import Statement, needed_by
from tfml.exercises.trials import trials_of
from tfml.exercises.verdicts import error_summary


def main(path: str, names: list[str], exercise_files: list[str], report_path: str) -> None:
    def report(**event: Any) -> None:
        with open(report_path, "a", encoding="utf-8") as handle:
            handle.write(json.dumps(event) + "\n")

    for file in exercise_files:
        catalogue.load_file(Path(file))
    try:
        submission = Submission(Path(path))
    except Exception as error:  # A damaged file can fail in any way at all.
        report(unreadable=error_summary(error))
        return
    defined = [name for name in names if submission.defines(name)]
    report(defined=defined, helpers=helpers(submission, defined))
    for name in defined:
        report(exercise=name, mark=mark(submission, name, lambda: report(started=True)))


def helpers(submission: Submission, defined: list[str]) -> list[str]:
    """Those of ``defined`` that an answer to another sheet's exercise uses."""
    sheet_of = {name: sheet for sheet, names in catalogue.sheets().items() for name in names}
    return [
        used
        for name in defined
        for statement in needed_by(name, submission.program)
        for used in statement.uses.intersection(defined)
        if sheet_of[used] != sheet_of[name]
    ]


def mark(submission: Submission, name: str, start_clock: Callable[[], None]) -> Mark:
    if name in submission.broken:
        return Mark("syntax error", submission.broken[name])
    exercise, needed = catalogue.find(name), needed_by(name, submission.program)
    # The student pays neither for the reference's results nor for loading libraries.
    trials_of(exercise)
    execute([each for each in needed if isinstance(each.node, ast.Import | ast.ImportFrom)], name)
    start_clock()

    namespace, errors = execute(needed, name)
    if not callable(namespace.get(name)):
        return Mark("crashed", "\n".join([f"{name} is not a function.", *errors]))
    result = judge(exercise, namespace[name])
    if result.borrowed:
        return Mark("borrowed from tfml", f"tfml's own {result.borrowed} does the work.")
    if result.status == "crashed":
        used = {each for statement in needed for each in statement.uses}
        errors += [f"{f} has a {why}" for f, why in submission.broken.items() if f in used]
        return Mark(result.status, "\n\n".join([result.message, *errors]))
    return Mark(result.status, result.message, result.mistakes)


def execute(program: list[Statement], marked: str) -> tuple[dict[str, Any], list[str]]:
    """Run statements as a notebook would: one that fails does not stop the rest."""
    module = sys.modules["submission"] = ModuleType("submission")
    namespace, errors = vars(module), []
    for statement in program:
        before = {name: namespace.get(name) for name in {marked, *statement.binds}}
        try:
            exec(statement.code, namespace)
        except (Exception, SystemExit) as error:
            place = f"Line {statement.node.lineno} of {statement.code.co_filename[1:-1]}"
            errors.append(f"{place} failed earlier. {error_summary(error)}")
        # A later f = f(X), or an import of the library's f to compare with, does not undo f.
        for name, old in before.items():
            imported = name == marked and isinstance(statement.node, ast.ImportFrom)
            own = inspect.isfunction(old) and old.__globals__ is namespace
            if own and (imported or not callable(namespace.get(name))):
                namespace[name] = old
    return namespace, errors


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
