"""``tfml lab``: the learner's own copy of the notebooks, open in JupyterLab."""

import argparse
from importlib.resources import files
from importlib.resources.abc import Traversable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tfml.exercises.lab_files import LAB_MARKER

_TOUR = "00_tour.ipynb"


def add_parser(commands: Any) -> None:
    summary = "copy the notebooks to a folder, keeping your edits, and open JupyterLab there"
    parser = commands.add_parser(
        "lab",
        help=summary,
        description=summary,
        epilog="Options after -- go to JupyterLab: tfml lab -- --no-browser --port 8890",
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, default="tfml-lab", help="your copy (%(default)s)"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> str | None:
    folder = arguments.folder.expanduser()
    source, first_visit = files("tfml_notebooks"), not (folder / _TOUR).exists()
    copied = copy_new_notebooks(source, folder)
    copied += copy_new_notebooks(source / "exercises", folder / "exercises")
    if not (folder / LAB_MARKER).exists():
        (folder / LAB_MARKER).touch()
    print(f"Copied {copied} new notebooks to {folder}. Delete one to get a fresh copy next time.")
    if earlier := sorted(folder.glob("exercises/[0-9][0-9]_*.ipynb")):
        print(f'Your work is still in the sheets with no "ex" in their name, such as {earlier[0]}.')
    if arguments.copy_only:
        return None
    if not (find_spec("jupyterlab") and find_spec("ipywidgets")):
        return "To open them, first run: python -m pip install jupyterlab ipywidgets"
    from jupyterlab.labapp import LabApp

    options = [f"--ServerApp.root_dir={folder.resolve()}"]
    # On later visits, JupyterLab reopens the learner's own tabs.
    if first_visit and not any("default_url" in option for option in arguments.passed_on):
        options.append(f"--LabApp.default_url=/lab/tree/{_TOUR}")
    LabApp.launch_instance([*options, *arguments.passed_on])
    return None


def copy_new_notebooks(source: Traversable, folder: Path) -> int:
    """Copy the notebooks that ``folder`` lacks, and count them. None is ever overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    notebooks = [entry for entry in source.iterdir() if entry.name.endswith(".ipynb")]
    new = [notebook for notebook in notebooks if not (folder / notebook.name).exists()]
    for notebook in new:
        # Half a file, left by a full disk, would later pass for the learner's own edit.
        draft = folder / f".{notebook.name}.tmp"
        draft.write_bytes(notebook.read_bytes())
        draft.replace(folder / notebook.name)
    return len(new)
