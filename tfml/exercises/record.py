"""The latest verdict on each exercise, kept in the working folder so that it outlasts a kernel."""

import contextlib
from pathlib import Path

RECORD = Path(".tfml-progress")
UNTOUCHED = "not attempted"

_unsaved: dict[str, str] = {}  # For a folder that cannot be written to.


def recorded() -> dict[str, str]:
    lines = []
    with contextlib.suppress(OSError):
        lines = RECORD.read_text(encoding="utf-8", errors="replace").splitlines()
    return dict(line.partition(" ")[::2] for line in lines) | _unsaved


def record(name: str, status: str) -> None:
    if recorded().get(name, UNTOUCHED) == status:
        return
    try:
        # Appending lets several open sheets share the file.
        with RECORD.open("a", encoding="utf-8") as handle:
            handle.write(f"{name} {status}\n")
        _unsaved.pop(name, None)
    except OSError:
        _unsaved[name] = status
