"""Execute the sources in notebooks/src into the notebooks that readers open.

python -m scripts.build_notebooks                          # all of them
python -m scripts.build_notebooks notebooks/src/04_*.py    # some
"""

import os
import sys
import tempfile
import time
import tomllib
from pathlib import Path

import jupytext
import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

from tfml.plots.widgets import STAND_IN, WIDGET

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
SOURCES = NOTEBOOKS / "src"
PROJECT = tomllib.loads((NOTEBOOKS.parent / "pyproject.toml").read_text("utf-8"))["project"]
# A cell that only draws starts with this comment. JupyterLab, Colab and the book fold its code.
PICTURE = "# Picture: "
FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form", "tags": ["hide-input"]}


def sources() -> list[Path]:
    return sorted(SOURCES.rglob("*.py"))


def built_path(source: Path) -> Path:
    return NOTEBOOKS / source.resolve().relative_to(SOURCES).with_suffix(".ipynb")


def install_note(repository: str | None) -> str:
    """The end of each notebook's first cell. tfml is not on PyPI, where its name is anyone's."""
    address = repository or "URL"
    where = "" if repository else ", with the address of tfml's repository in place of `URL`"
    return (
        "*If Python says that there is no module named `tfml`, as it will in Colab, run "
        f"`%pip install git+{address}` in a new cell{where}. Then run the notebook from the top.*"
    )


def read(source: Path) -> nbformat.NotebookNode:
    """The source as a notebook, with fixed ids so that two builds are identical."""
    notebook = jupytext.read(source, fmt="py:percent")
    notebook.metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
    }
    notebook.cells[0].source += "\n\n" + install_note(PROJECT.get("urls", {}).get("Repository"))
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata.pop("lines_to_next_cell", None)
        if cell.cell_type == "code" and cell.source.startswith(PICTURE):
            cell.metadata.update(FOLDED)
    return notebook


def execute(
    notebook: nbformat.NotebookNode, python: str | Path = sys.executable
) -> nbformat.NotebookNode:
    """Run every cell, in an empty folder, and keep only what a reader without a kernel can see."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as sockets:
        # Local sockets where there are any: a kernel warns about an unencrypted TCP port.
        local = {"transport": "ipc", "ip": f"{sockets}/kernel"} if os.name == "posix" else {}
        kernel = AsyncKernelManager(**local)
        kernel.kernel_spec.argv[0] = str(python)
        client = NotebookClient(
            notebook,
            kernel,
            timeout=600,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
        )
        client.execute(cwd=folder, env=os.environ | {"TQDM_DISABLE": "1"}, cleanup_kc=True)
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            forms = output.get("data", {})
            forms.pop(WIDGET, None)
            if STAND_IN in forms.get("text/html", ""):  # With no widget, the still itself is shown.
                cell.outputs.remove(output)
    return notebook


def main() -> None:
    for source in [Path(name) for name in sys.argv[1:]] or sources():
        start, target = time.perf_counter(), built_path(source)
        notebook = execute(read(source))
        target.parent.mkdir(exist_ok=True)
        nbformat.write(notebook, target)
        seconds, kilobytes = time.perf_counter() - start, target.stat().st_size / 1000
        print(f"{target.relative_to(NOTEBOOKS)}: {seconds:.0f} s, {kilobytes:.0f} kB")


if __name__ == "__main__":
    main()
