import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from tfml.anomaly import GaussianAnomalyDetector as Detector
from tfml.anomaly import Log, Power, precision_recall_f1, select_threshold, train_val_test_split
from tfml.datasets import load_hypothyroid

both_covariances = pytest.mark.parametrize("kind", ["diag", "full"])


def machines(m=400, seed=0):
    z = np.random.default_rng(seed).normal(size=(3, m))
    return pd.DataFrame({"heat": 60 + 5 * z[0], "load": np.exp(z[1]), "hum": z[2]})


@pytest.mark.parametrize("options", [{}, {"covariance_type": "full"}, {"n_components": "auto"}])
def test_estimator_checks(options):
    results = check_estimator(Detector(**options), on_skip=None)
    assert {r["check_name"] for r in results if r["status"] != "passed"} <= {
        "check_array_api_input"
    }


def test_without_transforms_it_is_the_notes_algorithm():
    X = machines()
    model = Detector(transforms=None, epsilon=1e-4).fit(X)
    p = stats.norm(X.mean(), X.std(ddof=0)).pdf(X).prod(axis=1)
    assert_allclose(model.score_samples(X), np.log(p))
    assert_array_equal(model.predict(X), p < 1e-4)


@both_covariances
def test_the_default_threshold_flags_one_in_a_hundred(kind):
    model = Detector(covariance_type=kind).fit(machines(2001))
    assert model.fit_predict(machines(2001)).sum() == 20
    assert 0.005 < model.predict(machines(20_000, seed=1)).mean() < 0.02


@both_covariances
def test_one_outlier_in_a_small_training_set_is_flagged(kind):
    X = machines(50)
    X.loc[7, "heat"] = 500
    assert np.flatnonzero(Detector(covariance_type=kind).fit_predict(X)).tolist() == [7]


@both_covariances
def test_the_threshold_equals_that_of_refitting_without_each_row(kind):
    X, full = np.random.default_rng(0).normal(size=(21, 4)), kind == "full"
    model = Detector(transforms=None, covariance_type=kind, false_alarm_rate=0.1).fit(X)
    drops = []
    for i, row in enumerate(X):
        others = np.delete(X, i, axis=0)
        Sigma = np.cov(others.T, bias=True) if full else np.diag(others.var(axis=0))
        gap = row - others.mean(axis=0)
        drops.append(gap @ np.linalg.solve(Sigma, gap) / 2)
    peak = model.score_samples([model.mu_])[0]
    second, third = sorted(drops)[-2], sorted(drops)[-3]  # 10% of 22 spaces is 2.2.
    assert model.log_epsilon_ == pytest.approx(peak - (0.8 * second + 0.2 * third))
    assert set(np.flatnonzero(model.fit_predict(X))) == set(np.argsort(drops)[-2:])


@pytest.mark.parametrize(("kind", "n"), [("full", 30), ("diag", 400)])
def test_false_alarms_on_new_data_after_a_small_training_set(kind, n):
    rng = np.random.default_rng(0)
    model = Detector(transforms=None, covariance_type=kind, false_alarm_rate=0.05)
    rates = [
        model.fit(rng.normal(size=(81, n))).predict(rng.normal(size=(200, n))).mean()
        for _ in range(30)
    ]
    assert np.mean(rates) == pytest.approx(0.05, abs=0.02)


@pytest.mark.parametrize("draw", ["lognormal", "exponential"])
def test_chosen_transforms_do_not_inflate_false_alarms_on_small_wide_data(draw):
    draw, model = getattr(np.random.default_rng(7), draw), Detector()
    rates = [
        model.fit(draw(size=(50, 200))).predict(draw(size=(200, 200))).mean() for _ in range(12)
    ]
    assert 0.002 < np.mean(rates) < 0.02
    assert model.predict(draw(size=(100, 200)) * 4).mean() > 0.9


def test_a_small_sets_flags_skip_known_anomalies():
    X, y = machines(60), np.isin(np.arange(60), [0, 1, 30])
    X.loc[[0, 7], "heat"] = 500
    assert np.flatnonzero(Detector().fit_predict(X, y)).tolist() == [0, 7]


def test_labels_follow_a_frames_index():
    X = machines().set_axis([f"m{i}" for i in range(400)])
    y = (X["hum"] > 1.5).astype("Int8")
    shuffled = y.sample(frac=1, random_state=0)
    model, other = (Detector().fit(X, each).tune_threshold(X, each) for each in (y, shuffled))
    assert model.log_epsilon_ == other.log_epsilon_
    assert model.evaluate(X, shuffled) == model.evaluate(X, y)
    assert model.missed_anomalies(X, shuffled).equals(model.missed_anomalies(X, y))
    assert precision_recall_f1(y, shuffled) == (1, 1, 1)
    assert select_threshold(shuffled, -X["hum"])[1] == 1
    _, X_val, y_val, _, _ = train_val_test_split(X, shuffled, 0)
    assert y_val.equals(y[X_val.index])


@pytest.mark.parametrize("dtype", ["boolean", "Float64", "category", object])
def test_labels_of_any_type(dtype):
    assert Detector().fit([[1], [3], [100]], pd.Series([0, 0, 1]).astype(dtype)).mu_ == [2]


def test_labels_left_as_text_are_not_ignored():
    with pytest.raises(ValueError, match="y holds text"):
        Detector().fit([[1], [3], [100]], pd.Series(["0", "0", "1"]))


@both_covariances
def test_rare_flags_do_not_silence_the_detector(kind):
    X = np.column_stack([machines(100), np.eye(100, 5)])
    model = Detector(covariance_type=kind).fit(X)
    assert model.predict([[160, 1, 0, 0, 0, 0, 0, 0]]) == [1]


@pytest.mark.parametrize("y", [[0, 0, 1, np.nan], pd.array([0, 0, 1, None], dtype="Int64")])
def test_a_missing_label_does_not_turn_the_anomalies_normal(y):
    with pytest.raises(ValueError, match=r"y holds a missing value.*row 3"):
        Detector().fit([[1], [3], [100], [2]], y)


def test_default_ranking_of_hypothyroid_patients():
    patients = load_hypothyroid().dropna()
    X, y = patients.drop(columns="ill"), patients["ill"]
    log_p = Detector().fit(X[::2], y[::2]).score_samples(X[1::2])
    assert average_precision_score(y[1::2], -log_p) > 0.78


def test_labelled_anomalies_are_left_out_of_training():
    X, y = [[1], [3], [100]], [0, 0, 1]
    assert Detector().fit(X, y).mu_ == [2]


def test_tuning_puts_epsilon_between_the_classes():
    model = Detector().fit([[-1], [1]]).tune_threshold([[0], [1], [7], [9]], [0, 0, 1, 1])
    assert model.log_epsilon_ == pytest.approx(stats.norm.logpdf(5))
    assert model.evaluate([[4], [4], [6], [6]], [1, 0, 1, 1]) == pytest.approx((1, 2 / 3, 0.8))
    assert model.tune_threshold([[2]], [1]).predict([[2]]) == [1]


def test_transforms_come_from_the_training_data_alone():
    model, new = Detector().fit(machines()), machines(50, seed=1) * 3
    assert [each is not None for each in model.transforms_] == [False, True, False]
    alone = [model.score_samples(new[i : i + 1])[0] for i in range(len(new))]
    assert_allclose(model.score_samples(new), alone)


@both_covariances
@pytest.mark.parametrize("transforms", ["auto", {"load": Log()}, {1: Power(0.5), 0: Power(3)}])
def test_values_outside_a_domain_are_flagged(kind, transforms):
    model = Detector(transforms=transforms, covariance_type=kind).fit(machines())
    new = [[60, -20, 0], [60, -1e300, 0], [1e300, 1e300, -1e300]]
    assert np.isfinite(model.score_samples(new)).all()
    assert model.predict(new).all()


@both_covariances
def test_mixed_scales(kind):
    X = np.random.default_rng(0).normal(size=(500, 2)) * [1e7, 0.01]
    assert Detector(covariance_type=kind).fit(X).predict([[0, 10], [1e7, 0]]).tolist() == [1, 0]


@both_covariances
@pytest.mark.parametrize("value", [0.1, 0, 1.7e9])
def test_a_constant_column_flags_any_other_value(kind, value):
    model = Detector(covariance_type=kind).fit(machines().assign(hum=value))
    new = [[60, 1, value], [60, 1, value + 0.001]]
    assert np.isfinite(model.score_samples(new)).all()
    assert model.predict(new).tolist() == [0, 1]
    assert model.explain(new)["hum"][0] == 0


def test_the_full_covariance_sees_a_broken_relation():
    X = machines().assign(twin=lambda X: 2 * X["heat"])
    new = [[63, 1, 0, 126], [63, 1, 0, 114]]
    assert Detector().fit(X).predict(new).tolist() == [0, 0]
    model = Detector(covariance_type="full").fit(X)
    assert model.predict(new).tolist() == [0, 1]
    assert set(model.explain(new).iloc[1].abs().nlargest(2).index) == {"heat", "twin"}


def test_explain_with_the_full_covariance_is_a_regression_residual():
    X = machines().assign(hum=lambda X: X["hum"] + X["heat"])
    others = np.column_stack([X[["heat", "load"]], np.ones(len(X))])
    residual = X["hum"] - others @ np.linalg.lstsq(others, X["hum"])[0]
    z = Detector(transforms=None, covariance_type="full").fit(X).explain(X)
    assert_allclose(z["hum"], residual / residual.std(ddof=0), atol=1e-5)


def test_explanations_and_misses_keep_their_labels():
    model = Detector(epsilon=1e-4).fit(pd.DataFrame({"a": [-1, 1], "b": [8, 12]}))
    new = pd.DataFrame({"b": [12, 0, 10, 10], "a": [1, 0, 0, 2]}, index=list("wxyz"))
    assert model.explain(new).loc["x"].to_dict() == {"a": 0, "b": -5}
    missed = model.missed_anomalies(new, [1, 1, 1, 0])
    assert missed.index.tolist() == ["y", "w"]
    assert missed.loc["w"].to_dict() == pytest.approx({"a": 1, "b": 12, "log_p": -3.531024})
    assert model.missed_anomalies(new, [0, 1, 0, 0]).empty


def test_any_container_and_a_pipeline():
    X = (machines() * 10).round()
    model = Detector().fit(X)
    for same in X.to_numpy().tolist(), X.astype("Int16"):
        assert_array_equal(Detector().fit(same).score_samples(same), model.score_samples(X))
    scaled = make_pipeline(StandardScaler(), Detector())
    assert_array_equal(scaled.fit_predict(X), model.fit_predict(X))
    assert_array_equal(scaled.predict(X), model.predict(X))
    with pytest.raises(ValueError, match="missing: 'hum'"):
        model.predict(X[["heat", "load"]])


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({"column_kinds": "measurement"}, machines().assign(hum=np.nan), "'hum'.*only gaps"),
        ({}, machines().assign(hum=np.inf), "'hum'.*infinity"),
        ({}, machines().astype({"hum": str}), "'hum'.*text"),
        ({"transforms": {"hum": Log()}}, machines().assign(hum="low"), "'hum'.*text"),
        ({"n_components": 0}, machines(), "n_components"),
        ({"n_components": "many"}, machines(), "n_components"),
        ({"n_components": 9}, machines(8), "more than the 8 examples"),
        ({"false_alarm_rate": 0}, machines(), "false_alarm_rate"),
        ({}, machines() * [1, 1, 1e200], "'hum'.*too large"),
        ({}, machines() * [1, 1, 1e-200], "'hum'.*too small"),
        ({"covariance_type": "full"}, machines(4), "more than 4 examples"),
        ({"covariance_type": "tied"}, machines(), "covariance_type"),
        ({"false_alarm_rate": 5}, machines(), "false_alarm_rate"),
        ({"epsilon": -20}, machines(), "epsilon"),
        ({"transforms": "log"}, machines(), "transforms must be"),
        ({"transforms": {"noise": Log()}}, machines(), "names 'noise'"),
        ({"transforms": {"load": np.log}}, machines(), r"must be tfml.anomaly's Log"),
        ({"transforms": {"hum": Log(1)}}, machines(), "'hum' goes down to.*larger c"),
    ],
)
def test_bad_input_is_named(options, X, message):
    with pytest.raises(ValueError, match=message):
        Detector(**options).fit(X)


def test_saving(check_saving):
    X = machines()
    model = Detector(transforms={"load": Log(0.1), "heat": Power(2, -30)}, covariance_type="full")
    model.fit(X).tune_threshold(X, X["hum"] > 2)
    check_saving(model, lambda m: [*m.score_samples(X.iloc[:4, ::-1]), m.log_epsilon_])
