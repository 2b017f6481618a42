"""Every public docstring is in NumPy's format, and its example gives what it shows."""

import doctest
import inspect
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

from tests.public_names import PUBLIC

every_name = pytest.mark.parametrize("name", PUBLIC)


def section(documented, title):
    found = re.search(rf"^{title}\n-+\n(.*?)(?=^[\w ]+\n---|\Z)", text(documented), re.S | re.M)
    return found[1] if found else ""


def text(documented):
    return inspect.getdoc(documented) or ""


def methods(cls):
    """Those that tfml wrote, in the class or in its bases."""
    members = inspect.getmembers(cls, inspect.isroutine) if inspect.isclass(cls) else []
    ours = [(n, m) for n, m in members if str(getattr(m, "__module__", "")).startswith("tfml")]
    # scikit-learn adds its set_..._request methods to every estimator.
    return [m for n, m in ours if not n.startswith("_") and not n.endswith("_request")]


def lacking(documented):
    if inspect.isclass(documented) and issubclass(documented, Exception):
        return
    signature = inspect.signature(documented)
    entries = " ".join(re.findall(r"^(\S.*?) : ", section(documented, "Parameters"), re.M))
    named = {"self", *re.findall(r"\w+", entries)}
    yield from (f"parameter {name}" for name in signature.parameters if name not in named)
    returns = not inspect.isclass(documented) and signature.return_annotation not in (None, "None")
    if returns and not section(documented, "Returns") + section(documented, "Yields"):
        yield "Returns"


@every_name
def test_parameters_and_results_are_described(name):
    documented = [PUBLIC[name], *methods(PUBLIC[name])]
    assert [each.__qualname__ for each in documented if not text(each)] == []
    assert [f"{each.__qualname__}: {gap}" for each in documented for gap in lacking(each)] == []


@every_name
def test_the_examples_give_what_they_show(name, tmp_path, monkeypatch):
    """An example starts with ``np`` and its own function or class, and imports anything else."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tfml.exercises.catalogue._own", {})
    assert ">>> " in section(PUBLIC[name], "Examples")
    flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    for documented in PUBLIC[name], *methods(PUBLIC[name]):
        names = {"np": np, name.rpartition(".")[2]: PUBLIC[name], "__name__": "__main__"}
        test = doctest.DocTestParser().get_doctest(text(documented), names, name, None, 0)
        report = []
        doctest.DocTestRunner(verbose=False, optionflags=flags).run(test, out=report.append)
        plt.close("all")
        assert not report, "".join(report)
