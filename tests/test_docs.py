import ast
import inspect
import os
import re
import textwrap
from pathlib import Path
from unittest.mock import patch

import matplotlib.pyplot as plt
import pytest

import tfml

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("data/**/*.md")])


REFERENCES = {
    "anomaly": ["anomaly"],
    "autodiff": ["collaborative"],
    "cluster": ["kmeans", "clustering"],
    "datasets": ["datasets"],
    "exercises": ["exercises", "midterm", "grading"],
    "itemsets": ["itemsets"],
    "pca": ["pca"],
    "plots": ["plots"],
    "probability": ["probability"],
    "recommend": ["collaborative", "content", "lists"],
    "regression": ["regression"],
    "rl": ["rl"],
    "similarity": ["similarity"],
}


def reference(package):
    return [ROOT / "docs" / f"{name}.md" for name in REFERENCES[package]]


def public_names(package):
    """What it exports; and where there is no list of exports, what its files define."""
    files = ROOT.glob("tfml/plots/[a-z]*.py" if package == "plots" else f"tfml/{package}.py")
    nodes = [node for path in files for node in ast.parse(path.read_bytes()).body]
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    exported = getattr(getattr(tfml, package), "__all__", [])
    return {name for name in defined.union(exported) if not name.startswith("_")}


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def named(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda p: p.relative_to(ROOT).as_posix())


@named(PAGES)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)\s#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page_and_walkthrough():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    files = [*ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")]
    assert [path.name for path in files if path.relative_to(ROOT).as_posix() not in readme] == []


def test_the_readme_quotes_the_real_formula_and_the_real_verdict():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    body, verdict = re.findall(r"^```(?:py|text)\n(.*?)^```", readme, re.S | re.M)
    source = inspect.getsource(tfml.recommend.cofiCostFuncV)
    assert source.endswith('"""\n' + textwrap.indent(body, "    "))
    names = {"tf": tfml.backend.tf}
    header = "def cofiCostFuncV(X, W, b, Ynorm, R, num_users, num_movies, lambda_):\n"
    exec(header + textwrap.indent(body.replace("R * ", ""), "    "), names)
    assert str(tfml.exercises.check(names["cofiCostFuncV"])).startswith(verdict)


def test_every_package_has_a_reference():
    # The backend only hands on TensorFlow, and the other two are in docs/saving.md.
    assert set(REFERENCES) == set(tfml.__all__) - {"backend", "load", "ModelFileError"}


@pytest.mark.parametrize("package", REFERENCES)
def test_the_reference_has_every_public_name(package):
    text = "\n".join(page.read_text(encoding="utf-8") for page in reference(package))
    # Only code counts: "support" or "scale" in a sentence says nothing of the function.
    code = " ".join(re.findall(r"^```.*?^```|`[^`]+`", text, re.S | re.M))
    assert public_names(package)
    assert public_names(package) - set(re.findall(r"\w+", code)) == set()


@pytest.mark.parametrize("package", REFERENCES)
def test_the_reference_has_an_example_that_uses_the_package(package):
    """test_the_examples_run runs it."""
    code = "".join(example for page in reference(package) for example in examples(page))
    assert re.search(rf"tfml\.{package}\b|from tfml import .*\b{package}\b", code)


@pytest.mark.slow
@named([page for page in PAGES if examples(page)])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    with patch.dict(os.environ):  # A Dask cluster leaves its thread limits there.
        for example in examples(page):
            exec(compile(example, page.name, "exec"), names)
    plt.close("all")
