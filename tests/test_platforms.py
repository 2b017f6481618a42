"""tfml where learners are: on Colab, and on machines for which TensorFlow has no wheel.

Each notebook runs once, from the wheel, with Colab's kernel and sliders and the lowest versions
that pyproject.toml allows. It has TensorFlow only if it is listed here as needing it.
"""

import json
import re
from importlib.util import find_spec

import nbformat
import pandas as pd
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from scripts import build_notebooks as builder
from tests.exercises.solved_sheets import solved
from tests.installs import ROOT, UV, environment, lab_server, run
from tests.test_notebooks import MOVE_EVERY_SLIDER, every_source, outputs
from tfml.exercises import catalogue

pytestmark = pytest.mark.slow
NEED_TENSORFLOW = "00", "04", "05", "06", "07", "08", "11", "12", "24", "25"
COLAB = {"numpy": "2.1.3", "pandas": "2.2.2", "ipywidgets": "7.7.1"}
# The lowest versions have wheels for the lowest Python.
OLDEST = {"pins": "oldest.txt", "python": "3.11"}
# TensorFlow 2.19 writes these as it loads, whatever the log level.
TENSORFLOW_LOG = re.compile(r"WARNING: All log messages before absl|[EIW]\d{4} [\d:.]+ ")


@pytest.fixture(scope="module")
def colab(wheel):
    with environment(wheel, "ipykernel", "ipywidgets", **OLDEST) as programs:
        yield programs


@pytest.fixture(scope="module")
def no_tensorflow(wheel, tmp_path_factory):
    absent = tmp_path_factory.mktemp("absent") / "absent.txt"
    absent.write_text("keras\ntensorflow\n")
    packages = wheel, "ipykernel", "ipywidgets", "jupyterlab", "--excludes", absent
    with environment(*packages, **OLDEST) as programs:
        yield programs


def test_tfml_installs_beside_colabs_versions(colab):
    listing = json.loads(run(colab / "pip", "list", "--format=json", cwd=colab).stdout)
    assert {each["name"]: each["version"] for each in listing}.items() >= COLAB.items()


@every_source
def test_a_notebook_runs_with_the_oldest_versions(source, request):
    name = source.stem.removeprefix("ex")
    if name == "12_lunar_lander" and not find_spec("Box2D"):
        pytest.skip("Box2D has no wheel for this platform")
    programs = request.getfixturevalue("colab" if name[:2] in NEED_TENSORFLOW else "no_tensorflow")
    is_sheet = source.parent.name == "exercises" and name in catalogue.sheets()
    notebook = solved(name) if is_sheet else builder.read(source)
    notebook.cells.append(new_code_cell(MOVE_EVERY_SLIDER))
    streams = [o for o in outputs(builder.execute(notebook, programs / "python")) if "text" in o]
    warned = [line for o in streams if o.name == "stderr" for line in o.text.splitlines()]
    assert [line for line in warned if not TENSORFLOW_LOG.match(line)] == []
    if is_sheet:
        count = len(catalogue.sheets()[name])
        assert f"{count} of {count} done." in "".join(o.text for o in streams)


@pytest.mark.parametrize(
    "code",
    [
        "from tfml.backend import tf",
        "tfml.recommend.CollaborativeFilter().fit([[1, 1], [1, 2], [2, 1]], [5, 3, 4])",
        "tfml.recommend.TwoTower().fit([[1, 1], [1, 2], [2, 1]], [5, 3, 4])",
        "tfml.rl.DQN().train('CartPole-v1')",
        "tfml.exercises.hint('gradient_step')",
    ],
)
def test_what_needs_tensorflow_says_so_and_what_to_do(code, no_tensorflow):
    notebook = new_notebook(cells=[new_code_cell(f"import tfml\n{code}")])
    with pytest.raises(CellExecutionError) as failure:
        builder.execute(notebook, no_tensorflow / "python")
    assert re.search("needs TensorFlow.*Colab", failure.value.evalue)


def test_the_demo_runs_what_it_can_without_tensorflow(no_tensorflow, tmp_path):
    done = run(no_tensorflow / "tfml", "demo", cwd=tmp_path)
    assert done.stderr == ""
    assert re.search(r'Skipped ".*", which needs TensorFlow.*Colab', done.stdout, re.DOTALL)
    assert len(list(tmp_path.glob("tfml-demo/*.png"))) >= 3


def test_the_lab_starts_without_tensorflow(no_tensorflow, tmp_path):
    with lab_server(tmp_path, no_tensorflow / "python"):
        assert (tmp_path / "mine" / "01_kmeans.ipynb").exists()


def test_a_numpy_sheet_is_graded_without_tensorflow(no_tensorflow, tmp_path):
    (tmp_path / "class").mkdir()
    nbformat.write(solved("01_kmeans"), tmp_path / "class" / "solved.ipynb")
    run(no_tensorflow / "tfml", "grade", "class", cwd=tmp_path)
    [marks] = pd.read_csv(tmp_path / "marks.csv").to_dict("records")
    assert marks["total"] == marks["out of"] > 0


@pytest.mark.parametrize(
    ("platform", "python", "has_tensorflow"),
    [
        ("x86_64-apple-darwin", "3.11", False),
        ("aarch64-pc-windows-msvc", "3.12", False),
        ("x86_64-manylinux_2_28", "3.15", False),
        ("x86_64-manylinux_2_28", "3.14", True),
        ("aarch64-manylinux_2_28", "3.13", True),
        ("aarch64-apple-darwin", "3.13", True),
        ("x86_64-pc-windows-msvc", "3.13", True),
    ],
)
@pytest.mark.parametrize("route", ["pyproject.toml --all-extras", "requirements/dev.txt"])
def test_it_installs_with_no_compiler(route, platform, python, has_tensorflow):
    target = "--python-platform", platform, "--python-version", python
    pins = run(*UV, "pip", "compile", *route.split(), *target, "--only-binary=:all:", cwd=ROOT)
    assert ("\ntensorflow==" in pins.stdout) == has_tensorflow
