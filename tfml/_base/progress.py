"""Progress bars for long work."""

import os
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(
    iterable: Iterable[Any] | None = None,
    *,
    description: str,
    total: int | None = None,
    unit: str = "step",
) -> tqdm:
    """A bar that appears after a second, in a terminal or a notebook, and never in a pipe."""
    in_notebook = type(sys.stdout).__module__.startswith(("ipykernel", "google.colab"))
    # Notebooks paint stderr red, as if something had failed.
    stream = sys.stdout if in_notebook else sys.stderr
    watched = in_notebook or (stream is not None and stream.isatty())
    return tqdm(
        iterable,
        desc=description,
        total=total,
        unit=unit,
        file=stream,
        delay=1,
        leave=False,
        disable=not watched or bool(os.environ.get("TQDM_DISABLE")),
    )
