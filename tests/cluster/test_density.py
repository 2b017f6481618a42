import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn import cluster, datasets
from sklearn.metrics import adjusted_rand_score

from tfml.cluster import (
    DBSCAN,
    OPTICS,
    core_distances,
    dbscan,
    has_neighbors,
    optics_steps,
    reachability,
)
from tfml.cluster.density._fast.regions import dense_regions
from tfml.similarity import pairwise_distances

grids = arrays(
    int, st.tuples(st.integers(6, 60), st.just(2)), elements=st.integers(0, 9), fill=st.nothing()
)

both_ways = pytest.mark.parametrize(
    "labels_of",
    [dbscan, lambda X, eps, min_pts: dense_regions(np.asarray(X, float), eps, min_pts)[0]],
    ids=["lecture", "fast"],
)


def column(*values):
    return np.array(values, dtype=float)[:, None]


def test_core_border_and_noise_by_hand():
    model = DBSCAN(1, min_samples=3).fit(column(0, 1, 2, 3, 9))
    assert model.labels_.tolist() == [0, 0, 0, 0, -1]
    assert model.core_sample_indices_.tolist() == [1, 2]


@both_ways
def test_a_border_point_does_not_join_two_clusters(labels_of):
    assert labels_of(column(0, 0, 0, 1, 2, 3, 4, 4, 4), 1, 4).tolist() == [0] * 5 + [1] * 4


@pytest.mark.parametrize("n", [1, 20])
@both_ways
def test_a_large_offset(labels_of, n):
    X = np.pad(column(0, 1, 2, 10, 11, 12), [(0, 0), (0, n - 1)]) + 1.7e9
    assert labels_of(X, 1.5, 2).tolist() == [0, 0, 0, 1, 1, 1]
    assert OPTICS(2, eps=1.5).fit_predict(X).tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("unit", [1e-200, 1e200])
@both_ways
def test_extreme_scales(labels_of, unit):
    X = column(0, 1, 2, 10, 11, 30) * unit
    assert labels_of(X, 1.5 * unit, 2).tolist() == [0, 0, 0, 1, 1, -1]
    assert OPTICS(2, eps=1.5 * unit).fit_predict(X).tolist() == [0, 0, 0, 1, 1, -1]


@pytest.mark.parametrize("padding", [0, 12])
@given(X=grids, eps=st.sampled_from([0.5, 1, 1.5, 2, 5]), min_pts=st.integers(1, 16))
def test_dbscan_matches_scikit_learn_on_ties_and_repeats(padding, X, eps, min_pts):
    expected = cluster.DBSCAN(eps, min_samples=min_pts).fit(X)
    model = DBSCAN(eps, min_samples=min_pts).fit(np.pad(X, [(0, 0), (0, padding)]))
    np.testing.assert_array_equal(model.labels_, expected.labels_)
    np.testing.assert_array_equal(model.core_sample_indices_, expected.core_sample_indices_)


@pytest.mark.parametrize("padding", [0, 12])
@given(X=grids, eps=st.sampled_from([0.5, 1, 13**0.5, 2, 5]), min_pts=st.integers(1, 16))
def test_the_shortcut_gives_the_lectures_labels(padding, X, eps, min_pts):
    X = np.pad(X, [(0, 0), (0, padding)]).astype(float)
    labels, is_core = dense_regions(X, eps, min_pts)
    np.testing.assert_array_equal(labels, dbscan(X, eps, min_pts))
    np.testing.assert_array_equal(is_core, has_neighbors(X, X, eps, min_pts))


@pytest.mark.parametrize("n", [2, 16])
@pytest.mark.parametrize("min_pts", [3, 40, 70])
@both_ways
def test_tight_clumps_are_joined_beyond_the_remembered_links(labels_of, n, min_pts):
    rng = np.random.default_rng(n)
    centres = np.pad(rng.random((120, 2)), [(0, 0), (0, n - 2)])
    X = rng.permutation(centres.repeat(15, axis=0) + rng.normal(0, 1e-3, (1800, n)))
    expected = cluster.DBSCAN(0.08, min_samples=min_pts).fit_predict(X)
    assert expected.max() > 1
    np.testing.assert_array_equal(labels_of(X, 0.08, min_pts), expected)


@pytest.mark.parametrize(
    "labels_of",
    [
        lambda X, eps, min_pts: DBSCAN(eps, min_samples=min_pts).fit_predict(X),
        pytest.param(dbscan, marks=pytest.mark.slow),
    ],
    ids=["estimator", "lecture"],
)
@pytest.mark.parametrize(("n", "spread"), [(2, 1), (2, 0), (12, 1)])
def test_memory_is_linear_when_everything_is_within_eps(labels_of, n, spread):
    X = np.random.default_rng(0).random((30_000, n)) * spread
    tracemalloc.start()
    labels = labels_of(X, 10, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not labels.any()
    assert peak < 80e6  # The pairs would take 7 GB.


def test_reachability_by_hand():
    D = np.abs(column(0, 1, 5) - [0, 1, 5])
    assert core_distances(D, 2).tolist() == [1, 1, 4]
    assert reachability(D, 3).tolist() == [[5, 5, 5], [4, 4, 4], [5, 5, 5]]
    assert reachability(D, 2).tolist() == [[1, 1, 5], [1, 1, 4], [5, 4, 4]]


@given(grids, st.integers(1, 6))
def test_the_walk_follows_the_table_of_reachabilities(X, min_pts):
    D = pairwise_distances(X)
    R, visited = reachability(D, min_pts), [0]
    for p, reach, via in list(optics_steps(X, core_distances(D, min_pts)))[1:]:
        easiest = R[visited].min(axis=0)
        easiest[visited] = np.inf
        assert (p, reach) == (easiest.argmin(), easiest.min())
        assert R[via, p] == reach
        visited.append(p)
    assert len(visited) == len(X)


@given(grids, st.integers(1, 6))
def test_the_walk_on_squared_distances_is_the_same(X, min_pts):
    squares = ((X[:, None] - X) ** 2).sum(axis=2)
    plain = optics_steps(X, core_distances(np.sqrt(squares), min_pts), 2)
    squared = optics_steps(X, core_distances(squares, min_pts), 4, "sqeuclidean")
    assert [(p, np.sqrt(reach), via) for p, reach, via in squared] == list(plain)


def test_optics_leaves_unreachable_points_as_noise():
    model = OPTICS(2, max_eps=3, eps=1.5).fit(column(0, 1, 2, 20, 21, 22, 90))
    assert model.labels_.tolist() == [0, 0, 0, 1, 1, 1, -1]
    assert model.reachability_.tolist() == [np.inf, 1, 1, np.inf, 1, 1, np.inf]
    assert model.predecessor_.tolist() == [-1, 0, 1, -1, 3, 4, -1]


@pytest.mark.parametrize("max_eps", [np.inf, 1e300, 0.9])
def test_optics_matches_scikit_learn(max_eps):
    X = datasets.make_blobs(300, 3, random_state=0)[0]
    options = {"min_samples": 6, "max_eps": max_eps, "eps": 0.8, "cluster_method": "dbscan"}
    ours, theirs = OPTICS(**options).fit(X), cluster.OPTICS(**options).fit(X)
    for name in "ordering_", "predecessor_", "labels_":
        np.testing.assert_array_equal(getattr(ours, name), getattr(theirs, name))
    np.testing.assert_allclose(ours.reachability_, theirs.reachability_)
    np.testing.assert_allclose(ours.core_distances_, theirs.core_distances_)


@given(grids, st.sampled_from([1, 2**0.5, 13**0.5, 2]), st.integers(1, 6))
def test_a_cut_gives_dbscans_clusters_on_the_core_points(X, eps, min_pts):
    expected = DBSCAN(eps, min_samples=min_pts).fit(X)
    core = expected.core_sample_indices_
    for max_eps in eps, np.inf:
        labels = OPTICS(min_pts, max_eps=max_eps).fit(X).cut(eps)
        assert (labels[core] >= 0).all()
        assert adjusted_rand_score(labels[core], expected.labels_[core]) == 1


def test_stable_valleys_find_clusters_of_different_densities():
    centres = [[0, 0], [1.2, 0], [15, 15]]
    X, truth = datasets.make_blobs(600, centers=centres, cluster_std=[0.1, 0.1, 3], random_state=0)
    assert adjusted_rand_score(truth, OPTICS().fit_predict(X)) > 0.98


def test_sizes_may_be_shares_and_repeats_do_not_split_a_cluster():
    X, truth = datasets.make_blobs(400, centers=[[0, 0], [12, 12]], random_state=0)
    labels = OPTICS(0.02, min_cluster_size=0.05).fit_predict(X.round())
    np.testing.assert_array_equal(labels, OPTICS(8, min_cluster_size=20).fit_predict(X.round()))
    assert adjusted_rand_score(truth, labels) == 1


def test_stable_valleys_in_awkward_cases():
    assert OPTICS(2).fit_predict(np.zeros((9, 2))).tolist() == [0] * 9
    assert OPTICS(2).fit_predict(column(0, 0, 0, 5, 5, 5)).tolist() == [0, 0, 0, 1, 1, 1]
    apart = OPTICS(2, max_eps=3).fit_predict(column(0, 1, 2, 20, 21, 22, 90))
    assert apart.tolist() == [0, 0, 0, 1, 1, 1, -1]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (DBSCAN(0), "eps must be"),
        (DBSCAN(min_samples=0), "min_samples"),
        (OPTICS(9), "more than the number of examples"),
        (OPTICS(2, max_eps=1, eps=2), "above max_eps"),
        (OPTICS(2, cluster_method="xi"), "must be one of"),
        (OPTICS(2, cluster_method="dbscan"), "eps must be"),
        (OPTICS(2, cluster_method="stability", eps=1), "leave eps out"),
    ],
)
def test_bad_parameters(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(column(0, 1, 2))


@pytest.mark.parametrize("gap", [1e3, 1e12])
@both_ways
def test_groups_too_far_apart_for_the_rough_product(labels_of, gap):
    X = datasets.make_blobs(400, 12, random_state=0)[0]
    X[:200] += gap
    expected = cluster.DBSCAN(3.5, min_samples=6, algorithm="kd_tree").fit_predict(X)
    assert -1 in expected
    np.testing.assert_array_equal(labels_of(X, 3.5, 6), expected)
