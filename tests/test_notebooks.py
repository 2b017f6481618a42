import ast
import json
import re
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from scripts import build_notebooks as builder

CHECK_EVERY_LEGEND = Path(__file__).with_name("legend_check.py").read_text(encoding="utf-8")
MOVE_EVERY_SLIDER = """
import gc, ipywidgets
for control in [each for each in gc.get_objects() if type(each) is ipywidgets.SelectionSlider]:
    control.index = 0
    control.index = len(control.options) - 1
"""

every_source = pytest.mark.parametrize(
    "source", builder.sources(), ids=lambda path: path.relative_to(builder.SOURCES).as_posix()
)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def assert_fit_to_read(notebook):
    for output in outputs(notebook):
        assert output.output_type != "error"
        assert output.get("name") != "stderr", output.text
        text = output.get("text") or output.get("data", {}).get("text/plain", "")
        assert not re.search(r"/(home|root|tmp|work|Users)/|site-packages| at 0x", text), text
    animated = any({"image/gif", "image/webp"} & set(o.get("data", {})) for o in outputs(notebook))
    animated |= "data:image/" in json.dumps(outputs(notebook))
    assert len(nbformat.writes(notebook).encode()) < (2e6 if animated else 1e6)


def shown(cell):
    return [output.get("text") or output.get("data") for output in cell.outputs]


def run_twice(notebook):
    """Run all, move the sliders, and run each cell again: it must show what it showed before."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    # Backwards, so that each cell meets whatever the later ones left behind.
    again = [new_code_cell(cell.source) for cell in reversed(code)]
    before, after = new_code_cell(CHECK_EVERY_LEGEND), new_code_cell(MOVE_EVERY_SLIDER)
    builder.execute(new_notebook(cells=[before, *code, after, *again], metadata=notebook.metadata))
    assert outputs(notebook) or not code
    notebook.cells.append(after)
    assert_fit_to_read(notebook)
    pairs = zip(code, reversed(again), strict=True)
    assert [first.source for first, second in pairs if shown(first) != shown(second)] == []


def content(cell):
    return ast.dump(ast.parse(cell.source)) if cell.cell_type == "code" else cell.source


def test_every_notebook_has_a_source():
    built = {*builder.NOTEBOOKS.glob("*.ipynb"), *builder.NOTEBOOKS.glob("exercises/*.ipynb")}
    assert built == {builder.built_path(source) for source in builder.sources()}


@every_source
def test_the_committed_notebook_is_its_source_executed(source):
    built = nbformat.read(builder.built_path(source), as_version=4)
    expected = [content(cell) for cell in builder.read(source).cells]
    assert [content(cell) for cell in built.cells] == expected, "run make notebooks"
    assert all(cell.execution_count for cell in built.cells if cell.cell_type == "code")
    assert_fit_to_read(built)


@every_source
def test_the_first_cell_is_text_that_says_how_to_install(source):
    first = builder.read(source).cells[0]
    assert first.cell_type == "markdown"
    assert first.source.count("%pip install git+") == 1


def test_the_install_note_gives_the_repository_once_there_is_one():
    address = "https://example.org/tfml"
    assert f"`%pip install git+{address}` in a new cell." in builder.install_note(address)
    assert "in place of `URL`" in builder.install_note(None)


@every_source
def test_links_between_notebooks_lead_somewhere(source):
    links = re.findall(r"\]\((?!https?:|#)([^)\s#]+\.\w+)", source.read_text(encoding="utf-8"))
    assert [link for link in links if not (builder.built_path(source).parent / link).exists()] == []


@pytest.mark.parametrize(
    ("this", "following"),
    list(pairwise(sorted(builder.SOURCES.glob("[0-9]*.py")))),
    ids=lambda path: path.name[:2],
)
def test_a_walkthrough_leads_on_to_the_next(this, following):
    assert (
        f"]({following.stem}.ipynb)"
        in this.read_text(encoding="utf-8").rpartition("# %% [markdown]")[2]
    )


@pytest.mark.slow
@every_source
def test_runs_cleanly_and_each_cell_runs_again_with_the_same_result(source):
    if source.stem == "12_lunar_lander" and not find_spec("Box2D"):
        pytest.skip("Box2D has no wheel for this platform")
    run_twice(builder.read(source))


@pytest.mark.slow
def test_one_changed_line_runs_a_readers_own_file(tmp_path):
    rng = np.random.default_rng(0)
    reviews = {
        "score": rng.integers(1, 11, 900),
        "when": "last week",
        "product": rng.choice(["NA", "007", "7", *map(str, range(100, 130))], 900),
        "customer": rng.integers(60, size=900),
    }
    path = tmp_path / "reviews.csv"
    pd.DataFrame(reviews).to_csv(path, index=False)
    written = path.read_bytes()
    notebook = builder.read(builder.SOURCES / "24_your_own_data.py")
    [cell] = [cell for cell in notebook.cells if cell.source.startswith("path, columns = ")]
    mine = f"path, columns = {str(path)!r}, ['customer', 'product', 'score', 'when']"
    cell.source = mine + cell.source[cell.source.index("\n") :]

    assert_fit_to_read(builder.execute(notebook))
    printed = "".join(output.get("text", "") for output in outputs(notebook))
    assert "of 60 users are flagged" in printed
    assert printed.count("after loading: True") == 4
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], written)
