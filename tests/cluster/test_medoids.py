from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from tfml.cluster import KMedoids, medoid, swap_changes


def test_the_medoid_is_a_member_and_ignores_how_far_an_outlier_is():
    x = np.array([50, 0, 1, 2, 3, 100])
    assert medoid(np.abs(x[:, None] - x), [1, 2, 3, 4, 5]) == 3
    with pytest.raises(ValueError, match="flatnonzero"):
        medoid(np.zeros((2, 2)), [True, False])


@given(st.integers(0, 10**6), st.integers(2, 4))
def test_each_change_is_that_of_making_the_swap(seed, K):
    D = np.random.default_rng(seed).random((9, 9))
    nearest, second = np.sort(D[:, :K]).T[:2]
    changes = swap_changes(D.T, nearest, second, np.eye(K)[D[:, :K].argmin(axis=1)])
    for candidate, k in product(range(9), range(K)):
        after = D[:, [*np.delete(range(K), k), candidate]].min(axis=1).sum()
        assert changes[candidate, k] == pytest.approx(after - nearest.sum())


def test_duplicates():
    X = np.array([[1], [1], [1], [6], [6], [9]])
    for seed in range(5):
        model = KMedoids(3, n_init=1, random_state=seed).fit(X)
        assert model.cluster_centers_.ravel().tolist() == [1, 6, 9]
        assert model.inertia_ == 0
    with pytest.raises(ValueError, match=r"distinct examples \(3\)"):
        KMedoids(4).fit(X)


@given(st.integers(0, 10**6), st.integers(1, 5), st.booleans())
def test_no_single_swap_helps(seed, K, symmetric):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(25, 2))
    D = cdist(X, X) * (1 if symmetric else rng.uniform(1, 2, (25, 25)))
    model = KMedoids(K, metric="precomputed", n_init=1, random_state=seed).fit(D)
    medoids = model.medoid_indices_
    assert model.inertia_ == pytest.approx(D[:, medoids].min(axis=1).sum())
    for k, other in product(range(K), range(25)):
        assert D[:, [*np.delete(medoids, k), other]].min(axis=1).sum() > model.inertia_ - 1e-9


@pytest.mark.parametrize("K", [1, 6, 45])
def test_no_single_swap_helps_across_many_blocks(K):
    X = np.random.default_rng(K).normal(size=(400, 3))
    D, model = cdist(X, X), KMedoids(K, n_init=1, random_state=0).fit(X)
    for k in range(K):
        others = D[:, np.delete(model.medoid_indices_, k)].min(axis=1, initial=np.inf)
        assert np.minimum(D, others).sum(axis=1).min() > model.inertia_ - 1e-9


@pytest.mark.parametrize(("metric", "scipy_name"), [("euclidean",) * 2, ("manhattan", "cityblock")])
def test_small_problems_reach_the_optimum(metric, scipy_name):
    X = np.random.default_rng(3).normal(size=(18, 3))
    D, model = cdist(X, X, scipy_name), KMedoids(3, metric=metric, random_state=0).fit(X)
    assert model.inertia_ == pytest.approx(
        min(D[:, c].min(axis=1).sum() for c in combinations(range(18), 3))
    )
    np.testing.assert_allclose(model.transform(X), D[:, model.medoid_indices_])
    np.testing.assert_array_equal(model.predict(X), model.labels_)
    assert model.score(X) == pytest.approx(-model.inertia_)


def test_a_large_offset():
    X = 1.7e9 + np.array([[0], [1], [2], [10], [11], [12]])
    assert KMedoids(2, random_state=0).fit(X).medoid_indices_.tolist() == [1, 4]


@pytest.mark.parametrize(
    ("metric", "X", "message"),
    [
        ("euclidean", np.arange(3e5)[:, None], r"limit is 20,000.*sample"),
        ("precomputed", np.eye(3, 4), "square"),
        ("precomputed", np.eye(3), "similarities"),
        ("precomputed", np.eye(3) - 1, "0 or more"),
        ("cityblock", np.eye(3), "'manhattan'"),
    ],
)
def test_bad_input_names_the_cause(metric, X, message):
    with pytest.raises(ValueError, match=message):
        KMedoids(2, metric=metric).fit(X)
