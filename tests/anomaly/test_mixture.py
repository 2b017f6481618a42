"""p(x) as a mixture of Gaussians."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import stats
from sklearn.datasets import make_circles

from tfml.anomaly import GaussianAnomalyDetector as Detector

sizes = pytest.mark.parametrize("K", [2, "auto"])


def two_groups(m=600):
    rng = np.random.default_rng(0)
    return rng.normal(size=(m, 2)) + np.where(np.arange(m) % 2, 6, -6)[:, None]


@pytest.mark.parametrize("kind", ["diag", "full"])
def test_it_is_the_true_density_in_the_users_units(kind):
    model = Detector(n_components=2, covariance_type=kind).fit(two_groups(4000) * 100)
    new = np.array([[6, 6], [-5, -7], [7, 6]]) * 100
    truth = sum(stats.norm(centre, 100).pdf(new).prod(axis=1) / 2 for centre in (600, -600))
    assert model.score_samples(new) == pytest.approx(np.log(truth), abs=0.2)


@sizes
@pytest.mark.parametrize("gaps", [0, 0.3])
def test_a_point_between_two_groups_is_flagged(K, gaps):
    X, new = two_groups(), [[0, 0], [0, np.nan], [6, 0], [6, 6], [np.nan, -6]]
    X[np.random.default_rng(1).random(X.shape) < gaps] = np.nan
    assert Detector().fit(X).predict(new).tolist() == [0, 0, 0, 0, 0]
    assert Detector(n_components=K).fit(X).predict(new).tolist() == [1, 1, 1, 0, 0]


def test_auto_takes_no_more_components_than_the_data_show():
    assert Detector(n_components="auto").fit(two_groups()[::2]).n_components_ == 1
    assert Detector(n_components="auto").fit(two_groups()).n_components_ in (2, 4)


@pytest.mark.parametrize("K", [3, "auto"])
def test_a_point_between_long_tilted_groups_is_flagged(K):
    rng, tilt = np.random.default_rng(0), np.array([[1, 1], [-1, 1]])
    X = np.column_stack([rng.normal(0, 10, 900), rng.normal(3 * rng.integers(3, size=900), 0.2)])
    model = Detector(n_components=K).fit(X @ tilt)
    assert model.predict([[0, 1.5], [5, 4.5], [0, 3], [5, 6]] @ tilt).tolist() == [1, 1, 0, 0]


def test_auto_follows_a_ring():
    X = make_circles(800, noise=0.04, factor=0.99, random_state=0)[0]
    model = Detector(n_components="auto").fit(X)
    assert model.n_components_ >= 8
    assert model.predict([[0, 0], [0.4, 0.4], [0.6, -0.8]]).tolist() == [1, 1, 0]


@sizes
def test_a_category_can_be_wrong_for_its_group(K):
    X = pd.DataFrame(two_groups(), columns=["a", "b"]).assign(shift=["night", "day"] * 300)
    model, new = Detector(n_components=K).fit(X), X[:2].assign(a=6, b=6)
    assert model.predict(new).tolist() == [1, 0]
    assert model.explain(new).iloc[0].abs().idxmax() == "shift"


def test_a_table_of_words_alone_has_groups_too():
    X = [["cat", "purrs", "climbs"], ["dog", "barks", "digs"]] * 100
    new = [X[0], X[1], ["cat", "barks", "climbs"]]
    assert Detector().fit(X).predict(new).tolist() == [0, 0, 0]
    assert Detector(n_components="auto").fit(X).predict(new).tolist() == [0, 0, 1]


def test_explain_measures_from_the_nearest_group():
    z = Detector(n_components=2).fit(two_groups(4000)).explain([[6, 11], [-10, -6]])
    assert z.to_numpy() == pytest.approx(np.array([[0, 5], [-4, 0]]), abs=0.5)


def test_labels_and_seeds():
    X, y = two_groups(), np.arange(600) < 30
    X[y] /= 20
    flags = Detector(n_components="auto").fit_predict(X, y)
    assert flags[y].all()
    assert flags[~y].sum() == 5
    assert_array_equal(flags[~y], Detector(n_components="auto").fit_predict(X[~y]))


@sizes
def test_extreme_values_and_constants_stay_finite(K):
    X = np.column_stack([two_groups() * [1e7, 0.01], np.full(600, 0.1)])
    new = [[6e7, 0.06, 0.1], [6e7, 10, 0.1], [6e7, 0.06, 0.2], [1e300, -1e300, 1e300]]
    model = Detector(n_components=K).fit(X)
    assert model.predict(new).tolist() == [0, 1, 1, 1]
    assert np.isfinite(model.score_samples(new)).all()


def test_full_covariances_that_would_not_fit_are_refused():
    X = np.random.default_rng(0).normal(size=(12, 3000))
    with pytest.raises(ValueError, match="3,000 features is too large"):
        Detector(n_components=2, covariance_type="full").fit(X)
    assert Detector(n_components=2).fit(X).predict(X[:1] + 9) == [1]
