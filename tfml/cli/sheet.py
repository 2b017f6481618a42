"""``tfml sheet``: a sheet to hand out as homework, with no hints, solutions or answers."""

import argparse
import json
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

_CUTS = {
    "markdown": {
        r"\s*<details>.*?</details>": "",
        r"\s*If\s+you\s+are\s+stuck,.*?shows\s+an\s+answer\.": "",
        r"\[([^\]]*)\]\([^):]*\.ipynb\)": r"\1",  # The other notebooks will not be beside it.
    },
    "code": {r"(?<=, )(hint|solution), |, solution\b": ""},
}


def add_parser(commands: Any) -> None:
    summary = "write an exercise sheet without its hints, solutions and folded answers"
    parser = commands.add_parser("sheet", help=summary, description=summary)
    parser.add_argument("name", metavar="SHEET", help="such as 01, kmeans or project_films")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: SHEET.ipynb")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> str | None:
    from tfml.exercises.catalogue import find_sheet

    folder = files("tfml_notebooks") / "exercises"
    projects = {
        spelling: match[1]
        for entry in folder.iterdir()
        if (match := re.fullmatch(r"ex(\d+_(project_(\w+)))\.ipynb", entry.name))
        for spelling in (f"ex{match[1]}", *match.groups())
    }
    try:
        name = f"{projects.get(arguments.name) or find_sheet(arguments.name)}.ipynb"
    except ValueError as error:
        return f"tfml sheet: {error} The projects are {', '.join(sorted(set(projects.values())))}."
    notebook = json.loads((folder / f"ex{name}").read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
        for pattern, replacement in _CUTS.get(cell["cell_type"], {}).items():
            cell["source"] = re.sub(pattern, replacement, cell["source"], flags=re.DOTALL)
    output = arguments.output or Path(name)
    with output.open("x", encoding="utf-8") as handle:  # Never over someone's work.
        json.dump(notebook, handle, indent=1)
    print(f"Wrote {output}.")
    return None
