"""The share of new normal rows that is flagged, and what must be flagged all the same."""

import numpy as np
import pytest

from tfml.anomaly import GaussianAnomalyDetector as Detector
from tfml.anomaly.threshold import threshold


def beside_bells(others):
    return lambda rng, m: np.column_stack([rng.normal(size=(m, 3)), others(rng, m)])


def with_gaps(rng, m):
    X = (rng.normal(size=(m, 5)) + rng.normal(size=(m, 1))) * np.geomspace(1e-4, 1e4, 5)
    return np.where(rng.random(X.shape) < 0.2, np.nan, X)


CROWDS = {
    "rare flags": beside_bells(lambda rng, m: rng.random((m, 40)) < 0.003),
    "many flags": beside_bells(lambda rng, m: rng.random((m, 200)) < 0.02),
    "counts": beside_bells(lambda rng, m: rng.poisson(np.geomspace(0.01, 5, 40), (m, 40))),
    "mostly 0": beside_bells(
        lambda rng, m: rng.exponential(90, (m, 8)) * (rng.random((m, 8)) < 0.02)
    ),
}
TABLES = CROWDS | {
    "skewed": lambda rng, m: rng.lognormal(size=(m, 4)),
    "heavy tails": lambda rng, m: rng.standard_t(4, (m, 3)),
    "gaps": with_gaps,
    "ties": lambda rng, m: rng.normal(0, 2, (m, 3)).round(),
    "only flags": lambda rng, m: rng.random((m, 8)) < np.geomspace(0.004, 0.5, 8),
}


def false_alarms(draw, m, fits, **options):
    rng = np.random.default_rng(0)
    new = draw(rng, 10_000 if m > 1000 else 2000)
    return np.mean([Detector(**options).fit(draw(rng, m)).predict(new).mean() for _ in range(fits)])


def test_the_threshold_by_hand():
    scores = -np.arange(99.0)  # They leave 100 spaces, each of 1%.
    assert threshold(scores, 99, 0.05) == pytest.approx(-94)
    assert threshold(scores, 99, 0.025) == pytest.approx(-96.5)
    assert threshold(scores, 99, 0.01999) == pytest.approx(-97, abs=0.01)  # No jump at the second.
    assert threshold(scores, 99, 0.0001) < threshold(scores, 99, 0.001) < -98


def test_an_exponential_tail_is_continued_at_the_right_rate():
    depths = np.random.default_rng(0).exponential(1000, (3000, 20))
    cuts = np.array([threshold(-(each**2), 20, 0.01) for each in depths])
    assert np.exp(-np.sqrt(-cuts) / 1000).mean() == pytest.approx(0.01, rel=0.25)


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    ("m", "fits", "least", "most"),
    [(20, 25, 0, 1 / 21), (150, 25, 0.003, 0.02), (3000, 4, 0.005, 0.015)],
)
def test_the_rate_holds_on_new_rows(table, m, fits, least, most):
    assert least < false_alarms(TABLES[table], m, fits) < most


@pytest.mark.parametrize("options", [{"covariance_type": "full"}, {"n_components": 3}])
@pytest.mark.parametrize("table", ["rare flags", "skewed", "gaps", "ties"])
def test_the_rate_holds_for_joint_models(table, options):
    rate = false_alarms(TABLES[table], 200, 4, false_alarm_rate=0.05, **options)
    assert 0.025 < rate < 0.07


def test_the_rate_holds_beyond_the_sample():
    draw = beside_bells(lambda rng, m: rng.poisson([0.0002, 0.01, 2], (m, 3)))
    assert false_alarms(draw, 100_000, 1, false_alarm_rate=0.05) == pytest.approx(0.05, abs=0.012)


@pytest.mark.parametrize("options", [{}, {"covariance_type": "full"}, {"n_components": 2}])
@pytest.mark.parametrize("crowd", CROWDS)
def test_no_crowd_of_other_columns_hides_a_wild_measurement(crowd, options):
    rng = np.random.default_rng(0)
    model, wild = Detector(**options).fit(CROWDS[crowd](rng, 500)), CROWDS[crowd](rng, 50)
    wild[:, 0], wild[:25, 3:] = -8, 0
    assert model.predict(wild).all()


def test_hundreds_of_rare_categories_do_not_either():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=300), rng.zipf(2.5, (300, 400))])
    model = Detector(column_kinds=[None] + ["category"] * 400).fit(X)
    assert model.predict([[8] + [1] * 400, [0] + [1] * 400]).tolist() == [1, 0]


@pytest.mark.parametrize("m", [3, 30, 3000])
@pytest.mark.parametrize(("constant", "other"), [(0, 1), (5, 6), (0.1, 0.1001), ("on", "off")])
def test_a_lone_constant_that_changes_is_flagged(m, constant, other):
    X = [[*row, constant] for row in np.random.default_rng(0).normal(size=(m, 1 + m // 10))[:, :40]]
    usual = [0] * (len(X[0]) - 1)
    model = Detector().fit(X)
    assert model.score_samples([[*usual, other]]) < model.score_samples([[*usual, constant]]) - 100
    assert model.predict([[*usual, constant]]) == [0]
    assert m == 3 or model.predict([[*usual, other]]) == [1]


def test_identical_rows_flag_nothing_but_a_change():
    model = Detector().fit([[0.1]] * 3)
    assert model.predict([[0.1], [0.3 - 0.2], [0.2]]).tolist() == [0, 0, 1]


@pytest.mark.parametrize(("m", "times"), [(100, 1), (500, 2), (2000, 8)])
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (0.01, 7), (-50, 0)])
def test_a_far_out_count_is_flagged_although_training_had_it(m, times, unit, offset):
    rng = np.random.default_rng(0)
    grades = np.r_[[99] * times, rng.integers(1, 6, m - times)]
    X = np.column_stack([rng.normal(size=(m, 4)), offset + unit * grades])
    model = Detector()
    assert model.fit_predict(X)[:times].all()
    assert model.column_kinds_[-1] == "count"
    assert model.predict(X[:times]).all()
    assert model.explain(X[:1]).iloc[0, -1] * np.sign(unit) > 8


def test_common_counts_are_not_rare_for_lying_far_apart():
    X = np.tile([[0], [1], [2], [1000], [2000]], (100, 1))
    assert Detector().fit(X).explain(X[:5]).abs().to_numpy().max() < 2


@pytest.mark.parametrize("n_components", [8, "auto"])
def test_copies_of_training_rows_do_not_raise_the_rate(n_components):
    rng = np.random.default_rng(0)
    copies = np.repeat(rng.normal(size=(150, 3)), 4, axis=0)
    model = Detector(n_components=n_components, false_alarm_rate=0.05).fit(copies)
    assert 0.01 < model.predict(rng.normal(size=(3000, 3))).mean() < 0.1


@pytest.mark.parametrize("m", [20, 30])
def test_chance_skew_in_a_few_rows_does_not_hide_a_wild_measurement(m):
    rng, draw = np.random.default_rng(0), beside_bells(lambda rng, m: rng.random((m, 10)) < 0.05)
    wild = [[8] + [0] * 12]
    assert np.mean([Detector().fit(draw(rng, m)).predict(wild) for _ in range(60)]) > 0.9
