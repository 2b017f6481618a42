"""Naive Bayes on tables whose columns are of several kinds."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, special, stats
from sklearn.naive_bayes import CategoricalNB

from tests.probability.closeness import assert_allclose
from tfml.probability import NaiveBayes, ordered_frequencies


def table(N=400, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=N)
    columns = {
        "length": rng.normal(y, 2),
        "visits": rng.poisson(1 + y),
        "grade": 1 + rng.binomial(4, 0.3 + 0.2 * y),
        "member": rng.random(N) < 0.2 + 0.2 * y,
        "town": np.array(["Oslo", "Bern", "Rome", None])[rng.binomial(3, 0.2 + 0.2 * y)],
    }
    return pd.DataFrame(columns), y


def held_out(X, y, **options):
    return NaiveBayes(**options).fit(X[::2], y[::2]).score(X[1::2], y[1::2])


@pytest.mark.parametrize(
    "codes", [[0, 1, 2], [1, 2], [-1, 1], [2, 0, 1], [-0.5, 0, 7], [90, 10, 55]]
)
@pytest.mark.parametrize("offset", [0, 1.7e9])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.csc_matrix])
def test_codes_are_told_apart(codes, offset, form):
    y = np.arange(60) % len(codes)
    X = form(np.array(codes)[y, None] + offset)
    assert NaiveBayes().fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("L", [4, 14, 16, 18, 40, 100])
def test_codes_without_an_order_meet_no_cliff(L):
    rng = np.random.default_rng(L)
    X = rng.integers(L, size=(3000, 1))
    assert held_out(X, rng.permutation(L)[X[:, 0]] % 2) > 0.98


@pytest.mark.parametrize("rate", [0.3, 2, 3, 10, 18, 25, 100])
def test_counts_of_any_size_come_near_the_best_rule(rate):
    rng, rates = np.random.default_rng(0), np.array([[rate], [rate + rate**0.5]])
    y = rng.integers(2, size=21_000)
    X = rng.poisson(rates[y], (21_000, 3))
    best = stats.poisson.logpmf(X[1000:, None], rates).sum(axis=2).argmax(axis=1)
    found = NaiveBayes().fit(X[:1000], y[:1000]).score(X[1000:], y[1000:])
    assert found > np.mean(best == y[1000:]) - 0.015


@pytest.mark.parametrize("others", [1, 6, 100])
def test_a_measurement_is_kept_beside_any_number_of_counts(others):
    rng = np.random.default_rng(1)
    y = rng.integers(2, size=2000)
    assert held_out(np.c_[rng.poisson(1, (2000, others)), rng.normal(5 * y)], y) > 0.97


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_an_amount_that_is_mostly_zero_still_tells(form):
    rng = np.random.default_rng(2)
    y = rng.integers(2, size=6000)
    amounts = rng.lognormal(4 * y, 0.5) * (rng.random(6000) < 0.3)
    model = NaiveBayes().fit(form(amounts[:, None]), y)
    assert_allclose(model.predict_proba(form([[0], [1], [55]]))[:, 1], [0.5, 0, 1], atol=0.05)


def test_ordered_frequencies_by_hand():
    # The first class has weights 5/6 and 1/6 on the ranks 0 and 1: mean 1/6 and variance 5/36.
    bell = stats.norm.pdf([0, 1], 1 / 6, np.sqrt(5) / 6)
    theta = ([2, 0] + 8 * (2 * bell / bell.sum() + 0.5) / 3) / 10
    assert_allclose(ordered_frequencies([[2, 0], [0, 2]]), [theta, theta[::-1]])
    assert_allclose(ordered_frequencies([[3, 1], [0, 2]], alpha=0), [[0.75, 0.25], [0, 1]])


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_count_is_a_word_and_then_an_amount(form):
    X, y = np.array([[0, 0, 1, 1, 2, 0, 1, 2, 2, 2]]).T, [0] * 5 + [1] * 5
    phi, theta = np.array([[4 / 7], [5 / 7]]), ordered_frequencies([[2, 1], [1, 3]])
    joint = np.c_[1 - phi, phi * theta[:, [0, 1, 1]]]
    found = NaiveBayes().fit(form(X), y).predict_proba(form([[0], [1], [2], [9]]))
    assert_allclose(found, (joint / joint.sum(axis=0)).T)


def test_categories_agree_with_scikit_learn():
    rng = np.random.default_rng(3)
    codes, y = rng.integers(4, size=(80, 3)), rng.integers(3, size=80)
    expected = CategoricalNB(alpha=0.5).fit(codes, y).predict_proba(codes)
    for X, kinds in (np.array([*"wxyz"])[codes], None), (codes, "category"):
        model = NaiveBayes(0.5, class_alpha=0, column_kinds=kinds).fit(X, y)
        assert_allclose(model.predict_proba(X), expected)


def test_a_gap_or_an_unseen_level_is_left_out():
    X, y = table()
    model, rest = NaiveBayes().fit(X, y), X.drop(columns="town")
    assert model.column_kinds_.tolist() == ["measurement", "count", "count", "flag", "category"]
    for town in None, "Lima":
        found = model.predict_proba(X.assign(town=town).iloc[:, ::-1])
        assert_allclose(found, NaiveBayes().fit(rest, y).predict_proba(rest))


def test_later_batches_bring_new_levels_values_and_classes():
    X, y = table()
    first = (X.town == "Rome") & (X.visits < 2) & (X.grade > 2) & (y > 0)
    online = NaiveBayes().partial_fit(X[first], y[first]).partial_fit(X[~first], y[~first])
    assert_allclose(online.predict_proba(X), NaiveBayes().fit(X, y).predict_proba(X))


def test_a_measurement_whose_first_value_is_zero_is_not_lost():
    rng, online = np.random.default_rng(4), NaiveBayes().partial_fit([[0]], [0])
    for k in [0] * 5 + [1] * 5:
        online.partial_fit(rng.normal(10 + 5 * k, 1, (100, 1)), [k] * 100)
    assert online.predict([[9], [11], [14], [16]]).tolist() == [0, 0, 1, 1]


def test_words_that_never_occur_favour_no_class():
    X, y = np.array([[1]] * 5 + [[0]] * 95), [1] * 5 + [0] * 95
    wide = np.c_[X, np.zeros((100, 500))]
    expected = NaiveBayes().fit(X, y).predict_proba(X)
    assert_allclose(NaiveBayes().fit(wide, y).predict_proba(wide), expected)


def test_the_users_kinds_are_followed_or_refused():
    X, y = table()
    X = X.drop(columns="town")
    expected = NaiveBayes(features="gaussian").fit(X, y).predict_proba(X)
    assert_allclose(NaiveBayes(column_kinds="measurement").fit(X, y).predict_proba(X), expected)
    with pytest.raises(ValueError, match="column_kinds would do nothing"):
        NaiveBayes(features="counts", column_kinds="flag").fit(X, y)


@pytest.mark.parametrize("features", ["auto", "gaussian"])
def test_sparse_input_gives_the_dense_answer_and_stays_sparse(features):
    X, y = table()
    X = X.drop(columns="town").to_numpy(float) + np.array([1e9, 0, 0, 0])
    dense, model = NaiveBayes(features=features).fit(X, y), NaiveBayes(features=features)
    found = model.fit(sparse.csr_array(X), y).predict_proba(sparse.csr_array(X))
    assert_allclose(found, dense.predict_proba(X))
    X = sparse.random_array((20_000, 20_000), density=2e-4, format="csr", rng=0)
    tracemalloc.start()
    model.fit(X, np.arange(20_000) % 2).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # Dense, it would take 3.2 GB.


def test_saving_keeps_the_levels_and_frequencies(check_saving):
    X, y = table()

    def answers(model):
        return pickle.loads(pickle.dumps(model)).partial_fit(X[:9], y[:9]).predict_proba(X[:9])

    check_saving(NaiveBayes().fit(X, y), answers, name="NaiveBayes-kinds")


@pytest.mark.parametrize("features", ["auto", "gaussian"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rounding_tells_no_class_from_another(features, dtype):
    y, X = np.arange(20) % 2, np.full((20, 1), 0.3, dtype)
    X[y == 1] = np.nextafter(X[0], 1)
    assert_allclose(NaiveBayes(features=features).fit(X, y).predict_proba(X), 0.5)


@pytest.mark.parametrize("column", ["length", "visits", "grade", "member"])
@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
def test_a_gap_in_a_new_row_leaves_its_column_out(column, gap):
    X, y = table()
    rest = X.drop(columns=column)
    found = NaiveBayes().fit(X, y).predict_proba(X.assign(**{column: gap}))
    assert_allclose(found, NaiveBayes().fit(rest, y).predict_proba(rest))


@pytest.mark.parametrize("alpha", [0, 1])
def test_each_column_learns_from_the_rows_that_have_it(alpha):
    X, y = table()
    X = X.drop(columns="town").astype(float) + np.array([1e6, 0, 0, 0])
    gappy = X.mask(np.random.default_rng(0).random(X.shape) < 0.1 + 0.2 * y[:, None])
    gappy.iloc[0] = np.nan
    model = NaiveBayes(alpha).fit(gappy, y)
    log_joint = np.log(model.prior_)
    for column in X:
        known = gappy[column].notna()
        alone = NaiveBayes(alpha).fit(gappy.loc[known, [column]], y[known])
        log_joint = log_joint + alone.predict_log_proba(X[[column]]) - np.log(alone.prior_)
    assert_allclose(model.predict_proba(X), special.softmax(log_joint, axis=1))
    assert_allclose(model.predict_proba(gappy[:1]), [model.prior_])

    first = y < 2
    online = NaiveBayes(alpha).partial_fit(gappy[first], y[first])
    online.partial_fit(gappy[~first], y[~first])
    assert_allclose(online.predict_proba(gappy), model.predict_proba(gappy))


@pytest.mark.parametrize("kind", [None, "measurement", "count", "flag", "category"])
def test_a_column_of_only_gaps_favours_no_class(kind):
    X, y = table()
    model = NaiveBayes(column_kinds={"empty": kind}).fit(X.assign(empty=np.nan), y)
    expected = NaiveBayes().fit(X, y).predict_proba(X)
    for value in np.nan, 0, 1:
        assert_allclose(model.predict_proba(X.assign(empty=value)), expected)


def test_saving_a_model_with_gaps(check_saving):
    X, y = table(60)
    X = X.assign(length=X.length.mask(X.index % 5 == 0), visits=X.visits.mask(X.index % 7 == 0))
    model = NaiveBayes().fit(X, y)
    check_saving(model, lambda model: model.predict_proba(X[:8]), "NaiveBayes-gaps")


@pytest.mark.parametrize("dtype", ["Float64", "category", object])
def test_a_gap_is_the_same_in_any_type(dtype):
    X, y = table()
    X = X.assign(length=X.length.mask(X.index % 9 == 0))
    other = X.astype({"length": dtype})
    expected = NaiveBayes().fit(X, y).predict_proba(X)
    assert_allclose(NaiveBayes().fit(other, y).predict_proba(other), expected)
