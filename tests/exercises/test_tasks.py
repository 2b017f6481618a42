"""The sheets' tasks. The right answers are read from the folds, so the folds are tested too."""

import ast
import dis
import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from tests.exercises.solved_sheets import untouched
from tfml.exercises import catalogue, check_task, progress
from tfml.exercises.tasks.checking import TASKS

SHEETS = list(catalogue.sheets())
every_sheet = pytest.mark.parametrize("sheet", SHEETS)


def section(sheet, title):
    """The cell with this heading, and those that follow it."""
    cells = [cell.source for cell in untouched(sheet).cells]
    [start] = [n for n, cell in enumerate(cells) if cell.startswith(f"## {title}")]
    return cells[start:]


def fenced(language, text):
    return re.search(rf"<details>.*```{language}\n(.*?)```", text, re.DOTALL)[1]


def run(code):
    """The verdict that ends the cell. Only the sheet's imports come before it."""
    results = []
    names = {"np": np, "Counter": Counter, "check_task": lambda f: results.append(check_task(f))}
    if "tf." in code:
        from tfml.backend import tf

        names["tf"] = tf
    exec(code, names)
    [result] = results
    return result


def mended(sheet):
    _, code, folds, *_ = section(sheet, "Find the bug")
    lines = fenced("diff", folds).splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] == sign) for sign in "-+")
    assert code.count(old) == 1
    return code.replace(old, new)


def derived(sheet):
    _, stub, fold, *_ = section(sheet, "Derive it")
    formula = fenced("python", fold)
    assert formula.splitlines()[0] == stub.splitlines()[0]
    return formula + stub.splitlines()[-1]


@every_sheet
def test_the_bug_shows_and_fails_until_it_is_mended(sheet, capsys):
    faulty = run(section(sheet, "Find the bug")[1])
    symptom = capsys.readouterr().out.partition(faulty.message)[0]
    assert faulty.status == "wrong"
    assert "Expected" in faulty.message
    assert "hint(" not in faulty.message
    right = run(mended(sheet))
    assert right.passed
    assert capsys.readouterr().out.partition(right.message)[0] not in ("", symptom)


@every_sheet
def test_the_worked_formula_passes_and_the_stub_is_no_attempt(sheet):
    assert run(derived(sheet)).passed
    assert run(section(sheet, "Derive it")[1]).status == "not attempted"


def slips(formula):
    """The formula with one operator changed, in every way, and also 5% too large."""
    swaps = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
    tree = ast.parse(formula)
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and type(right := node.op) in swaps:
            node.op = swaps[type(right)]()
            yield ast.unparse(tree)
            node.op = right
    yield re.sub(r"return (.*)", r"return 1.05 * (\1)", formula)


@every_sheet
def test_a_slip_in_the_formula_fails(sheet):
    assert [wrong for wrong in slips(derived(sheet)) if run(wrong).passed] == []


@every_sheet
def test_each_choice_is_explained_and_one_is_best(sheet):
    text = section(sheet, "Which method, and why?")[0]
    choices = re.findall(r"^- \*\*(\w)\.\*\*", text, re.MULTILINE)
    assert len(choices) >= 3
    assert re.findall(r"If you chose (\w)</summary>\s+\*\*.*?\*\* \w", text) == choices
    assert text.count("This is the best choice.") == 1


def bound(cells):
    """The global names that these cells set."""
    code = compile("\n".join(c.source for c in cells if c.cell_type == "code"), "sheet", "exec")
    return {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}


@every_sheet
def test_the_tasks_overwrite_nothing(sheet):
    cells = untouched(sheet).cells
    start = len(cells) - len(section(sheet, "Find the bug"))
    assert bound(cells[start:]) & (bound(cells[:start]) | set(catalogue.names())) == set()


def test_every_task_is_on_one_sheet():
    code = "".join(cell.source for sheet in SHEETS for cell in untouched(sheet).cells)
    assert sorted(re.findall(r"check_task\((\w+)\)", code)) == sorted(TASKS)


def test_a_task_does_not_count_as_an_exercise(capsys):
    assert run(mended("01_kmeans")).passed
    progress()
    assert capsys.readouterr().out.endswith("\n0 of 69 done.\n")


def test_a_crash_and_a_wrong_shape_are_explained():
    def best_rate(waits):
        return waits[99]

    assert "IndexError" in check_task(best_rate).message

    def best_rate(waits):
        return 1 / waits

    assert check_task(best_rate).status == "wrong shape"


def test_what_is_not_a_task_is_refused():
    with pytest.raises(TypeError, match="function itself"):
        check_task("best_rate")
    with pytest.raises(ValueError, match="go to check"):
        check_task(catalogue.find("distortion").solution)


@pytest.mark.slow
def test_a_homework_sheet_keeps_the_tasks_and_loses_their_answers(tmp_path):
    subprocess.run([sys.executable, "-m", "tfml", "sheet", "01"], check=True, timeout=120)
    text = (tmp_path / "01_kmeans.ipynb").read_text(encoding="utf-8")
    assert "check, check_task, progress" in text
    assert "check_task(weighted_centroid)" in text
    assert not re.search("```|best choice|better choice", text)
