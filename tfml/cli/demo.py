"""``tfml demo``: the tour notebook with no browser."""

import argparse
import itertools
import re
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any


def add_parser(commands: Any) -> None:
    summary = "run the tour: print its results and save its pictures"
    parser = commands.add_parser("demo", help=summary, description=summary)
    parser.add_argument(
        "folder", nargs="?", type=Path, default="tfml-demo", help="for the pictures (%(default)s)"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    with as_file(files("tfml_notebooks") / "src" / "00_tour.py") as tour:
        run_saving_pictures(tour, arguments.folder)


def run_saving_pictures(script: Path, folder: Path) -> None:
    """Run ``script``, with ``plt.show()`` writing each open figure to ``folder``."""
    from unittest.mock import patch

    import matplotlib.pyplot as plt

    folder.mkdir(parents=True, exist_ok=True)
    plt.switch_backend("Agg")
    numbers = itertools.count(1)

    def save_figures() -> None:
        for figure in map(plt.figure, plt.get_fignums()):
            path = folder / f"{next(numbers):02}-{figure.get_label() or 'figure'}.png"
            figure.savefig(path, dpi=120)
            plt.close(figure)
            print(f"Picture: {path}")

    with patch.object(plt, "show", save_figures):
        run_sections(script)


def run_sections(script: Path) -> None:
    """Run each ``## Section`` in turn. One that needs a missing TensorFlow says so and ends."""
    names, lines_above, advice = {"__name__": "__main__"}, 0, None
    for section in re.split(r"^(?=# ## )", script.read_text(encoding="utf-8"), flags=re.MULTILINE):
        try:
            exec(compile("\n" * lines_above + section, script, "exec"), names)
        except ModuleNotFoundError as error:
            if error.name != "tensorflow":
                raise
            heading, advice = section.partition("\n")[0].lstrip("# "), error
            print(f'\nSkipped "{heading}", which needs TensorFlow.')
        lines_above += section.count("\n")
    if advice:
        print(f"\n{advice}")
