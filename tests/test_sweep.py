"""The arithmetic of the speed table, on made-up times. Nothing is timed here."""

import re
from pathlib import Path

from benchmarks.sweep.public import uncovered
from benchmarks.sweep.standings import standings
from benchmarks.sweep.tables import page


def record(name, library, warm, size="usual", first=None, **quality):
    times = {"library": library, "size": size, "first": first, "warm": warm}
    return {"name": name, "cause": "Why.", "usual": "", "shape": size} | times | quality


def test_the_worst_input_and_the_fastest_peer_decide():
    ahead = [record("f", "tfml", 1), record("f", "slow", 9), record("f", "quick", 3)]
    mixed = [record("g", "tfml", 1), record("g", "quick", 5)]
    mixed += [record("g", "tfml", 4, "small"), record("g", "quick", 1, "small")]
    g, f, alone = standings([record("a", "tfml", 1), *ahead, *mixed])
    assert (g.worst(), f.worst(), alone.contested) == (0.25, 3, [])
    assert "| `g` |  | 1 s | quick | 0.25 | 5.0 |  |  |  | 1 |\n\n1. Why." in page([g, f, alone])


def test_a_first_call_loses_only_by_more_than_noise():
    for ours, loses in (0.002, False), (0.2, True):
        both = [record("f", "tfml", 1, first=ours), record("f", "peer", 1, first=0.001)]
        assert standings(both)[0].loses() is loses


def test_quality_is_reported():
    def table(ours, theirs):
        return page(standings([record("f", "tfml", 1, **ours), record("f", "peer", 2, **theirs)]))

    assert "| Same |" in table({"answer": [1, 2]}, {"answer": [1, 2.0001]})
    assert "Differs" in table({"answer": [1, 2]}, {"answer": [1, 3]})
    assert "RMSE -10%" in table({"score": ["RMSE", 1.1, False]}, {"score": ["RMSE", 1, False]})


def test_the_speed_page_has_every_public_call_and_a_cause_for_every_loss():
    text = (Path(__file__).parents[1] / "docs" / "speed.md").read_text(encoding="utf-8")
    assert {"pca.pca_fit", "cluster.KMeans.predict", "load"} <= set(uncovered([]))
    assert uncovered(re.findall(r"^\| `(.+?)` \|", text, re.M)) == []
    assert re.findall(r"\*\*(No cause|Differs)", text) == []
