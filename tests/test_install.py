"""The ways in that the README gives, each tried as a newcomer would try it."""

import re
import shutil
import subprocess
import urllib.error
import urllib.request

import nbformat
import pandas as pd
import pytest

from tests.exercises.solved_sheets import solved
from tests.installs import ROOT, environment, lab_server, run


def test_the_locks_are_pins_and_nothing_else():
    lines = [line for lock in ROOT.glob("requirements/*") for line in lock.read_text().splitlines()]
    assert lines
    assert [x for x in lines if not re.fullmatch(r"[\w.-]+==[\w.!+]+( ; [^/]+)?", x)] == []


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "was not found"),
        ("exit 1", "is older"),
        ('case "$2" in *">="*) exit 1;; esac', "is newer"),
        ('case "$2" in *ensurepip*) exit 1;; esac', "lacks its venv module"),
    ],
)
def test_make_says_what_is_missing(tmp_path, script, message):
    shutil.copy(ROOT / "Makefile", tmp_path)
    if script:
        (tmp_path / "python").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "python").chmod(0o755)
    command = ["make", ".venv/made", f"PYTHON={tmp_path / 'python'}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0
    assert message in done.stderr


@pytest.fixture(scope="module")
def plain_install(wheel):
    """The bin folder of a new environment that holds the wheel, and no extras."""
    with environment(wheel, pins="dev.txt") as programs:
        yield programs


@pytest.mark.slow
def test_the_wheel_runs_the_demo(plain_install, tmp_path):
    done = run(plain_install / "tfml", "demo", cwd=tmp_path)
    assert done.stderr == ""
    assert float(re.search(r"Collaborative filter +(\d\.\d+)", done.stdout)[1]) <= 0.872
    assert len(list(tmp_path.glob("tfml-demo/*.png"))) == done.stdout.count("Picture: ") > 0


@pytest.mark.slow
def test_the_wheel_grades_a_notebook(plain_install, tmp_path):
    (tmp_path / "class").mkdir()
    nbformat.write(solved("01_kmeans"), tmp_path / "class" / "solved.ipynb")
    run(plain_install / "tfml", "grade", "class", "--sheet", "01", cwd=tmp_path)
    [marks] = pd.read_csv(tmp_path / "marks.csv").to_dict("records")
    assert marks["total"] == marks["out of"] > 0


@pytest.mark.slow
def test_a_git_url_installs_the_same_files(plain_install, checkout, tmp_path):
    def installed():
        listing = run(plain_install / "pip", "show", "--files", "tfml", cwd=tmp_path).stdout
        files = {line for line in listing.splitlines() if re.match(r"  tfml(_\w+)?/", line)}
        return {name for name in files if "__pycache__" not in name}  # pip compiles; uv does not.

    from_wheel, url = installed(), f"git+{checkout.as_uri()}"
    run(plain_install / "pip", "install", "--force-reinstall", "--no-deps", url, cwd=tmp_path)
    assert installed() == from_wheel
    run(plain_install / "tfml", "lab", "mine", "--copy-only", cwd=tmp_path)
    copied = {path.relative_to(tmp_path / "mine") for path in tmp_path.rglob("*.ipynb")}
    shipped = checkout / "notebooks"
    assert copied == {path.relative_to(shipped) for path in shipped.rglob("*.ipynb")}


@pytest.mark.slow
def test_lab_serves_the_copy_and_asks_for_its_token(tmp_path):
    with lab_server(tmp_path) as (server, token):
        assert f"/lab/tree/00_tour.ipynb?token={token}" in (tmp_path / "log").read_text()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        address = f"{server}/api/contents/00_tour.ipynb"
        with direct.open(f"{address}?token={token}", timeout=60) as reply:
            assert reply.status == 200
        with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
            direct.open(address, timeout=60)
        refusal.value.close()
