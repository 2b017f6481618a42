"""The ways in that the README gives, each tried as a newcomer would try it."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from tests.exercises.solved_sheets import solved

ROOT = Path(__file__).parents[1]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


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
def checkout(tmp_path_factory):
    """The working tree, less what git ignores, as a repository of its own."""
    copy = tmp_path_factory.mktemp("checkout")
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listing.stdout.split("\0")):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Copy", cwd=copy)
    return copy


@pytest.fixture(scope="module")
def plain_install(checkout, tmp_path_factory):
    """The bin folder of a new environment that holds the wheel, and no extras."""
    home = tmp_path_factory.mktemp("plain")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", home, cwd=checkout)
    run(sys.executable, "-m", "venv", "venv", cwd=home)
    lock = ROOT / "requirements" / "dev.txt"
    run(home / "venv/bin/pip", "install", "-c", lock, *home.glob("*.whl"), cwd=home)
    yield home / "venv" / "bin"
    shutil.rmtree(home)  # Two gigabytes, which pytest would otherwise keep.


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
        return {line for line in listing.splitlines() if re.match(r"  tfml(_\w+)?/", line)}

    from_wheel, url = installed(), f"git+{checkout.as_uri()}"
    run(plain_install / "pip", "install", "--force-reinstall", "--no-deps", url, cwd=tmp_path)
    assert installed() == from_wheel
    run(plain_install / "tfml", "lab", "mine", "--copy-only", cwd=tmp_path)
    copied = {path.relative_to(tmp_path / "mine") for path in tmp_path.rglob("*.ipynb")}
    shipped = checkout / "notebooks"
    assert copied == {path.relative_to(shipped) for path in shipped.rglob("*.ipynb")}


@pytest.mark.slow
def test_lab_serves_the_copy_and_asks_for_its_token(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "RUNTIME")}
    log = tmp_path / "log"
    with log.open("w") as stream:
        command = [sys.executable, "-m", "tfml", "lab", "mine", "--", *options]
        server = subprocess.Popen(command, cwd=tmp_path, stderr=stream, env=os.environ | private)
    try:
        # The server prints its address a moment before it listens there.
        while not ((token := re.search(r"token=(\w+)\n", log.read_text())) and listening(port)):
            assert server.poll() is None, log.read_text()
            time.sleep(0.2)
        assert f"/lab/tree/00_tour.ipynb?token={token[1]}" in log.read_text()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        address = f"http://127.0.0.1:{port}/api/contents/00_tour.ipynb"
        with direct.open(f"{address}?token={token[1]}", timeout=60) as reply:
            assert reply.status == 200
        with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
            direct.open(address, timeout=60)
        refusal.value.close()
    finally:
        server.terminate()
        server.wait()
