"""The lecture is the code that runs."""

import ast
import inspect
from importlib import import_module
from pathlib import Path

import pytest

import tfml
from scripts.lint_lectures import faults
from tests.public_names import PUBLIC
from tests.tracing import not_reached
from tfml.exercises import catalogue

ROOT = Path(__file__).parents[1]
JOBS = [
    pytest.param(job, id=f"{path.stem}-{job.door.__name__}-{job.case}")
    for path in sorted(ROOT.glob("tests/lecture_jobs/*.py"))
    for job in import_module(f"tests.lecture_jobs.{path.stem}").JOBS
]


def in_a_lecture_file(function):
    return Path(inspect.getsourcefile(inspect.unwrap(function))).name == "lecture.py"


@pytest.mark.parametrize("job", JOBS)
def test_a_job_runs_its_lecture_functions(job):
    assert job.lectures
    assert all(map(in_a_lecture_file, job.lectures))
    assert not_reached(job.run, job.lectures) == []


def test_the_trace_notices_a_function_that_did_not_run():
    entropy, marginals = tfml.probability.entropy, tfml.probability.marginals
    assert not_reached(lambda: entropy([0.5, 0.5]), [entropy, marginals]) == ["marginals"]


def test_every_estimator_is_traced():
    classes = [each for each in PUBLIC.values() if inspect.isclass(each)]
    doors = {each for each in classes if hasattr(each, "fit") or hasattr(each, "train")}
    assert tfml.cluster.KMeans in doors
    assert doors - {job.values[0].door for job in JOBS} == set()


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tfml/**/lecture.py")), ids=lambda p: p.parent.name
)
def test_every_lecture_function_is_public(path):
    chapter = path.relative_to(ROOT).parts[1]
    nodes = ast.parse(path.read_bytes()).body
    names = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    assert names - set(getattr(tfml, chapter).__all__) == set()


@pytest.mark.parametrize("name", [name for names in catalogue.sheets().values() for name in names])
def test_a_solution_is_the_lecture_function_s_own_body(name):
    exercise = catalogue.find(name)
    assert exercise.reference is None
    assert exercise.solution in PUBLIC.values()
    assert in_a_lecture_file(exercise.solution)
    body = inspect.getsource(exercise.solution).rpartition('"""\n')[2]
    assert exercise.source.endswith(body)


@pytest.mark.parametrize(
    ("file", "source", "fault"),
    [
        ("lecture", "from tfml.pca.estimator import PCA", "built on the lecture"),
        ("lecture", "def f():\n    'F.'\n    from tfml.pca import _fast", "built on the lecture"),
        ("checks", "import tfml.pca._fast.eigen", "built on the lecture"),
        ("lecture", "from tfml.pca import PCA", "neither a lecture function nor a check"),
        ("lecture", "def _helper():\n    'F.'", "is private"),
        ("lecture", "from tfml.pca.checks import g\ndef f():\n    'F.'\n    g()", "in @checked"),
        ("lecture", "def f():\n    'F.'\n" + "    pass\n" * 31, "takes 31 lines"),
    ],
)
def test_the_lint_rules_catch_what_would_bury_a_lecture(tmp_path, file, source, fault):
    (tmp_path / "tfml").mkdir()
    (tmp_path / "tfml" / f"{file}.py").write_text(source)
    assert fault in "\n".join(faults(tmp_path))
