"""Tables as they come: flags, counts, categories, gaps and labels."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.model_selection import KFold, cross_val_score

from tfml.anomaly import GaussianAnomalyDetector as Detector
from tfml.anomaly import (
    Power,
    log_frequency,
    precision_recall_f1,
    select_threshold,
    train_val_test_split,
)
from tfml.anomaly.frequencies import Frequencies, both_tallies, tally
from tfml.anomaly.gaussian import Gaussian

every_model = pytest.mark.parametrize(
    "options", [{}, {"covariance_type": "full"}, {"n_components": 2}], ids=["diag", "full", "two"]
)


def orders(m=600, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "price": rng.normal(5000, 800, m),
            "weight": np.where(rng.random(m) < 0.1, np.nan, rng.normal(0.02, 0.001, m)),
            "items": rng.poisson(2, m),
            "gift": rng.random(m) < 0.1,
            "country": rng.choice(["fr", "de", "es", None], m, p=[0.6, 0.25, 0.1, 0.05]),
        }
    )


def order(**changes):
    usual = {"price": 5000, "weight": 0.02, "items": 2, "gift": False, "country": "fr"}
    return pd.DataFrame([usual | changes])


def test_smoothing_by_hand():
    assert np.exp(log_frequency(3, 10, np.log(0.25), 2)) == pytest.approx(3.5 / 12)
    assert log_frequency(0, 9, -2000, 1) == pytest.approx(-2000 - np.log(10))
    with pytest.raises(ValueError, match="times must be from 0 to m"):
        log_frequency(11, 10, -1, 1)


def test_a_category_multiplies_the_gaussian_by_its_smoothed_share():
    X = [[x, "ab"[x > 6]] for x in range(9)]  # Seven of "a" and two of "b"; the guess is 1/10.
    log_p = Detector().fit(X).score_samples([[4, "a"], [4, "b"], [4, "c"]])
    bell = stats.norm.pdf(0, scale=np.std(range(9)))
    assert_allclose(np.exp(log_p), bell * np.array([7.2, 2.2, 0.2]) / 11)


@pytest.mark.parametrize("mean", [0.01, 0.5, 4])
def test_a_counts_probabilities_add_up_to_1_and_fall_away(mean):
    model = Detector().fit(np.random.default_rng(0).poisson(mean, (2000, 1)))
    log_p = model.score_samples(np.arange(-30, 31)[:, None])
    assert np.exp(log_p).sum() == pytest.approx(1, abs=1e-3)
    assert (np.diff(log_p[-10:]) < 0).all()


def test_one_close_pair_of_values_does_not_make_every_new_count_rare():
    even, new = np.repeat([0.0, 1, 2, 4, 5, 6], 50)[:, None], [[3]]
    uneven = np.vstack([even, [[1.001]]])
    log_p = [Detector(column_kinds="count").fit(X).score_samples(new) for X in (even, uneven)]
    assert log_p[1] == pytest.approx(log_p[0], abs=0.2)


def test_leaving_a_row_out_of_the_tallies_equals_counting_again():
    rng = np.random.default_rng(0)
    X, ordered = rng.poisson([0.5, 3, 2], (25, 3)).astype(float), np.array([True, True, False])
    again = [Frequencies(tally(np.delete(X, i, 0)), ordered).log_p(X[[i]])[0] for i in range(25)]
    in_two_parts = both_tallies(tally(X[:9]), tally(X[9:]))
    assert_allclose(Frequencies(in_two_parts, ordered).log_p(X, left_out=True), again)


def test_kinds_are_shown_and_can_be_overridden():
    X, kinds = orders(), ["measurement", "measurement", "count", "flag", "category"]
    model = Detector().fit(X)
    assert model.column_kinds_.tolist() == kinds
    assert_allclose(model.mu_, [*X.iloc[:, :4].mean(), np.nan])
    assert_allclose(model.var_, [*X.iloc[:, :4].var(ddof=0), np.nan])
    assert Detector(column_kinds={"items": "category"}).fit(X).column_kinds_[2] == "category"
    assert Detector(transforms={"items": Power(0.5)}).fit(X).column_kinds_[2] == "measurement"


def test_measurements_alone_are_the_notes_model_whatever_the_values():
    X = np.random.default_rng(0).poisson([0.2, 3], (100, 2))
    model = Detector(transforms=None, column_kinds="measurement").fit(X)
    assert_allclose(model.score_samples(X), stats.norm(X.mean(0), X.std(0)).logpdf(X).sum(axis=1))


@every_model
@pytest.mark.parametrize(
    ("column", "value"), [("price", 500), ("weight", 0.03), ("items", 25), ("country", "mars")]
)
def test_each_kind_of_column_can_raise_the_flag_and_is_blamed(options, column, value):
    model, new = Detector(**options).fit(orders()), pd.concat([order(), order(**{column: value})])
    assert model.predict(new).tolist() == [0, 1]
    z = model.explain(new)
    assert z.iloc[0].abs().max() < 1.5
    assert z.iloc[1].abs().idxmax() == column
    assert np.sign(z[column].iloc[1]) == (-1 if column == "price" else 1)


@every_model
@pytest.mark.parametrize("column", ["price", "weight", "items", "gift", "country"])
def test_a_gap_neither_raises_a_flag_nor_hides_one(options, column):
    model, wild = Detector(**options).fit(orders()), "weight" if column == "price" else "price"
    new = pd.concat([order(), order(**{wild: 0})]).assign(**{column: None})
    assert model.predict(new).tolist() == [0, 1]
    assert model.explain(new).isna().any().tolist() == [name == column for name in new]


@every_model
def test_flags_with_gaps_do_not_depend_on_units(options):
    def margins(unit):
        X, new = (orders(seed=seed).assign(weight=lambda X: X["weight"] * unit) for seed in (0, 1))
        return Detector(**options).fit(X).decision_function(new)

    assert_allclose(margins(1e9), margins(1), atol=1e-5)


def test_gaps_leave_the_marginal_gaussian():
    rng = np.random.default_rng(0)
    A, mu, X = rng.normal(size=(4, 4)), rng.normal(size=4), rng.normal(size=(6, 4))
    gaussian, X[:, [0, 2]] = Gaussian(mu, A @ A.T), np.nan
    rest = stats.multivariate_normal(mu[1::2], (A @ A.T)[1::2, 1::2])
    # What the gaps add is their average log p given the rest, which is minus their entropy.
    entropy = stats.multivariate_normal(mu, A @ A.T).entropy() - rest.entropy()
    assert_allclose(gaussian.log_p(X), rest.logpdf(X[:, 1::2]) - entropy)


@pytest.mark.parametrize("m", [3000, 30_000])
def test_the_full_covariance_is_learnt_through_gaps(m):
    rng, Sigma = np.random.default_rng(0), [[1, 0.99], [0.99, 1]]
    X = rng.multivariate_normal([0, 0], Sigma, m)
    X[X[:, 0] > 0.5, 1] = np.nan  # The mean of what is left is far below 0.
    model = Detector(transforms=None, covariance_type="full").fit(X)
    assert_allclose(model.mu_, 0, atol=0.06)
    assert_allclose(model.var_, Sigma, atol=0.08)
    assert model.predict([[1, 1], [1, 0]]).tolist() == [0, 1]


def test_an_empty_column_is_left_out():
    X = orders()
    with_empty = Detector().fit(X.assign(note=np.nan)).score_samples(X.assign(note=3))
    assert_allclose(with_empty, Detector().fit(X).score_samples(X))


def test_missed_anomalies_show_the_users_own_values():
    new = pd.concat([order(country="de", weight=None), order(price=0)], ignore_index=True)
    missed = Detector().fit(orders()).missed_anomalies(new, [True, True])
    assert missed.drop(columns="log_p").equals(new[:1])


def test_a_category_of_known_anomalies_alone_stays_unseen():
    X = pd.concat([orders(), *[order(country="mars")] * 60], ignore_index=True)
    assert Detector().fit(X, X["country"] == "mars").predict(order(country="mars")) == [1]


def test_the_decision_function_is_positive_for_flags_and_scores_as_a_classifiers():
    X = orders()
    y = np.arange(len(X)) % 20 == 0
    X.loc[y, "price"] += 6000
    model = Detector().fit(X, y)
    assert_array_equal(model.decision_function(X) > 0, model.predict(X))
    assert_allclose(model.decision_function(X), model.log_epsilon_ - model.score_samples(X))
    assert cross_val_score(Detector(), X, y, cv=KFold(3), scoring="roc_auc").min() > 0.99


@pytest.mark.parametrize("labels", [(1, -1), (-1, 1), (0, -1), ("ok", "bad"), (0.0, 0.5)])
def test_labels_that_could_be_misread_are_refused_everywhere(labels):
    X, y = np.arange(20.0)[:, None], np.repeat(labels, [16, 4])
    model = Detector().fit(X)
    calls = model.fit, model.fit_predict, model.tune_threshold, model.evaluate
    for call in *calls, model.missed_anomalies, train_val_test_split:
        with pytest.raises(ValueError, match=r"labels in y\w* must be 1 \(or True\)"):
            call(X, y)
    for call in select_threshold, precision_recall_f1:
        with pytest.raises(ValueError, match="labels in y"):
            call(y, np.ones(20))


@pytest.mark.parametrize("y", [[3, 3, 3, 1, 2], [1, 1, 1, 2, 2], [0, 0, 0, 2, 1]])
def test_of_numbered_classes_the_majority_is_normal(y):
    assert Detector().fit([[1], [2], [3], [50], [60]], y).mu_ == [2]


@pytest.mark.parametrize("y", [[0, 0, 0, 1, 1, 2], [5, 6, 7, 8, 9, 9], [1.0, 1, 2, 2, 3, 4]])
def test_a_rare_class_without_a_majority_is_refused(y):
    with pytest.raises(ValueError, match="No class in y has most"):
        Detector().fit(np.arange(6.0)[:, None], y)


def test_classes_of_equal_size_are_all_normal():
    assert Detector().fit(np.arange(6.0)[:, None], [0, 0, 1, 1, 2, 2]).mu_ == [2.5]


@pytest.mark.parametrize(("name", "K"), [("table", 1), ("mixture", 2)])
def test_saving(check_saving, name, K):
    new = pd.concat([orders(8, seed=1), order(country="mars", items=9), order(price=0)])
    check_saving(
        Detector(n_components=K).fit(orders(200)),
        lambda model: [*model.decision_function(new), *model.explain(new).sum()],
        f"GaussianAnomalyDetector-{name}",
    )


@pytest.mark.parametrize("options", [{}, {"covariance_type": "full"}, {"n_components": 2}])
def test_mu_and_var_are_those_of_the_columns_whatever_their_kind(options):
    rng = np.random.default_rng(0)
    counts = rng.choice([9.99, 19.99, 44.5], 200), np.log1p(rng.poisson(2, 200))
    X = np.column_stack([rng.normal(size=200), *counts, rng.choice([-3, 5], 200)])
    model = Detector(transforms=None, **options).fit(X)
    assert model.column_kinds_.tolist() == ["measurement", "count", "count", "flag"]
    assert_allclose(model.mu_, X.mean(axis=0))
    assert_allclose(np.diag(model.var_) if model.var_.ndim == 2 else model.var_, X.var(axis=0))
