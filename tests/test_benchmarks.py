"""The arithmetic of the speed page, on made-up times."""

import re
from pathlib import Path

from benchmarks import report
from benchmarks.__main__ import CHAPTERS
from benchmarks.job import Job, Timing, timed

OURS = Timing("f", "big", "tfml", [9, 0.1, 0.3, 0.2], "J", [1, 2, 30, 4])


def test_a_speed_up_compares_the_medians_of_the_warm_runs_on_one_input():
    peers = [
        Timing("f", "big", "slow", [1], "J", [5]),
        Timing("f", "small", "other", [7], "J", [6]),
    ]
    row = report.beside_peers([OURS], peers).splitlines()[2]
    assert row == "| f | big | 9,000 | 200 | slow 5x | J 3 / 5 |"
    row = report.beside_checkout([OURS], peers[:1]).splitlines()[2]
    assert row == "| f | big | 1,000 | 200 | 0.20 | 5 / 3 |"


def test_each_run_has_its_own_seed():
    job = Job("f", "", lambda seed: 10 * seed, quality="seed", runs=3, budget=float("inf"))
    assert timed(job, "tfml", job.ours).scores == [10, 20, 30]


def test_writing_replaces_one_table_and_keeps_the_words_around_it():
    page = "### a\n\nWhy.\n\n| old |\n| 1 |\n\nAfter.\n\n### ab\n\n| other |\n"
    assert report.placed(page, "a", "| new |") == page.replace("| old |\n| 1 |", "| new |")
    assert report.placed(page, "b", "| new |") == page + "\n### b\n\n| new |\n"


def test_the_speed_page_has_every_chapter():
    page = (Path(__file__).parents[1] / "docs" / "speed.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^### (\w+)$", page, re.M)) == CHAPTERS
