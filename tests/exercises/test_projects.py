import re
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from tests.exercises.solved_sheets import untouched
from tfml.datasets import load_concrete, load_ratings
from tfml.exercises import Project

project_named = cache(Project)
both = pytest.mark.parametrize("name", ["films", "concrete"])


def baseline_of(project):
    return project.baseline(pd.concat([project.train, project.validation]), project.test)


@pytest.mark.parametrize(
    ("name", "load", "keys"), [("films", load_ratings, 2), ("concrete", load_concrete, 7)]
)
def test_the_parts_are_fixed_and_share_no_pair_or_mixture(name, load, keys):
    project, table = project_named(name), load()
    parts = [project.train, project.validation, project.test]
    groups = [len(part.iloc[:, :keys].drop_duplicates()) for part in [table, *parts]]
    assert groups[0] == sum(groups[1:])
    assert sum(map(len, parts)) == len(table)
    assert len(project.test.columns) == len(table.columns) - 1
    assert Project(name).test.equals(project.test)


def test_the_film_baseline_by_hand():
    known = pd.DataFrame({"item": [1, 1, 2], "rating": [2.0, 3.0, 4.0]})
    rows = pd.DataFrame({"item": [2, 9, 1]})
    assert project_named("films").baseline(known, rows).tolist() == [4, 3, 2.5]


def test_the_concrete_baseline_and_its_score_agree_with_numpy():
    project = project_named("concrete")
    known = pd.concat([project.train, project.validation]).to_numpy()
    A, A_new = (
        np.c_[np.ones(len(X)), X[:, :7], np.log(X[:, 7])] for X in (known, project.test.to_numpy())
    )
    predicted = A_new @ np.linalg.lstsq(A, known[:, 8], rcond=None)[0]
    np.testing.assert_allclose(baseline_of(project), predicted, rtol=1e-6)
    error = np.sqrt(np.mean((predicted - project._truth) ** 2))
    assert project.check(predicted).message.count(f"{error:.3f} MPa") == 2


@both
def test_the_baseline_noise_and_small_nudges_do_not_pass(name):
    project, rng = project_named(name), np.random.default_rng(0)
    baseline, truth = baseline_of(project), project._truth
    tries = [baseline, np.full(len(truth), truth.mean()), rng.permutation(truth), 1e200 * baseline]
    tries += [baseline + rng.normal(0, s, len(truth)) for s in np.geomspace(1e-6, 10, 100)]
    tries += [baseline + share * (baseline.mean() - baseline) for share in (0.01, 0.1, 0.3)]
    assert {project.check(each).status for each in tries} == {"wrong"}


@both
def test_it_takes_five_per_cent(name):
    project = project_named(name)
    errors = baseline_of(project) - project._truth
    assert project.check(project._truth + 0.949 * errors).passed
    assert not project.check(project._truth + 0.951 * errors).passed


@both
def test_misshapen_results_are_refused(name):
    project = project_named(name)
    right = project._truth
    for wrong in right[:-1], right[:, None], right[None], 3.5, [], "good", project.test, print:
        assert project.check(wrong).status == "wrong shape"
    for gap in np.nan, np.inf:
        result = project.check(np.r_[right[:3], gap, right[4:]])
        assert not result.passed
        assert "first in row 3" in result.message
    assert project.check(None).status == "not attempted"


def test_lists_and_series_are_taken_and_a_wrong_order_is_pointed_out():
    project = project_named("concrete")
    right = pd.Series(project._truth)
    for each in right.tolist(), right.sort_values(), right.set_axis(project.test["age"]):
        assert project.check(each).passed
    assert "order" in project.check(np.sort(right)).message


def test_an_unknown_project_is_refused():
    with pytest.raises(ValueError, match="films and concrete"):
        Project("film")


@pytest.mark.slow
@pytest.mark.parametrize("sheet", ["12_project_films", "22_project_concrete"])
def test_the_sheet_passes_with_its_folded_solution(sheet, capsys, monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    cells = untouched(sheet).cells
    solution = re.search(r"```python\n(.*?)```", cells[-1].source, re.DOTALL)[1]
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    with plt.rc_context():
        exec(code.replace("# Your model here.", f"\n{solution}"), {})
    assert ": passed." in capsys.readouterr().out
