"""Everything that docs/topics.md names exists."""

import re
from operator import attrgetter
from pathlib import Path

import pytest

import tfml
from tfml.exercises import Midterm
from tfml.exercises.catalogue import sheets

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "topics.md").read_text(encoding="utf-8")
ROWS = [line[2:-2].split(" | ") for line in PAGE.splitlines() if re.match(r"\| (?!Topic|-)", line)]
SECTION = r"\[(\d+): ([^]]+)\]\(\.\./notebooks/([\w/]+)\.ipynb\)"
EXERCISE = r"\[`(\w+)`\]\(\.\./notebooks/exercises/ex(\w+)\.ipynb\)"
MIDTERM = r"midterm((?: \d+[a-z])+)"
NOTHING = "–"


def headings(notebook):
    source = (ROOT / "notebooks" / "src" / f"{notebook}.py").read_text(encoding="utf-8")
    return re.findall(r"^# #+ (.*)", source, re.M)


def made_of(cell, *patterns):
    """A cell in any other form would escape the checks."""
    entry = f"(?:{'|'.join(patterns)})"
    return re.fullmatch(f"{entry}(?:, {entry})*", cell)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0])
def test_a_row_names_only_what_exists(row, capsys):
    _, functions, walkthroughs, exercises = row
    assert made_of(functions, r"`[\w.]+`", NOTHING)
    assert made_of(walkthroughs, SECTION)
    assert made_of(exercises, SECTION, EXERCISE, MIDTERM, NOTHING)

    for name in re.findall(r"`(.+?)`", functions):
        found = attrgetter(name)(tfml)
        assert callable(found) or isinstance(found, property)
    for number, heading, notebook in re.findall(SECTION, walkthroughs + exercises):
        assert Path(notebook).name.removeprefix("ex").startswith(number.zfill(2))
        assert heading in headings(notebook)
    for name, sheet in re.findall(EXERCISE, exercises):
        assert name in sheets()[sheet]
    for part in "".join(re.findall(MIDTERM, exercises)).split():
        Midterm(seed=0).ask(int(part[:-1]))
        assert f"  ({part[-1]}) " in capsys.readouterr().out


def test_every_sheet_and_exercise_has_a_topic():
    everything = {
        (name, sheet) for sheet, names in sheets().items() for name in names if sheet[0].isdigit()
    }
    assert set(re.findall(EXERCISE, PAGE)) == everything
    walkthroughs = {name for row in ROWS for *_, name in re.findall(SECTION, row[2])}
    assert walkthroughs == {sheet for _, sheet in everything}
