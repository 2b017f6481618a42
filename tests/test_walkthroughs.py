"""Every walkthrough has the form that CONTRIBUTING.md describes."""

import ast
import re
from collections import defaultdict

import pytest

from scripts import build_notebooks as builder

WALKTHROUGHS = sorted(builder.SOURCES.glob("[0-9]*.py"))
CHAPTERS = [path for path in WALKTHROUGHS if not re.search("exam|midterm", path.stem)]
DRAWING = re.compile(r"\b(plt|ax|axes|fig)\b[.\[]|\.plot\b|\bdraw_\w+\(")
SCOPES = ast.FunctionDef, ast.ClassDef, ast.Lambda
SCOPES += ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


def named(paths):
    return pytest.mark.parametrize("source", paths, ids=lambda path: path.stem)


def cells(source, kind):
    return [cell.source for cell in builder.read(source).cells if cell.cell_type == kind]


@named(CHAPTERS)
def test_a_chapter_opens_with_what_is_needed_and_ends_with_a_review(source):
    text = "\n".join(cells(source, "markdown"))
    assert "**Before you start.**" in cells(source, "markdown")[0]
    assert "](glossary.ipynb" in text
    headings = re.findall(r"^## (.*)", text, re.M)
    review = ["Summary", "Check yourself", "Further reading", "Next"]
    assert [heading for heading in headings if heading in review] == review
    assert text.partition("## Check yourself")[2].count("<summary>Answer</summary>") >= 3


@named(WALKTHROUGHS)
def test_plotting_stays_in_the_folded_cells(source):
    teaching = [code for code in cells(source, "code")[1:] if not code.startswith(builder.PICTURE)]
    assert [code for code in teaching if DRAWING.search(code)] == []


def bound(node):
    """The notebook's variables that this code sets."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from bound(child)


def borrowed(tree):
    """The variables that a cell reads and never sets, be it as an argument or in a loop."""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)} | set(bound(tree))
    own |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    return {node.id for node in names} - own


@named(WALKTHROUGHS)
def test_a_variable_that_cells_share_is_set_in_one_cell(source):
    """Otherwise its value would depend on which cell the reader ran last."""
    trees = [ast.parse(code) for code in cells(source, "code")]
    setters = defaultdict(int)
    for tree in trees:
        for name in set(bound(tree)):
            setters[name] += 1
    assert {name for tree in trees for name in borrowed(tree) if setters[name] > 1} == set()
