import pytest

from tfml import cli
from tfml.cli import demo, lab


def test_lab_never_overwrites_and_restores_what_was_deleted(tmp_path):
    cli.main(["lab", str(tmp_path), "--copy-only"])
    tour, other = tmp_path / "00_tour.ipynb", tmp_path / "exercises" / "ex04_gradient_tape.ipynb"
    fresh = other.read_bytes()
    tour.write_text("my work")
    other.unlink()
    cli.main(["lab", str(tmp_path), "--copy-only"])
    assert (tour.read_text(), other.read_bytes()) == ("my work", fresh)


def test_lab_keeps_and_points_to_sheets_that_have_their_earlier_names(tmp_path, capsys):
    earlier = tmp_path / "exercises" / "01_kmeans.ipynb"
    earlier.parent.mkdir()
    earlier.write_text("my work")
    cli.main(["lab", str(tmp_path), "--copy-only"])
    assert earlier.read_text() == "my work"
    assert earlier.with_name("ex01_kmeans.ipynb").exists()
    assert f"such as {earlier}" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["1", "kmeans", "01_kmeans", "ex01", "ex01_kmeans"])
def test_a_sheet_is_found_by_its_number_topic_or_file_name(name, tmp_path):
    cli.main(["sheet", name, "-o", str(tmp_path / "work.ipynb")])
    assert "Exercises 1: k-means" in (tmp_path / "work.ipynb").read_text()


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


def test_the_demo_skips_only_the_sections_that_lack_tensorflow(tmp_path, capsys):
    script = tmp_path / "script.py"
    text = "x = 7\n# ## Tape\nraise ModuleNotFoundError('Advice', name={!r})\n# ## PCA\nprint(x)"
    script.write_text(text.format("tensorflow"))
    demo.run_sections(script)
    assert capsys.readouterr().out == '\nSkipped "Tape", which needs TensorFlow.\n7\n\nAdvice\n'
    script.write_text(text.format("another"))
    with pytest.raises(ModuleNotFoundError) as failure:
        demo.run_sections(script)
    assert failure.traceback[-1].lineno + 1 == 3


def test_no_command_shows_the_help(capsys):
    with pytest.raises(SystemExit):
        cli.main([])
    assert "demo" in capsys.readouterr().out
