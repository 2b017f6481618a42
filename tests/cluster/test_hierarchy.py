import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster import hierarchy
from sklearn import cluster, datasets
from sklearn.metrics import adjusted_rand_score

from tfml.cluster import (
    AgglomerativeClustering,
    cut_tree,
    linkage,
    linkage_distance,
    merge_steps,
    merged_distance,
)
from tfml.cluster.hierarchy._fast.clusters import WardClusters

methods = pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
BLOBS = datasets.make_blobs(150, 3, centers=4, random_state=0)[0]


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_distances_by_hand(unit):
    A, B = [[0], [2 * unit]], [[5 * unit]]
    found = [linkage_distance(A, B, each) for each in ("single", "complete", "average", "ward")]
    assert np.divide(found, unit) == pytest.approx([3, 5, 4, 4 * (4 / 3) ** 0.5])


@methods
@pytest.mark.parametrize(("m", "n"), [(2, 1), (40, 1), (1300, 2), (600, 25)])
def test_the_linkage_is_scipys(method, m, n):
    X = np.random.default_rng(m).standard_t(3, (m, n))
    np.testing.assert_allclose(linkage(X, method), hierarchy.linkage(X, method), rtol=1e-9)


@methods
@pytest.mark.parametrize("n", [1, 8])
def test_gaps_that_shrink_along_a_line_give_scipys_linkage(method, n):
    X = np.log(np.arange(1, 901) + np.random.default_rng(n).random((n, 1))).T
    np.testing.assert_allclose(linkage(X, method), hierarchy.linkage(X, method), rtol=1e-7)


def test_merges_that_wait_for_each_other_do_not_each_look_at_every_cluster(monkeypatch):
    looks, nearest = [], WardClusters.nearest

    def counted(self, asking, among):
        looks.append(len(among))
        return nearest(self, asking, among)

    monkeypatch.setattr(WardClusters, "nearest", counted)
    linkage(np.log(np.arange(1, 3001))[:, None])
    assert np.mean(looks) < 300


@methods
def test_the_linkage_makes_the_merges_of_the_lectures_loop(method):
    X = BLOBS[:15]
    members = [{i} for i in range(len(X))]
    for (a, b, height, _), (A, B, distance) in zip(
        linkage(X, method), merge_steps(X, method), strict=True
    ):
        members.append(members[int(a)] | members[int(b)])
        assert members[-1] == {*A, *B}
        assert height == pytest.approx(distance)


@pytest.mark.parametrize("method", ["complete", "average"])
def test_the_distance_to_a_merged_cluster_follows_from_its_parts(method):
    A, B, C = BLOBS[:3], BLOBS[3:8], BLOBS[8:10]
    parts = linkage_distance(C, A, method), linkage_distance(C, B, method)
    whole = linkage_distance(C, BLOBS[:8], method)
    assert merged_distance(*parts, len(A), len(B), method) == pytest.approx(whole)


def test_wards_product_keeps_the_digits_of_groups_far_apart():
    X = np.random.default_rng(0).normal(size=(400, 12))
    X[:150] += 1e6
    np.testing.assert_allclose(linkage(X), hierarchy.linkage(X, "ward"), rtol=1e-7)


@methods
@given(
    X=arrays(
        int, st.tuples(st.integers(2, 9), st.just(2)), elements=st.integers(0, 3), fill=st.nothing()
    )
)
def test_under_ties_every_merge_is_of_two_closest_clusters(method, X):
    Z, members = linkage(X, method), {i: [i] for i in range(len(X))}
    assert hierarchy.is_valid_linkage(Z)
    for new, (a, b, height, size) in enumerate(Z, len(X)):
        pairs = combinations(members.values(), 2)
        assert height == pytest.approx(min(linkage_distance(X[p], X[q], method) for p, q in pairs))
        assert height == pytest.approx(linkage_distance(X[members[a]], X[members[b]], method))
        members[new] = members.pop(a) + members.pop(b)
        assert size == len(members[new])


@methods
def test_labels_match_scikit_learn(method):
    for stop in {"n_clusters": 5}, {"n_clusters": None, "distance_threshold": 1.5}:
        ours = AgglomerativeClustering(linkage=method, **stop).fit(BLOBS)
        theirs = cluster.AgglomerativeClustering(linkage=method, **stop).fit(BLOBS)
        assert adjusted_rand_score(ours.labels_, theirs.labels_) == 1
        assert ours.n_clusters_ == theirs.n_clusters_
        np.testing.assert_array_equal(ours.cut(ours.n_clusters_), ours.labels_)
    np.testing.assert_array_equal(ours.children_, np.sort(theirs.children_))
    np.testing.assert_allclose(ours.distances_, theirs.distances_)


@methods
def test_tied_heights_still_cut_to_the_number_asked(method):
    for K in 1, 2, 3, 4:
        labels = AgglomerativeClustering(K, linkage=method).fit_predict([[0], [2], [4], [6]])
        assert sorted(set(labels)) == list(range(K))


@methods
def test_equidistant_points_and_growing_gaps(method):
    for X in np.eye(120), 1.5 ** np.arange(80.0)[:, None]:
        np.testing.assert_allclose(linkage(X, method)[:, 2], hierarchy.linkage(X, method)[:, 2])


@methods
def test_offsets_and_scales(method):
    X = np.random.default_rng(0).integers(0, 10**6, (60, 12)).astype(float)
    Z = linkage(X, method)
    np.testing.assert_allclose(linkage(X + 1e15, method), Z)
    for unit in 1e-200, 1e200:
        np.testing.assert_allclose(linkage(X * unit, method) / [1, 1, unit, 1], Z)
    X[:30] += 1e12
    np.testing.assert_allclose(linkage(X, method), hierarchy.linkage(X, method), rtol=1e-7)


@pytest.mark.parametrize("method", ["single", "ward"])
def test_memory_is_linear(method):
    X = np.random.default_rng(0).random((4000, 7))
    tracemalloc.start()
    linkage(X, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6  # Half the table would take 64 MB.


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: linkage(np.arange(3e5)[:, None], "average"), r"limit is 20,000.*'ward'"),
        (lambda: linkage(BLOBS, "centroid"), "must be one of"),
        (lambda: cut_tree(np.ones((5, 4)), 2), "not a linkage matrix"),
        (lambda: cut_tree(linkage(BLOBS), 151), "more than the 150"),
        (lambda: cut_tree(linkage(BLOBS)), "Give one of"),
        (lambda: AgglomerativeClustering(distance_threshold=1).fit(BLOBS), "other to None"),
        (lambda: AgglomerativeClustering(3).fit([[1], [1], [2]]), "distinct"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
