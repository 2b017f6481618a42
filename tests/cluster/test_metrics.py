"""Tables of distances, the cosine, and sparse points, in every method that takes a metric."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.sparse import coo_matrix, csr_array
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn import cluster as theirs

from tfml import cluster
from tfml.cluster import DBSCAN, OPTICS, AgglomerativeClustering, KMedoids, linkage
from tfml.similarity import (
    cosine_distance,
    distance_contrast,
    nearest_neighbors,
    pairwise_distances,
)

rng = np.random.default_rng(0)
X = rng.normal(np.repeat(4 * np.eye(3), 20, axis=0))
D = squareform(pdist(X))
NAMES = [f"town {i}" for i in range(len(X))]
WORDS = (
    rng.random((300, 40)) * (rng.random((300, 40)) < 0.15) + np.eye(40)[rng.integers(4, size=300)]
)
SCIPY_NAME = {"manhattan": "cityblock"}

TABLES = {
    "square": D,
    "list": D.tolist(),
    "condensed": pdist(X),
    "float32": (D + 1e-4 * rng.random(D.shape)).astype(np.float32),
    "rounded": D.round().astype(int),
    "shuffled frame": pd.DataFrame(D, NAMES, NAMES).iloc[:, ::-1],
    "cosines": cdist(X, X, "cosine") - 1e-16,
    "one triangle": np.triu(D),
    "travel times": D * rng.uniform(1, 2, D.shape),
    "sparse": csr_array(D),
}
TAKE_POINTS = [
    linkage,
    pairwise_distances,
    distance_contrast,
    partial(nearest_neighbors, queries=D),
    partial(cluster.dbscan, eps=1, min_pts=2),
    partial(cluster.best_of_restarts, K=2),
    cluster.merge_steps,
    cluster.MiniBatchKMeans(2).partial_fit,
    *(kind(2).fit for kind in (cluster.KMeans, cluster.MiniBatchKMeans, cluster.GaussianMixture)),
    *(kind().fit for kind in (KMedoids, AgglomerativeClustering, DBSCAN, OPTICS)),
]


@pytest.mark.parametrize("form", TABLES)
def test_a_table_is_never_read_as_points(form):
    for job in TAKE_POINTS:
        with pytest.raises(ValueError, match=r'distances.*metric="precomputed"'):
            job(TABLES[form])


def test_a_table_of_links_is_points_but_one_of_repeated_points_is_distances():
    links = np.kron(np.eye(2), np.ones((5, 5))) - np.eye(10)  # Two circles of five friends.
    assert cluster.cut_tree(linkage(links), 2).tolist() == [0] * 5 + [1] * 5
    for table in squareform(pdist(X[[0, 0, 1, 1, 30, 30]])), D.round():
        with pytest.raises(ValueError, match="table of distances"):
            linkage(table)


def test_square_points_are_points():
    for points in rng.random((30, 30)), np.eye(5), rng.poisson(0.1, (30, 30)), np.c_[D, 0 * D[0]]:
        assert_allclose(linkage(points, "single")[:, 2], hierarchy.single(pdist(points))[:, 2])


@pytest.mark.parametrize("form", ["square", "list", "condensed", "float32", "shuffled frame"])
def test_a_table_gives_what_its_points_give(form):
    table = TABLES[form]
    for method in "single", "complete", "average", "ward":
        assert_allclose(
            linkage(table, method, "precomputed"), hierarchy.linkage(X, method), 0, 1e-3
        )
    for model in KMedoids(3, random_state=0), AgglomerativeClustering(3), DBSCAN(1.2), OPTICS():
        expected = model.fit_predict(X)
        assert_array_equal(model.set_params(metric="precomputed").fit_predict(table), expected)
    found = nearest_neighbors(table, table, 3, metric="precomputed")[1]
    assert_array_equal(found, D.argsort(axis=1)[:, :3])


def test_a_table_is_left_as_it_was():
    table = D.copy()
    linkage(table, "ward", "precomputed")
    nearest_neighbors(table, table[:4], 2, metric="precomputed")
    assert_array_equal(table, D)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (np.triu(D), "one triangle"),
        (TABLES["travel times"], "symmetric"),
        (np.ones(4), "condensed"),
        (X, "square"),
        (np.exp(-D), "similarities"),
        (np.corrcoef(X), "similarities"),
    ],
)
def test_a_faulty_table_is_refused(table, message):
    with pytest.raises(ValueError, match=message):
        DBSCAN(metric="precomputed").fit(table)


@pytest.mark.parametrize(
    ("metric", "form"),
    [
        *((metric, np.asarray) for metric in ("cosine", "manhattan", "chebyshev")),
        ("cosine", coo_matrix),
        ("euclidean", csr_array),
    ],
)
def test_every_metric_agrees_with_scipy_and_scikit_learn(metric, form):
    values = X if metric in ("manhattan", "chebyshev") else WORDS  # Where no two distances tie.
    points, table = form(values), squareform(pdist(values, SCIPY_NAME.get(metric, metric)))
    assert_allclose(pairwise_distances(points, metric=metric), table, atol=1e-12)
    distances, _ = nearest_neighbors(points, values[:60], 2, metric=metric)
    assert_allclose(distances, np.sort(table[:60])[:, :2], atol=1e-12)
    for method in "single", "average":
        expected = hierarchy.linkage(squareform(table), method)[:, 2]
        assert_allclose(linkage(points, method, metric)[:, 2], expected)
    eps = np.quantile(table, 3 / len(table)) + 1e-7
    expected = theirs.DBSCAN(eps, min_samples=4, metric="precomputed").fit_predict(table)
    assert expected.max() > 0
    assert_array_equal(DBSCAN(eps, min_samples=4, metric=metric).fit_predict(points), expected)
    assert_allclose(OPTICS(metric=metric).fit(points).core_distances_, np.sort(table)[:, 4])
    model = KMedoids(4, metric=metric, random_state=0).fit(points)
    assert_allclose(model.transform(points), table[:, model.medoid_indices_], atol=1e-7)


def test_the_cosine_by_hand():
    assert cosine_distance([3, 4], [4, 3]) == pytest.approx(1 - 24 / 25)
    assert cosine_distance([3e200, 4e200], [4e-200, 3e-200]) == pytest.approx(1 - 24 / 25)
    assert_allclose(cosine_distance(X, X[0]), pairwise_distances(X, metric="cosine")[0], atol=1e-15)
    tiny_angle = pairwise_distances([[1, 0]], [[1, 1e-9]], metric="cosine")
    assert tiny_angle[0, 0] == pytest.approx(0.5e-18, abs=0)
    halves = [[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1]]
    assert DBSCAN(0.5, min_samples=2, metric="cosine").fit_predict(halves).tolist() == [0, 0, 0]


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_a_row_of_zeros_has_no_cosine(form):
    with pytest.raises(ValueError, match="Row 1 of X is all zeros"):
        KMedoids(2, metric="cosine").fit(form([[1, 2], [0, 0], [3, 1]]))
    with pytest.raises(ValueError, match="Row 0 of y is all zeros"):
        cosine_distance(form([[1, 2]]), [0, 0])


def test_arguments_that_cannot_both_hold_are_refused():
    with pytest.raises(ValueError, match="q=3"):
        pairwise_distances(X, q=3, metric="cosine")
    with pytest.raises(ValueError, match="Ward"):
        AgglomerativeClustering(metric="cosine").fit(X)


def test_the_least_cluster_size_holds_for_a_level_cut():
    points = np.array([[0], [1], [10], [11], [12], [20], [21], [22]])
    model = OPTICS(2, eps=1.5, min_cluster_size=3).fit(points)
    assert model.labels_.tolist() == model.cut(2).tolist() == [-1, -1, 0, 0, 0, 1, 1, 1]
