"""Every sheet, found by its file. tests/test_notebooks.py runs the untouched ones."""

import ast
import re
from importlib.util import find_spec

import nbformat
import pytest

from scripts import build_notebooks as builder
from tests.exercises.solved_sheets import solved, untouched
from tests.test_notebooks import outputs, run_twice
from tfml.exercises import catalogue
from tfml.exercises.restating import restated_trials

FILES = sorted(path.stem.removeprefix("ex") for path in builder.SOURCES.glob("exercises/*.py"))
SHEETS = [name for name in FILES if "_project_" not in name]
every_sheet = pytest.mark.parametrize("sheet", SHEETS)


def printed(notebook):
    return "".join(output.get("text", "") for output in outputs(notebook))


def test_every_exercise_is_on_a_sheet():
    assert list(catalogue.sheets()) == SHEETS


@every_sheet
def test_the_empty_functions_have_the_solutions_signatures(sheet):
    def signatures(source):
        functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
        return {node.name: [each.arg for each in node.args.args] for node in functions}

    cells = untouched(sheet).cells
    on_sheet = signatures("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    names = catalogue.sheets()[sheet]
    for name in names:
        exercise = catalogue.find(name)
        solution = signatures(exercise.source)[name]
        assert on_sheet[name] == [each for each in solution if each not in exercise.optional]
    in_order = [name for name in on_sheet if name in catalogue.names()]
    assert in_order == names, "grading would mark a helper, or progress name the wrong next one"
    assert any("<details>" in cell.source for cell in cells), "add questions with folded answers"


@pytest.mark.slow
@every_sheet
def test_it_warns_of_integers_and_other_units_if_they_are_tried(sheet):
    tried = any(restated_trials(catalogue.find(name)) for name in catalogue.sheets()[sheet])
    assert tried == ("arrays of integers" in untouched(sheet).cells[0].source)


@every_sheet
def test_untouched_it_says_not_attempted_yet(sheet):
    text = printed(nbformat.read(builder.NOTEBOOKS / f"exercises/ex{sheet}.ipynb", as_version=4))
    for name in catalogue.sheets()[sheet]:
        assert f"{name}: not attempted yet." in text
    assert "This cell waits for" in text


@pytest.mark.slow
@every_sheet
def test_with_the_solutions_filled_in_it_runs_through_twice(sheet):
    if sheet == "12_lunar_lander" and not find_spec("Box2D"):
        pytest.skip("Box2D has no wheel for this platform")
    notebook = solved(sheet)
    run_twice(notebook)
    names, text = catalogue.sheets()[sheet], printed(notebook)
    for name in names:
        assert f"{name}: passed" in text
    assert "This cell waits for" not in text
    assert f"{len(names)} of {len(names)} done." in text
    if sheet == "12_lunar_lander":
        assert float(re.search(r"Score on new episodes: (\S+)", text)[1]) > 200


@pytest.mark.slow
def test_sheet_05_recommends_when_no_typed_title_is_known():
    notebook = solved("05_collaborative_filtering")
    [cell] = [cell for cell in notebook.cells if cell.source.startswith("my_ratings = ")]
    place = notebook.cells.index(cell)
    notebook.cells[place:] = [
        nbformat.v4.new_code_cell(re.sub(r"\{.*\}", typed, cell.source, count=1))
        for typed in ['{"Toy Storey": 5, "Dune 2": 1}', "{}", '{"Fargo": 5, "Dune 2": 1}']
    ]
    text = printed(builder.execute(notebook))
    assert "The closest are ['Toy Story'" in text
    assert text.count("None of your titles is known") == 2
    assert text.count("everyone") == 3
