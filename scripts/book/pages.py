"""Gather the book's pages. Each keeps its path, so the links that work in a clone work here."""

import re
import shutil
from pathlib import Path

import nbformat

from scripts.build_notebooks import PICTURE
from tfml.plots.widgets import STILL

ROOT = Path(__file__).resolve().parents[2]
BOOK = ROOT / "docs" / "book"
COPIED = ["CHANGELOG.md", "CONTRIBUTING.md", "LICENSE", "data/**/*.md", "docs/*.md", "docs/*.png"]
NOTEBOOKS = ["notebooks/*.ipynb", "notebooks/exercises/*.ipynb"]
NO_SLIDERS = "*This is a still picture. Run the notebook to use the sliders.*"


def write_pages(folder: Path, repository: str | None) -> None:
    shutil.copytree(BOOK / "pages", folder)
    for path in _matching(COPIED):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, folder / path)
    for path in _matching(NOTEBOOKS):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(as_page(path, repository), folder / path)


def _matching(patterns: list[str]) -> list[Path]:
    return [path.relative_to(ROOT) for pattern in patterns for path in ROOT.glob(pattern)]


def as_page(path: Path, repository: str | None) -> nbformat.NotebookNode:
    """The notebook with its number in its title, a link to Colab, and words for its pictures."""
    notebook = nbformat.read(ROOT / path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        if cell.source.startswith(PICTURE):
            sentence = cell.source.partition("\n")[0].removeprefix(PICTURE)
            cell.metadata["mystnb"] = {"image": {"alt": sentence}}
        if any(output.get("data", {}).get("text/plain") == STILL for output in cell.outputs):
            note = nbformat.v4.new_output("display_data", {"text/markdown": NO_SLIDERS})
            cell.outputs.append(note)

    opening = next(cell for cell in notebook.cells if cell.cell_type == "markdown")
    title, _, text = opening.source.partition("\n")
    if number := re.match(r"\d+", path.name):
        title = title.replace("# ", f"# {int(number[0])}. ", 1)
    if code and (address := colab_address(path, repository)):
        title += f'\n\n<p class="colab"><a href="{address}">Open in Colab</a></p>\n'
    opening.source = f"{title}\n{text}"
    return notebook


def colab_address(path: Path, repository: str | None) -> str | None:
    """Where Colab opens this notebook. It can read from GitHub, and from no other repository."""
    github = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?", repository or "")
    if github is None:
        return None
    return f"https://colab.research.google.com/github/{github[1]}/blob/main/{path.as_posix()}"
