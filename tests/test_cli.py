import pytest

from tfml import cli
from tfml.cli import demo, lab


def test_lab_never_overwrites_and_restores_what_was_deleted(tmp_path):
    cli.main(["lab", str(tmp_path), "--copy-only"])
    tour, other = tmp_path / "00_tour.ipynb", tmp_path / "exercises" / "04_gradient_tape.ipynb"
    fresh = other.read_bytes()
    tour.write_text("my work")
    other.unlink()
    cli.main(["lab", str(tmp_path), "--copy-only"])
    assert (tour.read_text(), other.read_bytes()) == ("my work", fresh)


def test_lab_without_jupyter_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(lab, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match="pip install jupyterlab"):
        cli.main(["lab", str(tmp_path)])


def test_a_folder_that_cannot_be_made_is_one_line_of_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match=r"tfml: .*file"):
        cli.main(["demo", str(tmp_path / "file")])


def test_shown_figures_are_saved_in_order(tmp_path):
    script = (
        "import matplotlib.pyplot as plt\nplt.figure('cost'); plt.show(); plt.figure(); plt.show()"
    )
    (tmp_path / "script.py").write_text(script)
    demo.run_saving_pictures(tmp_path / "script.py", tmp_path / "out")
    assert sorted(p.name for p in (tmp_path / "out").iterdir()) == ["01-cost.png", "02-figure.png"]


def test_no_command_shows_the_help(capsys):
    with pytest.raises(SystemExit):
        cli.main([])
    assert "demo" in capsys.readouterr().out
