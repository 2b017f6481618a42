import ast
import json
import re

import nbformat
import pytest

from scripts import build_notebooks as builder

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
def test_links_between_notebooks_lead_somewhere(source):
    links = re.findall(r"\]\((?!https?:|#)([^)\s#]+\.\w+)", source.read_text(encoding="utf-8"))
    assert [link for link in links if not (builder.built_path(source).parent / link).exists()] == []


@pytest.mark.slow
@every_source
def test_runs_cleanly(source):
    notebook = builder.read(source)
    notebook.cells.append(nbformat.v4.new_code_cell(MOVE_EVERY_SLIDER))
    builder.execute(notebook)
    assert outputs(notebook)
    assert_fit_to_read(notebook)
