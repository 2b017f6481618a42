"""Fixtures and helpers for tests that install tfml as a user would, or start its lab."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
UV = sys.executable, "-m", "uv", "--no-python-downloads"


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="session")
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


@pytest.fixture(scope="session")
def wheel(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, cwd=checkout)
    [built] = folder.glob("*.whl")
    return built


@contextlib.contextmanager
def environment(*requirements, pins, python=sys.executable):
    """The bin folder of a new environment. uv links its files, so a second one costs little."""
    with tempfile.TemporaryDirectory() as home:
        run(*UV, "venv", "--seed", "--python", python, "venv", cwd=home)
        lock = ROOT / "requirements" / pins
        run(*UV, "pip", "install", "--python", "venv", "-c", lock, *requirements, cwd=home)
        yield Path(home, "venv", "bin")


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def lab_server(home, python=sys.executable):
    """``tfml lab`` on ``home / "mine"``: its address and token. It logs to ``home / "log"``."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]  # No internet.
    private = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "RUNTIME")}
    log = home / "log"
    with log.open("w") as stream:
        command = [python, "-m", "tfml", "lab", "mine", "--", *options]
        server = subprocess.Popen(command, cwd=home, stderr=stream, env=os.environ | private)
    try:
        # The server prints its address a moment before it listens there.
        while not ((token := re.search(r"token=(\w+)\n", log.read_text())) and _listening(port)):
            assert server.poll() is None, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}", token[1]
    finally:
        server.terminate()
        server.wait()
