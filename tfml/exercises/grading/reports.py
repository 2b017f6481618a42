"""A feedback page for each student, and putting all of a run's files in place together."""

import contextlib
import os
import shutil
import tempfile
import zlib
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from tfml.exercises.grading.marks import Marked

_STYLE = (
    "body { font-family: sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em } "
    "pre { white-space: pre-wrap; background: #f3f3f3; padding: 0.8em }"
)
_LONGEST_NAME = 255  # In bytes, on the common file systems.


def page_path(submission: str) -> Path:
    """The submission's name with ".html" added. One that would be too long is cut short."""
    path = Path(f"{submission}.html")
    if len(name := os.fsencode(path.name)) <= _LONGEST_NAME:
        return path
    return path.with_name(f"{path.name[:50]}-{zlib.crc32(name):08x}.html")


def feedback_page(submission: str, marked: Marked, names: Sequence[str]) -> bytes:
    """One student's marks and verdicts, and nobody else's."""
    total = sum(marked.on(name).points for name in names)
    lines = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        f"<title>Feedback on {escape(submission)}</title><style>{_STYLE}</style>",
        f"<h1>Feedback on {escape(submission)}</h1>",
        f"<p>You passed {total} of {len(names)} exercises.</p>",
    ]
    for name in names:
        mark = marked.on(name)
        lines.append(f"<h2>{escape(name)}: {mark.status}</h2><pre>{escape(mark.message)}</pre>")
    return "\n".join(lines).encode(errors="backslashreplace")


def write_together(files: Mapping[Path, bytes], folder: Path) -> None:
    """Replace all of these files within ``folder``, or none. Either way the new ones are kept."""
    drafts = Path(tempfile.mkdtemp(prefix="new-marks-", dir=folder))
    for path, content in files.items():
        draft = drafts / path.relative_to(folder)
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
    try:
        with contextlib.ExitStack() as undo:
            for number, path in enumerate(files):
                path.parent.mkdir(parents=True, exist_ok=True)
                if path.exists():
                    refuse_locked(path)
                    _move(path, drafts / f".old-{number}", undo)
                _move(drafts / path.relative_to(folder), path, undo)
            undo.pop_all()
    except OSError as error:
        raise OSError(f"{error}. No file was replaced. The new ones are in {drafts}.") from error
    shutil.rmtree(drafts)


def refuse_locked(path: Path) -> None:
    """Raise ``OSError`` if the file is read-only, or held open by a spreadsheet."""
    path.open("ab").close()


def _move(source: Path, destination: Path, undo: contextlib.ExitStack) -> None:
    source.replace(destination)
    undo.callback(destination.replace, source)
