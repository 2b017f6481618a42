from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse, stats
from sklearn.datasets import load_iris, load_wine
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import tfml
from tests.conftest import SAVED_MODELS
from tests.probability.closeness import approx, assert_allclose
from tfml.probability import (
    Beta,
    NaiveBayes,
    class_sums,
    fit_naive_bayes,
    laplace_smoothing,
    mvn_logpdf,
    nb_log_posterior,
)
from tfml.probability.naive_bayes._fast import MeasurementEvidence, word_counts

X4, Y4 = [[1, 0], [1, 1], [0, 1], [0, 0]], [0, 0, 1, 1]
both_kinds = pytest.mark.parametrize("features", ["binary", "counts"])


def words(N=90, D=12, K=3):
    rng = np.random.default_rng(0)
    y = rng.integers(K, size=N)
    return rng.poisson(rng.gamma(1, 1, (K, D))[y]), y


@pytest.mark.parametrize("features", ["auto", "binary", "counts", "gaussian"])
@pytest.mark.filterwarnings("ignore:.* is seldom 0", "ignore::sklearn.exceptions.SkipTestWarning")
def test_estimator_checks(features):
    check_estimator(NaiveBayes(features=features))


@pytest.mark.parametrize(("alpha", "expected"), [(0, [1, 0]), (1, [0.75, 0.25])])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_zero_log_zero(alpha, expected, form):
    assert_allclose(NaiveBayes(alpha).fit(form(X4), Y4).predict_proba(form([[1, 0]])), [expected])
    assert_allclose(np.exp(nb_log_posterior([[1, 0]], *fit_naive_bayes(X4, Y4, alpha))), [expected])


def test_laplace_adds_two_whatever_the_vocabulary():
    X = np.zeros((101, 500))
    X[:90, 0] = 1
    prior, phi = fit_naive_bayes(X, [0] * 100 + [1], 1)
    assert phi[0, 0] == approx(0.892, abs=5e-4)
    assert phi[0, 0] == approx(Beta(1, 1).update(X[:100, 0]).predictive)
    assert_allclose(prior, [101 / 103, 2 / 103])


def test_an_unseen_word_without_smoothing_is_an_error_not_nan():
    with pytest.raises(ValueError, match=r"Row 1 .* alpha"):
        NaiveBayes(0).fit([[1, 0], [0, 0]], [0, 1]).predict([[1, 0], [1, 1]])


@both_kinds
@pytest.mark.parametrize(
    "form",
    [
        np.uint8,
        np.ndarray.tolist,
        pd.DataFrame,
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.coo_array,
        lambda X: sparse.csr_array(np.uint8(X)),
        lambda X: pd.DataFrame(X).astype(pd.SparseDtype(int, 0)),
    ],
)
def test_agrees_with_scikit_learn_in_every_form(features, form):
    X, y = words(N=900)
    ours = NaiveBayes(0.5, features=features, class_alpha=0).fit(form(X), y)
    theirs = {"binary": BernoulliNB, "counts": MultinomialNB}[features](alpha=0.5).fit(X, y)
    assert_allclose(ours.predict_log_proba(form(X)), theirs.predict_log_proba(X), atol=1e-10)


def test_a_word_listed_twice_is_present_once_and_the_input_is_untouched():
    X = sparse.csr_array(([1, 1, 1, 0], [0, 0, 1, 0], [0, 2, 4]), shape=(2, 2))
    assert_array_equal(NaiveBayes().fit(X, [0, 1]).feature_count_, np.eye(2))
    assert X.data.tolist() == [1, 1, 1, 0]


def test_long_documents_do_not_underflow():
    X, y = words(N=20, D=5000)
    assert_allclose(NaiveBayes().fit(X, y).predict_proba(X), np.eye(3)[y], atol=1e-12)


@both_kinds
def test_online_updates_equal_one_fit_even_when_classes_come_late(features):
    X, y = words()
    labels, online = np.array(["ham", "eggs", "spam"])[y], NaiveBayes(features=features)
    for rows in np.array_split(np.argsort(y), 7):
        online.partial_fit(X[rows], labels[rows])
    batch = NaiveBayes(features=features).fit(X, labels)
    assert_allclose(online.predict_proba(X), batch.predict_proba(X))
    with pytest.raises(ValueError, match="mix text and numbers"):
        online.partial_fit(X, y)
    assert_array_equal(online.feature_count_, batch.feature_count_)


@pytest.mark.parametrize(
    "labels",
    [
        [True, False],
        ["b", "a"],
        np.array([7, 3], object),
        pd.Categorical(["b", "a"], ["z", "b", "a"], ordered=True),
        pd.Series([7, 3], dtype="category"),
        pd.Series([2**60 + 1, 2**60], dtype="Int64"),
        pd.Series([7, 3], dtype="Float64"),
        pd.Series([True, False], dtype="boolean"),
        pd.Series(["b", "a"], dtype="string"),
        pd.Series(pd.to_datetime(["2020-02-01", "2020-01-01"]).as_unit("ns")),
        pd.cut(pd.Series([9, 1]), [0, 5, 10]),
    ],
)
def test_labels_come_back_as_they_were_given(labels):
    model = NaiveBayes().fit(np.eye(2), labels)
    assert pd.Series(model.predict(np.eye(2))).tolist() == list(labels)
    assert model.score(np.eye(2), labels) == model.score(np.eye(2), list(labels)) == 1


def test_text_in_a_pipeline_and_its_telling_words():
    texts = ["win cash now", "win a prize now", "lunch at noon", "lunch now"]
    model = make_pipeline(CountVectorizer(), NaiveBayes()).fit(texts, ["spam"] * 2 + ["ham"] * 2)
    assert model.predict(["win win", "lunch, unheard of"]).tolist() == ["spam", "ham"]
    telling = model[-1].most_telling(1, model[0].get_feature_names_out())
    assert telling.to_numpy().tolist() == [["ham", "lunch", 3], ["spam", "win", 3]]


def test_a_word_that_was_never_seen_tells_nothing():
    model = NaiveBayes().fit([[1, 0]] * 9 + [[0, 0]], [0] * 9 + [1])
    assert model.most_telling()[["class", "feature"]].to_numpy().tolist() == [[0, 0]]


def test_columns_go_by_name():
    frame = pd.DataFrame(X4, columns=["cash", "lunch"])
    model = NaiveBayes().fit(frame, Y4)
    assert_array_equal(model.predict(frame[["lunch", "cash"]]), Y4)
    assert model.most_telling(1)["feature"][0] == "cash"


def test_the_lecture_functions_match_labelled_tables():
    X, y = words(D=3)
    X, y = pd.DataFrame(X > 0, columns=[*"abc"]), pd.Series(y)
    phi, prior = X.groupby(y).mean(), y.value_counts(normalize=True)
    assert prior.index.tolist() != [0, 1, 2]
    expected = nb_log_posterior(X, *fit_naive_bayes(X, y, 0))
    assert_allclose(nb_log_posterior(X[[*"cab"]], prior, phi[::-1]), expected, atol=1e-10)


def test_score_is_the_accuracy_even_with_new_labels():
    model = NaiveBayes().fit(np.eye(2), ["b", "d"])
    assert model.score(np.eye(2)[[0, 1, 1, 0]], ["b", "d", "a", "d"]) == 0.5
    assert model.score(np.eye(2), ["b", "c"], sample_weight=[3, 1]) == 0.75
    with pytest.raises(ValueError, match="mix text and numbers"):
        model.score(np.eye(2), [0, 1])


@pytest.mark.parametrize(
    "form",
    [
        lambda X: X - X.min(axis=0),
        lambda X: (X - X.mean(axis=0)) / X.std(axis=0),
        lambda X: np.round(10 * X).astype(np.uint8),
        lambda X: np.round(5 * X / X.max(axis=0)),
        lambda X: X + 1.7e9,
        sparse.csr_array,
    ],
)
def test_measurements_are_not_taken_for_words(form):
    X, y = load_iris(return_X_y=True)
    assert NaiveBayes().fit(form(X)[::2], y[::2]).score(form(X)[1::2], y[1::2]) > 0.85


def test_asking_for_binary_measurements_gets_a_warning():
    with pytest.warns(UserWarning, match="'length'.* seldom 0"):
        NaiveBayes(features="binary").fit(pd.DataFrame({"length": [0, 5.1, 6.2]}), [0, 1, 1])


def test_gaussians_agree_with_scikit_learn():
    X, y = load_wine(return_X_y=True)
    ours, theirs = NaiveBayes(0, features="gaussian"), GaussianNB(var_smoothing=0).fit(X, y)
    assert_allclose(ours.fit(X, y).predict_log_proba(X), theirs.predict_log_proba(X), atol=1e-9)
    assert_allclose([ours.means_, ours.variances_], [theirs.theta_, theirs.var_], rtol=1e-10)


def test_a_measurement_beside_a_word_by_hand():
    frame = pd.DataFrame({"member": [1, 1, 0], "age": [20, 30, 55], "rate": 0.1})
    model = NaiveBayes().fit(frame, ["a", "a", "b"])
    assert model.measured_.tolist() == [1, 2]
    variances = [(50 + 650 / 3) / 3, 650 / 3 / 2]  # The whole column's variance is 650 / 3.
    joint = np.multiply(
        [3 / 5 * 3 / 4, 2 / 5 / 3], stats.norm.pdf(40, [25, 55], np.sqrt(variances))
    )
    assert_allclose(model.predict_proba([[1, 40, 7]]), [joint / joint.sum()], rtol=1e-10)
    assert model.most_telling()["feature"].tolist() == ["member"]


def test_measurements_are_learned_online_too():
    X, y = load_iris(return_X_y=True)
    X, online = np.column_stack([X[:, :2], y == 1, X[:, 2:], y != 1]), NaiveBayes()
    for row in range(150):
        online.partial_fit(X[[row]], y[[row]], classes=[0, 1])
    assert_allclose(online.predict_proba(X), NaiveBayes().fit(X, y).predict_proba(X), atol=1e-10)
    assert online.feature_count_[1].tolist() == [0, 0, 50, 0, 0, 0]


@pytest.mark.parametrize("N", [10, 60, 500])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array, lambda X: X / X.max()])
def test_a_vocabulary_with_common_words_does_as_well_as_binary_words(N, form):
    rng, y = np.random.default_rng(N), np.arange(N + 600) % 2
    X = form(rng.poisson((40 / np.arange(1, 601) * rng.lognormal(0, 0.2, (2, 600)))[y]))
    ours, theirs = (each.fit(X[:N], y[:N]) for each in (NaiveBayes(), BernoulliNB()))
    assert ours.score(X[N:], y[N:]) >= theirs.score(X[N:], y[N:])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (pd.DataFrame({"a": ["x", "y"], "b": [0, np.inf]}), [0, 1], "Column 'b' .* inf"),
        (sparse.csr_array([[0, 1], [0, np.nan]]), [0, 1], "Column 1 .* row 1"),
        (np.eye(2), ["a", None], "row 1"),
        (np.eye(2), ["a", np.nan], "row 1"),
        (np.eye(2), pd.Series([1, None], dtype="Int64"), "row 1"),
        (np.eye(2), pd.Series([True, None], dtype="boolean"), "row 1"),
        (np.eye(2), pd.Series(["a", None], dtype="string"), "row 1"),
        (np.eye(2), pd.Series(["a", None], dtype="category"), "row 1"),
        (np.eye(2), ["a", 1], "mix text"),
        (np.eye(2), [0.5, 1], "continuous"),
        (np.eye(2), [0, 1, 1], "3 labels"),
    ],
)
def test_bad_input_is_named(X, y, message):
    with pytest.raises(ValueError, match=message):
        NaiveBayes().fit(X, y)


def test_a_word_cannot_be_negative():
    with pytest.raises(ValueError, match="column 'b'"):
        NaiveBayes(features="binary").fit(pd.DataFrame({"a": [0, 1], "b": [0, -1]}), [0, 1])


def test_saving_keeps_the_counts(check_saving):
    X, y = words()

    def answers(model):
        return np.vstack([model.predict_proba(X[:3]), model.class_count_, model.feature_count_.T])

    check_saving(NaiveBayes(features="counts").fit(X, np.array(["a", "b", "c"])[y]), answers)


def test_saving_keeps_the_measurements(check_saving):
    X, y = load_iris(return_X_y=True)
    X = np.column_stack([X[:, :2], X[:, 2] > 4])

    def answers(model):
        return deepcopy(model).partial_fit(X[:5], y[:5]).predict_proba(X[::30])

    check_saving(NaiveBayes().fit(X, y), answers, name="NaiveBayes-measurements")


def test_a_released_file_goes_on_learning():
    model = tfml.load(SAVED_MODELS / "format1" / "NaiveBayes.npz")
    X, y = words()
    before = model.feature_count_.sum()
    assert (
        model.partial_fit(X, np.array(["a", "b", "c"])[y]).feature_count_.sum() == before + X.sum()
    )


@both_kinds
@pytest.mark.parametrize("form", [np.uint8, sparse.csr_array, sparse.csc_array])
def test_the_lecture_functions_agree_with_scikit_learn(features, form):
    X, y = words()
    prior, phi = fit_naive_bayes(form(X), y, 0.5, features=features)
    peer = {"binary": BernoulliNB, "counts": MultinomialNB}[features]
    theirs = peer(alpha=0.5, class_prior=prior).fit(X, y)
    assert_allclose(np.log(phi), theirs.feature_log_prob_)
    ours = nb_log_posterior(form(X), prior, phi, features=features)
    assert_allclose(ours, theirs.predict_log_proba(X), atol=1e-10)


def test_rows_of_totals_stand_for_their_examples():
    totals = fit_naive_bayes([[2, 1], [0, 1]], [0, 1], sizes=[2, 2])
    for got, expected in zip(totals, fit_naive_bayes(X4, Y4), strict=True):
        assert_allclose(got, expected)
    with pytest.raises(ValueError, match="sizes must count"):
        fit_naive_bayes([[3, 1], [0, 1]], [0, 1], sizes=[2, 2])


def test_laplace_smoothing_takes_each_row_by_itself():
    assert_allclose(laplace_smoothing([[3, 0, 0], [0, 0, 0]]), [[4 / 6, 1 / 6, 1 / 6], [1 / 3] * 3])
    assert_array_equal(laplace_smoothing([[3, 1], [0, 0]], alpha=0), [[0.75, 0.25], [0, 0]])


@both_kinds
def test_the_lecture_functions_allow_an_unsmoothed_class_with_no_examples(features):
    prior, phi = fit_naive_bayes(np.eye(2), [0, 2], alpha=0, features=features)
    assert_array_equal(phi, [[1, 0], [0, 0], [0, 1]])
    log_p = nb_log_posterior([[1, 0]], prior, phi, features=features)
    assert_array_equal(log_p, [[0, -np.inf, -np.inf]])


def test_a_class_is_ruled_out_even_if_all_other_words_favour_it():
    phi = np.column_stack([[0, 0.5, 0.25], np.tile([[0.9], [0.1], [0.1]], 2000)])
    log_p = nb_log_posterior(np.ones((1, 2001)), [1 / 3] * 3, phi)
    assert_allclose(np.exp(log_p), [[0, 2 / 3, 1 / 3]], 1e-10)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_array])
def test_sparse_words_get_the_lecture_s_counts(form):
    X, y = words()
    expected = [X[y == k].sum(axis=0) for k in range(4)]
    assert_array_equal(class_sums(form(X), y, 4), expected)
    assert_array_equal(word_counts(form(X), y, 4), expected)


def test_ids_are_not_taken_for_numbered_classes():
    with pytest.raises(ValueError, match=r"from 0 to 999999, but y\[1\]"):
        fit_naive_bayes(np.eye(2), [0, 10**6])


def test_small_integers_do_not_overflow_their_sums():
    assert class_sums(sparse.csr_array(np.uint8([[200], [200]])), [0, 0], 1).item() == 400


@both_kinds
def test_an_unsmoothed_class_with_no_examples_is_never_predicted(features):
    model = NaiveBayes(0, features=features).partial_fit(np.eye(2), [0, 1], classes=[2])
    assert_array_equal(model.predict_proba(np.eye(2)), np.eye(2, 3))


@both_kinds
@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_single_messages_get_the_lecture_s_answer(features, alpha, form):
    X, y = words(N=30, D=1500)
    model = NaiveBayes(alpha, features=features).fit(X, y)
    singly = np.vstack([model.predict_log_proba(form(X[[n]])) for n in range(5)])
    expected = nb_log_posterior(X[:5], model.prior_, model.phi_, features=features)
    assert_allclose(singly, expected, atol=1e-9)


def test_a_large_table_of_measurements_gets_the_lecture_s_answer():
    rng = np.random.default_rng(0)
    X = rng.normal(1e6, 1, (9000, 10))
    mu, var = rng.normal(size=(3, 10)), rng.uniform(0.1, 9, (3, 10))
    expected = [mvn_logpdf(X - X[0], *each) for each in zip(mu, var, strict=True)]
    assert_allclose(MeasurementEvidence(X[0], mu, var).scores(X).T, expected, 1e-10)
