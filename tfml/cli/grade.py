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
        help="for each exercise, and each other statement (default: 10)",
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
    from tfml.exercises.grading import reports, selection, spreadsheets

    *outputs, pages = _outputs(arguments.output, arguments.overwrite)
    paths = _submissions(arguments.folder, ignored=[*arguments.exercises, *outputs, pages])
    own = [name for file in arguments.exercises for name in _load_own_exercises(file)]
    try:
        names = selection.on_sheets(arguments.sheet)
    except ValueError as error:
        raise SystemExit(f"tfml grade: {error}") from None

    marked = _mark(paths, names, own, arguments)
    for submission, each in marked.items():
        if each.otherwise.status != "missing":
            print(f"Cannot read {submission!r}. {each.otherwise.message}")
    if not arguments.sheet:
        names, helpers = selection.handed_in(marked.values())
        if helpers:
            print(f"Taken as helpers, and not marked: {', '.join(helpers)}. --sheet decides this.")
    if not names:
        raise SystemExit(
            f"tfml grade: no file in {arguments.folder} defines a function with an exercise's "
            "name. For exercises of your own, add --exercises FILE."
        )

    marks, tally = spreadsheets.marks_table(marked, names), spreadsheets.tally_table(marked, names)
    tables = marks, tally, spreadsheets.feedback_table(marked, names)
    files = dict(zip(outputs, map(spreadsheets.as_csv, tables), strict=True))
    for submission, each in marked.items():
        page = pages / reports.page_path(submission)
        files[page] = reports.feedback_page(submission, each, names)
    reports.write_together(files, pages.parent)

    mean = sum(row[1] for row in marks[1:]) / len(marked)
    print(f"Submissions: {len(marked)}. Mean mark: {mean:.1f} out of {len(names)}.")
    if pasted := sum(each.on(name).pasted for each in marked.values() for name in names):
        print(f"Answers that are word for word solution()'s: {pasted}. The feedback says which.")
    if tally[1:]:
        print("Where most marks were lost:")
    for name, status, mistake, count in tally[1:11]:
        print(f"{count:5}  {name}: {mistake or status}")
    print(f"Wrote {', '.join(map(str, outputs))}, and a page for each submission in {pages}.")


def _mark(
    paths: dict[str, Path], names: list[str], own: list[str], arguments: argparse.Namespace
) -> dict[str, Any]:
    """Each submission's marks on ``names``, or else on every exercise that it defines."""
    from tfml._base.progress import progress_bar
    from tfml.exercises import catalogue
    from tfml.exercises.grading.grader import Grader, SetUpError

    limits = arguments.timeout, arguments.memory, min(arguments.jobs, len(paths))
    with contextlib.closing(Grader(arguments.exercises, *limits)) as grader:
        try:
            grader.prove(names or own)
            results = grader.mark_all(list(paths.values()), names or catalogue.names())
            bar = progress_bar(results, description="Marking", total=len(paths), unit="file")
            return dict(zip(paths, bar, strict=True))
        except SetUpError as error:
            raise SystemExit(f"tfml grade: {error}") from None


def _outputs(marks: Path, overwrite: bool) -> list[Path]:
    """The three files and the folder to write, refused now if they could not be at the end."""
    from tfml.exercises.grading.reports import refuse_locked

    if marks.is_dir():
        raise SystemExit(f"tfml grade: {marks} is a folder. Give --output a file name.")
    if not os.access(marks.parent, os.W_OK):
        raise SystemExit(f"tfml grade: the folder {marks.parent} is missing or read-only.")
    paths = [marks, *(marks.with_stem(f"{marks.stem}-{part}") for part in ("mistakes", "feedback"))]
    pages = marks.with_name(f"{marks.stem}-pages")
    taken = [path for path in [*paths, *sorted(pages.rglob("*.html"))] if path.exists()]
    if taken and not overwrite:
        raise SystemExit(
            f"tfml grade: {taken[0]} exists, and may hold your edits. Add --overwrite, or choose "
            "another --output."
        )
    for path in taken:
        refuse_locked(path)
    return [*paths, pages]


def _submissions(folder: Path, ignored: list[Path]) -> dict[str, Path]:
    """Each file to mark, under its path within the folder."""
    if not folder.is_dir():
        raise SystemExit(f"tfml grade: {folder} is not a folder.")
    found, ours = {}, {path.resolve() for path in ignored}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        hidden = any(p.startswith(".") or p in ("__MACOSX", "__pycache__") for p in name.parts)
        broken_link = path.is_symlink() and not path.exists()
        place = path.resolve()
        if hidden or not (path.is_file() or broken_link) or ours & {place, *place.parents}:
            continue
        if path.suffix.lower() in _SUFFIXES:
            found[name.as_posix()] = path
        else:
            print(f"Skipped {name.as_posix()!r}: it is not a .ipynb or .py file.")
    if not found:
        raise SystemExit(f"tfml grade: there is no .ipynb or .py file in {folder}.")
    return found


def _load_own_exercises(file: Path) -> list[str]:
    from tfml.exercises.catalogue import load_file

    if not file.is_file() or file.suffix != ".py":
        raise SystemExit(f"tfml grade: --exercises needs a .py file, and {file} is not one.")
    if not (declared := load_file(file)):
        raise SystemExit(f"tfml grade: {file} declares no exercise.")
    return [exercise.name for exercise in declared]
