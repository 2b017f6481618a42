import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from tfml.probability import Beta, NaiveBayes, fit_naive_bayes, nb_log_posterior

X4, Y4 = [[1, 0], [1, 1], [0, 1], [0, 0]], [0, 0, 1, 1]
both_kinds = pytest.mark.parametrize("features", ["binary", "counts"])


def words(N=90, D=12, K=3):
    rng = np.random.default_rng(0)
    y = rng.integers(K, size=N)
    return rng.poisson(rng.gamma(1, 1, (K, D))[y]), y


@both_kinds
@pytest.mark.filterwarnings("ignore:X has no zeros", "ignore::sklearn.exceptions.SkipTestWarning")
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
    assert phi[0, 0] == pytest.approx(0.892, abs=5e-4)
    assert phi[0, 0] == pytest.approx(Beta(1, 1).update(X[:100, 0]).predictive)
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
    "labels", [[True, False], ["b", "a"], np.array([7, 3], object), pd.Categorical(["b", "a"])]
)
def test_labels_come_back_as_they_were_given(labels):
    model = NaiveBayes().fit(np.eye(2), labels)
    assert model.predict(np.eye(2)).tolist() == list(labels)
    assert model.score(np.eye(2), list(labels)) == 1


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


def test_measurements_are_not_taken_for_words_in_silence():
    with pytest.warns(UserWarning, match="no zeros"):
        NaiveBayes().fit([[5.1, 3.5], [6.2, 2.9]], [0, 1])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (pd.DataFrame({"a": [0, 1], "b": [0, -1]}), [0, 1], "column 'b'"),
        (sparse.csr_array([[0, 1], [0, np.nan]]), [0, 1], "Column 1 .* row 1"),
        (np.eye(2), ["a", None], "row 1"),
        (np.eye(2), ["a", np.nan], "row 1"),
        (np.eye(2), ["a", 1], "mix text"),
        (np.eye(2), [0.5, 1], "continuous"),
        (np.eye(2), [0, 1, 1], "3 labels"),
    ],
)
def test_bad_input_is_named(X, y, message):
    with pytest.raises(ValueError, match=message):
        NaiveBayes().fit(X, y)


def test_saving_keeps_the_counts(check_saving):
    X, y = words()

    def answers(model):
        return np.vstack([model.predict_proba(X[:3]), model.class_count_, model.feature_count_.T])

    check_saving(NaiveBayes(features="counts").fit(X, np.array(["a", "b", "c"])[y]), answers)
