"""``tfml grade``: mark a folder of submitted notebooks and scripts."""

import argparse
import contextlib
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

_SUFFIXES = (".ipynb", ".py")


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "grade",
        help="mark a folder of submitted exercises",
        description="Mark every .ipynb and .py file in FOLDER and its subfolders, by function "
        "name. This runs the students' code as you, with no sandbox.",
    )
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add(
        "--sheet",
        action="append",
        default=[],
        help="mark this sheet, such as 01; may be repeated (default: every exercise handed in)",
    )
    add(
        "--exercises",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a file that declares your own exercises; may be repeated",
    )
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("marks.csv"),
        metavar="FILE",
        help="where the marks go; the tally and the feedback go beside it (default: marks.csv)",
    )
    add("--overwrite", action="store_true", help="replace the files of an earlier run")
    add(
        "--timeout",
        type=_positive(float),
        default=10,
        metavar="SECONDS",
        help="for each exercise (default: 10)",
    )
    add(
        "--memory",
        type=_positive(float),
        default=2000,
        metavar="MB",
        help="for each submission (default: 2000)",
    )
    add(
        "--jobs",
        type=_positive(int),
        default=min(os.cpu_count() or 1, 4),
        metavar="N",
        help="submissions at once (default: one a core, up to 4)",
    )
    parser.set_defaults(run=run)


def _positive(kind: type) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"must be above 0, not {text}")
        return value

    return number


def run(arguments: argparse.Namespace) -> None:
    from tfml._base.progress import progress_bar
    from tfml.exercises.grading import selection, spreadsheets
    from tfml.exercises.grading.submission import functions_written
    from tfml.exercises.grading.supervision import Grader

    outputs = _outputs(arguments.output, arguments.overwrite)
    paths = _submissions(arguments.folder, ignored=[*arguments.exercises, *outputs])
    for file in arguments.exercises:
        _load_own_exercises(file)
    written = [] if arguments.sheet else list(map(functions_written, paths.values()))
    try:
        names = selection.on_sheets(arguments.sheet) or selection.beside(written)
    except ValueError as error:
        raise SystemExit(f"tfml grade: {error}") from None

    grader = Grader(names, arguments.exercises, arguments.timeout, arguments.memory)
    results = grader.mark_all(list(paths.values()), arguments.jobs)
    bar = progress_bar(results, description="Marking", total=len(paths), unit="file")
    marked = dict(zip(paths, bar, strict=True))
    for submission, each in marked.items():
        if each.otherwise.status != "missing":
            print(f"Cannot read {submission!r}. {each.otherwise.message}")
    if not arguments.sheet:
        names, helpers = selection.handed_in(written, list(marked.values()))
        if helpers:
            print(f"Taken as helpers, and not marked: {', '.join(helpers)}. --sheet decides this.")
    if not names:
        raise SystemExit(
            f"tfml grade: no file in {arguments.folder} defines a function with an exercise's "
            "name. For exercises of your own, add --exercises FILE."
        )

    marks, tally = spreadsheets.marks_table(marked, names), spreadsheets.tally_table(marked, names)
    feedback = spreadsheets.feedback_table(marked, names)
    for path, table in zip(outputs, [marks, tally, feedback], strict=True):
        spreadsheets.write_csv(path, table)
    mean = sum(row[1] for row in marks[1:]) / len(marked)
    print(f"Submissions: {len(marked)}. Mean mark: {mean:.1f} out of {len(names)}.")
    if tally[1:]:
        print("Where most marks were lost:")
    for name, status, mistake, count in tally[1:11]:
        print(f"{count:5}  {name}: {mistake or status}")
    print(f"Wrote {outputs[0]}, {outputs[1]} and {outputs[2]}.")


def _outputs(marks: Path, overwrite: bool) -> list[Path]:
    """The three files to write, refused now if they could not be written at the end."""
    if marks.is_dir():
        raise SystemExit(f"tfml grade: {marks} is a folder. Give --output a file name.")
    if not os.access(marks.parent, os.W_OK):
        raise SystemExit(f"tfml grade: the folder {marks.parent} is missing or read-only.")
    paths = [marks, *(marks.with_stem(f"{marks.stem}-{part}") for part in ("mistakes", "feedback"))]
    if not overwrite and (taken := [path for path in paths if path.exists()]):
        raise SystemExit(
            f"tfml grade: {taken[0]} exists, and may hold your edits. Add --overwrite, or choose "
            "another --output."
        )
    return paths


def _submissions(folder: Path, ignored: list[Path]) -> dict[str, Path]:
    """Each file to mark, under its path within the folder."""
    if not folder.is_dir():
        raise SystemExit(f"tfml grade: {folder} is not a folder.")
    found, ours = {}, {path.resolve() for path in ignored}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        hidden = any(p.startswith(".") or p in ("__MACOSX", "__pycache__") for p in name.parts)
        if hidden or not path.is_file() or path.resolve() in ours:
            continue
        if path.suffix.lower() in _SUFFIXES:
            found[name.as_posix()] = path
        else:
            print(f"Skipped {name.as_posix()!r}: it is not a .ipynb or .py file.")
    if not found:
        raise SystemExit(f"tfml grade: there is no .ipynb or .py file in {folder}.")
    return found


def _load_own_exercises(file: Path) -> None:
    """A fault in the teacher's own file must surface here, and not as zeros for the class."""
    from tfml.exercises.catalogue import load_file
    from tfml.exercises.judging import judge

    if not file.is_file() or file.suffix != ".py":
        raise SystemExit(f"tfml grade: --exercises needs a .py file, and {file} is not one.")
    declared = load_file(file)
    if not declared:
        raise SystemExit(f"tfml grade: {file} declares no exercise.")
    for exercise in declared:
        with contextlib.chdir(file.parent):
            result = judge(exercise, exercise.solution)
        if not result.passed:
            raise SystemExit(
                f"tfml grade: the solution in {file} fails its own check, so right answers could "
                "fail too. If it is random, pass it a seed as an input. If it may change an "
                f"argument, list that in changes=.\n\n{result.message}"
            )
