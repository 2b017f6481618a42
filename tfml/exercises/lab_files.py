"""Where a learner's records are kept, and how lines are added to them."""

import contextlib
import os
from pathlib import Path

LAB_MARKER = ".tfml-lab"

_unsaved: dict[Path, list[str]] = {}  # For a folder that cannot be written to.


def enclosing_lab() -> Path | None:
    """The top folder of the lab that holds the working folder. A lone notebook has none."""
    here = Path.cwd()
    return next(filter(_is_lab, [here, *here.parents]), None)


def _is_lab(folder: Path) -> bool:
    # A checkout's notebooks, and a lab from an earlier release, are known by their layout.
    return os.path.exists(folder / LAB_MARKER) or (
        os.path.isdir(folder / "exercises") and any(folder.glob("[0-9][0-9]_*.ipynb"))
    )


def read_lines(path: Path) -> list[str]:
    lines = []
    with contextlib.suppress(OSError):
        lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
    return [line for line in lines if line] + _unsaved.get(path, [])


def append_line(path: Path, line: str) -> None:
    lines = [*_unsaved.pop(path, []), line]
    try:
        # Appending lets several open notebooks share the file. Each line starts with its own
        # line break, so that half a line left by a full disk cannot spoil the next one.
        with path.open("a", encoding="utf-8") as handle:
            handle.write("".join(f"\n{each}" for each in lines))
    except OSError:
        _unsaved[path] = lines


def is_saved(path: Path) -> bool:
    return path not in _unsaved
