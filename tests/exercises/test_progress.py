import re
import subprocess
import sys
from pathlib import Path

import pytest

from tfml.exercises import check, progress


def sq_dist(a, b):
    return (a - b) @ (a - b)


def shown(capsys, sheet="07"):
    capsys.readouterr()
    progress(sheet)
    return capsys.readouterr().out


@pytest.mark.parametrize("sign", [".tfml-lab", "00_tour.ipynb"])
def test_every_folder_of_a_lab_has_the_same_record(sign, tmp_path, monkeypatch, capsys):
    folders = [tmp_path / "lab" / name for name in ("", "exercises", "exercises/a/b/c", "notes")]
    for folder in folders:
        folder.mkdir(parents=True)
    (folders[0] / sign).touch()
    (folders[0] / ".tfml-progress").write_text("sq_dist known mistake\n")
    (folders[1] / ".tfml-progress").write_text("distortion passed\n")
    monkeypatch.chdir(folders[2])
    check(sq_dist)
    for folder in folders:
        monkeypatch.chdir(folder)
        assert re.search(r"sq_dist +passed  \(\d{4}-\d\d-\d\d \d\d:\d\d\)", shown(capsys))
        assert "passed  (date unknown)" in shown(capsys, 1)
        assert shown(capsys, None).count("last checked") == 1
    monkeypatch.chdir(tmp_path)
    assert "0 of 3 done" in shown(capsys)


@pytest.mark.parametrize("stop", ["raise KeyboardInterrupt", "os._exit(1)"])
def test_a_check_that_never_ends_takes_back_a_pass(stop, capsys):
    check(sq_dist)
    assert Path(".tfml-progress").exists()
    code = f"import os, tfml.exercises as e\ndef sq_dist(a, b): {stop}\ne.check(sq_dist)"
    subprocess.run([sys.executable, "-c", code], check=False, capture_output=True, timeout=60)
    assert re.search(r"sq_dist +interrupted.*0 of 3 done", shown(capsys), re.S)
