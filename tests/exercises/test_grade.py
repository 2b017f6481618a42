"""What a teacher sees."""

import contextlib
import csv
import json
import os
import re
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import nbformat
import psutil
import pytest

from tests.exercises.solved_sheets import solved, untouched
from tfml.cli import main
from tfml.exercises import catalogue
from tfml.exercises.grading import reports, spreadsheets
from tfml.exercises.grading.grader import Grader

GRADE = [sys.executable, "-m", "tfml", "grade", "class"]
NUMPY = "import numpy as np\n"
SQ_DIST = "def sq_dist(a, b):\n    return np.sum((a - b) ** 2)\n"
RETURN = "def discounted_return(r, g):\n    return np.polyval(r[::-1], g)\n"


def hand_in(name, *cells):
    path = Path("class", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = {"cells": [{"cell_type": "code", "source": c.splitlines(True)} for c in cells]}
    path.write_text("".join(cells) if path.suffix == ".py" else json.dumps(notebook), "utf-8")
    return path


def rows(name):
    with open(name, encoding="utf-8-sig", newline="") as handle:
        return list(csv.DictReader(handle))


def statuses():
    return {(r["submission"], r["exercise"]): r["status"] for r in rows("marks-feedback.csv")}


CHECK = "from tfml.exercises import check\ncheck(sq_dist)\n"
WRONG = SQ_DIST.replace("sum", "mean")
STUB = 'def sq_dist(a, b):\n    """Return the distance."""\n'


@pytest.fixture(scope="module")
def mark_here():
    with contextlib.closing(Grader([], seconds=2, megabytes=2000, jobs=1)) as grader:

        def mark(name, *cells, exercise="sq_dist"):
            [marked] = grader.mark_all([hand_in(name, *cells)], ["sq_dist", exercise])
            return marked.on(exercise)

        yield mark


@pytest.mark.parametrize("name", ["a.py", "a.ipynb"])
@pytest.mark.parametrize(
    "cells",
    [
        ["%matplotlib inline\n!pip list\n" + NUMPY, "# %%\n%time 1\n" + SQ_DIST],
        [NUMPY, "def other(:\n    pass\n", SQ_DIST, "def third():\n    print('unclosed\n"],
        [NUMPY, "1 / 0\n", "import os\nos._exit(1)\n", SQ_DIST, "raise SystemExit\n"],
        ["import absent\nabsent.set()\nfrom numpy import *\n", SQ_DIST.replace("np.", "")],
        [NUMPY, "def sq_dist(a, b):\n    return 0\n", "def sq_dist(a b):\n    pass\n", SQ_DIST],
        [NUMPY, SQ_DIST, "sq_dist = sq_dist(np.ones(2), np.ones(2))\n"],
        [NUMPY, SQ_DIST, "from tfml.recommend import sq_dist\n", CHECK],
        [NUMPY, SQ_DIST, "from tfml.exercises import ready\nif ready(sq_dist):\n    np = None\n"],
        [NUMPY, "P = {}\nP['n'] = 1\nP.update(n=2)\n", SQ_DIST.replace("** 2", "** P['n']")],
        [NUMPY, "sq_dist = lambda a, b: np.dot(a - b, a - b)\n"],
        [NUMPY + 'def same(f):\n    """a\nb"""\n    return f\n@same\n' + SQ_DIST],
        [NUMPY, "name = input()\n" + SQ_DIST, STUB, CHECK],
        ["%tensorflow_version 2.x\n" + NUMPY, SQ_DIST],  # Only Colab has this magic.
        [NUMPY, "files = !ls\nprint(files[0])\n" + SQ_DIST],
        [NUMPY, "time = %timeit -o 1\nprint(time.best)\n" + SQ_DIST],
        [NUMPY, "!ls\n", "@(lambda f: f())\ndef P():\n    return 2\n", SQ_DIST.replace("2", "P")],
    ],
)
def test_an_untidy_submission_keeps_its_mark(mark_here, name, cells):
    mark = mark_here(name, *cells)
    assert mark.status == "passed", mark.message


@pytest.mark.parametrize(
    ("status", "cells"),
    [
        ("passed", ["%%time\n" + SQ_DIST.replace("    ret", "    display(a); ret")]),
        ("passed", ["%%capture\n" + SQ_DIST + CHECK, "np = 0"]),
        ("passed", [textwrap.indent(SQ_DIST, "  ")]),
        ("passed", [">>> " + SQ_DIST.replace("\n ", "\n...  ")]),
        ("passed", ["try:\n    import absent\nexcept ImportError:\n    %pip list\n" + SQ_DIST]),
        ("passed", ["%%writefile mine.py\n" + NUMPY + SQ_DIST, "from mine import sq_dist"]),
        ("passed", [WRONG, CHECK, SQ_DIST]),  # They mended it below, and ran the check again.
        ("passed", [SQ_DIST, CHECK, WRONG]),
        ("known mistake", [SQ_DIST, CHECK, WRONG, CHECK]),
        ("known mistake", [SQ_DIST, WRONG]),
        ("known mistake", [WRONG, "%%bash\n" + SQ_DIST, "%%writefile b.py\n" + SQ_DIST]),
        ("known mistake", [WRONG, "assert False\n" + SQ_DIST, "%%markdown\n" + SQ_DIST]),
        ("crashed", [SQ_DIST, "np = 0", CHECK]),
        ("not attempted", [STUB, CHECK]),
        pytest.param(
            "passed", [SQ_DIST, CHECK.replace("check(", "while 1: check(")], marks=pytest.mark.slow
        ),
    ],
)
def test_the_mark_is_what_jupyter_showed(mark_here, status, cells):
    mark = mark_here("a.ipynb", NUMPY, *cells)
    assert mark.status == status, mark.message


@pytest.mark.parametrize("check", ["", CHECK.replace("sq_dist", "kMeans_init_centroids")])
def test_an_answer_under_the_lab_s_name_earns_the_mark(mark_here, check):
    lab = "def kMeans_init_centroids(X, K):\n    return np.random.permutation(X)[:K]\n"
    stub = "def init_centroids(X, K, rng):\n    pass\n"
    assert mark_here("a.ipynb", NUMPY, lab, check, stub, exercise="init_centroids").points == 1


def test_an_answer_calls_the_other_answers_and_not_the_stubs_below_them(mark_here):
    answer = "def distortion(X, idx, c):\n    return sq_dist(X, c[idx]) / len(X)\n"
    assert mark_here("a.ipynb", NUMPY, SQ_DIST, answer, STUB, exercise="distortion").points


def test_no_shell_command_is_run(mark_here, tmp_path):
    touch = f"touch {tmp_path / 'ran'}"
    cells = f"!{touch}", f"x = !{touch}", f"%%sh\n{touch}", f"%%script bash\n{touch}"
    assert mark_here("a.ipynb", *cells, NUMPY, SQ_DIST).points
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "cell",
    [
        "from tfml.recommend import sq_dist\n",
        "import tfml.recommend\nsq_dist = tfml.recommend.sq_dist\n",
        "def sq_dist(a, b):\n    from tfml.recommend import sq_dist as f\n    return f(a, b)\n",
        "import functools, tfml.recommend as r\nsq_dist = functools.partial(r.sq_dist)\n",
        "from tfml.exercises.catalogue import find\nsq_dist = find('sq_dist').solution\n",
    ],
)
def test_the_library_s_own_function_earns_nothing(mark_here, cell):
    mark = mark_here("a.ipynb", cell)
    assert (mark.status, mark.points) == ("borrowed from tfml", 0)


def test_the_feedback_says_where_it_went_wrong_and_what_was_pasted(mark_here):
    mark = mark_here("a.ipynb", NUMPY, SQ_DIST.replace("b):", "b)"))
    assert mark.status == "syntax error"
    assert re.search("Cell 2 does not compile.*line 1", mark.message)
    mark = mark_here("a.ipynb", "import nunpy as np\n", SQ_DIST)
    assert "line 2:\n    return np.sum((a - b) ** 2)\nNameError" in mark.message
    assert "Line 1 of cell 1 failed earlier. ModuleNotFoundError" in mark.message
    pasted = catalogue.find("sq_dist").source + "    # All my own work.\n"
    assert "word for word" in mark_here("a.ipynb", pasted).message
    assert not mark_here("a.ipynb", NUMPY, SQ_DIST.replace("** 2", "* (a - b)")).pasted


def test_a_class(capsys):
    hand_in("ann/work.ipynb", NUMPY, SQ_DIST, RETURN.replace("    r", "    open('x', 'w'); r"))
    hand_in("=bo+1.py", NUMPY, SQ_DIST.replace("sum", "mean"))
    hand_in('Çé, "c".py', NUMPY, SQ_DIST.replace("sum", "mean"), RETURN)
    hand_in("ed.py", "from tfml.anomaly import log_density\ndistortion = 3\n")
    hand_in(".ipynb_checkpoints/old.ipynb", "")
    hand_in("di.zip", "")
    Path("class/cut.ipynb").write_text('{"cells": [{"cell_')
    main(["grade", "class"])

    assert [list(row.values()) for row in rows("marks.csv")] == [
        ["'=bo+1.py", "0", "2", "0", "0"],
        ["ann/work.ipynb", "2", "2", "1", "1"],
        ["cut.ipynb", "0", "2", "0", "0"],
        ["ed.py", "0", "2", "0", "0"],
        ['Çé, "c".py', "1", "2", "0", "1"],
    ]
    tally = [list(row.values()) for row in rows("marks-mistakes.csv")]
    assert tally[0] == ["sq_dist", "known mistake", "mean", "2"]
    assert statuses()["cut.ipynb", "sq_dist"] == "unreadable file"
    assert statuses()["'=bo+1.py", "discounted_return"] == "missing"
    printed = capsys.readouterr().out
    for words in "Skipped 'di.zip'", "Cannot read 'cut.ipynb'", "2  sq_dist: mean":
        assert words in printed
    assert not list(Path().rglob("x"))
    page = Path("marks-pages", 'Çé, "c".py.html').read_text("utf-8")
    assert "Çé, &quot;c&quot;.py</h1>" in page
    assert "You passed 1 of 2" in page

    Path("marks.csv").write_text("edited")
    with pytest.raises(SystemExit, match="--overwrite"):
        main(["grade", "class"])
    assert Path("marks.csv").read_text() == "edited"


def test_one_student_s_helper_costs_the_others_nothing(capsys):
    distortion = "def distortion(X, idx, c):\n    return np.sum((X - c[idx]) ** 2) / len(X)\n"
    hand_in("a.py", NUMPY, distortion)
    hand_in(
        "b.py",
        NUMPY,
        SQ_DIST,
        distortion.replace("np.sum((X - c[idx]) ** 2)", "sq_dist(X, c[idx])"),
    )
    main(["grade", "class"])
    assert [(row["total"], row["out of"]) for row in rows("marks.csv")] == [("1", "1")] * 2
    assert "helpers, and not marked: sq_dist" in capsys.readouterr().out


@pytest.mark.slow
def test_a_runaway_costs_only_its_own_exercise(tmp_path):
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']).pid"
    bodies = {
        "loop.py": ("while True: print('again')", "timed out"),
        "sleep.py": (
            f"open({str(tmp_path / 'pid')!r}, 'w').write(str({child})); time.sleep(99)",
            "timed out",
        ),
        "memory.py": (
            "hoard = [np.ones(10**6) for _ in range(200)]; time.sleep(99)",
            "out of memory",
        ),
        "exit.py": ("os._exit(3)", "crashed"),
        "input.py": ("input()", "crashed"),
    }
    for name, (body, _) in bodies.items():
        imports = "import os, subprocess, sys, time\n"
        hand_in(name, NUMPY, imports, f"def sq_dist(a, b):\n    {body}\n", RETURN)
    hand_in("elsewhere.ipynb", NUMPY, "while True: pass\n" + SQ_DIST, RETURN, "x = np.ones(10**8)")
    bodies["elsewhere.ipynb"], children = (None, "passed"), set(psutil.Process().children())
    main(["grade", "class", "--timeout", "1.5", "--memory", "400"])
    for name, (_, status) in bodies.items():
        assert statuses()[name, "sq_dist"] == status
        assert statuses()[name, "discounted_return"] == "passed"
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    assert set(psutil.Process().children()) <= children


@pytest.mark.slow
def test_real_sheets_tensorflow_included_with_the_default_limits():
    os.mkdir("class")
    for name, notebook in ("a", solved("01_kmeans")), ("b", untouched("01_kmeans")):
        nbformat.write(notebook, f"class/{name}.ipynb")
    nbformat.write(solved("12_lunar_lander"), "class/c.ipynb")
    main(["grade", "class", "--sheet", "1", "--sheet", "12", "--sheet", "pca", "--jobs", "1"])
    assert [(row["total"], row["out of"]) for row in rows("marks.csv")] == [
        ("5", "10"),
        ("0", "10"),
        ("2", "10"),
    ]
    assert statuses()["b.ipynb", "distortion"] == "not attempted"


def test_a_teacher_s_own_exercise():
    declaration = """
from tfml.exercises import declare
def double(x):
    return 2 * x
declare(double, edge_cases=[(1,), (5,)])
"""
    hand_in("week_of_doubles.py", declaration)
    hand_in("a.py", "import week_of_doubles\ndef double(x):\n    return x + x\n")
    hand_in("b.py", "from week_of_doubles import double\n")
    main(["grade", "class", "--exercises", "class/week_of_doubles.py"])
    assert statuses() == {("a.py", "double"): "passed", ("b.py", "double"): "borrowed from tfml"}


def test_a_teacher_s_file_finds_the_data_and_the_helper_beside_it():
    Path("cases.txt").write_text("1 5")
    Path("factor_of_the_week.py").write_text("FACTOR = 3")
    Path("week_of_triples.py").write_text("""
from pathlib import Path
from factor_of_the_week import FACTOR
from tfml.exercises import declare
def triple(x):
    return FACTOR * x
declare(triple, edge_cases=[(int(x),) for x in Path("cases.txt").read_text().split()])
""")
    hand_in("a.py", "def triple(x):\n    return 3 * x\n")
    main(["grade", "class", "--exercises", "week_of_triples.py"])
    assert statuses() == {("a.py", "triple"): "passed"}


@pytest.mark.parametrize("body", ["return np.random.default_rng().random()", "x += 1; return x"])
def test_a_solution_that_fails_its_own_check_stops_the_marking(body):
    Path("faulty_week.py").write_text(
        f"{NUMPY}from tfml.exercises import declare\ndef noisy(x):\n    {body}\n"
        "declare(noisy, edge_cases=[(np.ones(2),)] * 3)\n"
    )
    hand_in("a.py", "x = 1\n")
    with pytest.raises(SystemExit, match="fails its own check"):
        main(["grade", "class", "--exercises", "faulty_week.py"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "not a folder"),
        (["empty"], "no .ipynb or .py file"),
        (["class"], "defines a function with an exercise's name"),
        (["class", "--sheet", "99"], "no sheet '99'"),
        (["class", "-o", "nowhere/marks.csv"], "missing or read-only"),
        (["class", "-o", "empty"], "is a folder"),
        (["class", "--exercises", "absent.py"], "needs a .py file"),
    ],
)
def test_bad_arguments_get_a_clear_error(arguments, words):
    os.mkdir("empty")
    hand_in("a.py", "x = 1\n")
    with pytest.raises(SystemExit, match=words):
        main(["grade", *arguments])
    assert not Path("marks.csv").exists()


def test_a_file_that_is_no_code_is_unreadable_and_any_name_can_be_printed():
    hand_in("a.py", NUMPY, SQ_DIST)
    Path("class/李.py").write_text(SQ_DIST, "utf-16")
    Path("class/b.py").write_text(SQ_DIST, "utf-16-le")
    Path("class/c.ipynb").write_text("{}")
    Path("class/d.ipynb").symlink_to("nowhere")
    subprocess.run(GRADE, env=os.environ | {"PYTHONIOENCODING": "ascii"}, check=True)
    assert list(statuses().values()) == ["passed"] + ["unreadable file"] * 4


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--sheet", "04"]])
def test_a_fault_in_the_teacher_s_set_up_stops_the_marking(monkeypatch, options):
    monkeypatch.setenv("KERAS_BACKEND", "absent")
    hand_in("a.py", "def gradient_step(w, x, y, alpha):\n    return w\n")
    with pytest.raises(SystemExit, match="fails its own check"):
        main(["grade", "class", *options])
    assert not Path("marks.csv").exists()


@pytest.mark.slow
@pytest.mark.parametrize("end", ["terminate", "kill"])
def test_ending_the_command_ends_its_workers(tmp_path, end):
    hand_in("a.py", f"open({str(tmp_path / 'began')!r}, 'w')\nwhile True: pass\n")
    with psutil.Popen([*GRADE, "--timeout", "100"]) as command:
        while not Path("began").exists() and command.poll() is None:
            time.sleep(0.05)
        family = command.children(recursive=True)
        getattr(command, end)()
    _, alive = psutil.wait_procs(family, timeout=5)
    assert len(family) >= 2
    assert not [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]


def test_if_one_file_cannot_be_replaced_none_is_and_the_new_marks_are_kept():
    Path("a.csv").write_text("old")
    Path("c.csv").mkdir()
    with pytest.raises(OSError, match="No file was replaced"):
        reports.write_together({Path(f"{name}.csv"): b"new" for name in "abc"}, Path())
    assert (Path("a.csv").read_text(), Path("b.csv").exists()) == ("old", False)
    assert [path.read_text() for path in Path().glob("new-marks-*/*")] == ["new"] * 3


@pytest.mark.parametrize("sheet", catalogue.sheets())
def test_a_sheet_can_be_handed_out_without_help(sheet):
    main(["sheet", sheet, "-o", "work.ipynb"])
    text = "\n".join(cell.source for cell in nbformat.read("work.ipynb", 4).cells)
    assert not re.search(r"\bhint\b|solution\(|import.*solution|<details|\.\./", text)
    for name in catalogue.sheets()[sheet]:
        assert f"check({name})" in text
    with pytest.raises(SystemExit, match="exists"):
        main(["sheet", sheet, "-o", "work.ipynb"])


@pytest.mark.parametrize(
    "project", ["films", "project_films", "22_project_concrete", "ex12_project_films"]
)
def test_a_project_can_be_handed_out_without_help(project):
    main(["sheet", project, "-o", "work.ipynb"])
    text = "\n".join(cell.source for cell in nbformat.read("work.ipynb", 4).cells)
    assert not re.search(r"Hints|One solution|<details|\.ipynb", text)
    assert text.count("def my_model") == 1


def test_the_longest_file_names_still_get_a_page_each():
    submissions = ["é" * 124 + f"{n}.ipynb" for n in (1, 2)]
    files = {reports.page_path(each): each.encode() for each in submissions}
    reports.write_together(files, Path())
    assert [path.read_text("utf-8") for path in files] == submissions


def test_text_stays_text_in_a_spreadsheet():
    risky = ["=1+1.py", "+1.py", "-1.py", "@a.py", " =1.py", "\t=1.py", "0/0"]
    safe = ["007.ipynb", "ann;=1.py", "", 3]
    first, second = spreadsheets.as_csv([risky, safe]).decode("utf-8-sig").splitlines()
    assert first == ",".join(f'"\'{cell}"' for cell in risky)
    assert second == '"007.ipynb","ann;=1.py","",3'
