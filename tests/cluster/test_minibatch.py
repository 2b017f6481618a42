import numpy as np
import pandas as pd
import pytest
from sklearn import cluster, datasets, metrics

from tfml.cluster import MiniBatchKMeans, minibatch_step

X = datasets.make_blobs(20_000, 4, centers=6, cluster_std=2, random_state=0)[0]


@pytest.fixture(scope="module")
def full_distortion():
    return cluster.KMeans(6, n_init=3, random_state=0).fit(X).inertia_ / len(X)


def test_a_centroid_is_the_mean_of_all_it_has_been_given():
    centroids, counts = minibatch_step([[2], [4], [11]], [[0], [10], [99]], [2, 0, 0])
    assert centroids.ravel().tolist() == [1.5, 11, 99]
    assert counts.tolist() == [4, 1, 0]


def test_it_comes_close_to_full_kmeans(full_distortion):
    model = MiniBatchKMeans(6, random_state=0).fit(X)
    assert model.distortion_ < 1.002 * full_distortion
    assert model.converged_
    np.testing.assert_array_equal(model.labels_, model.predict(X))


def test_pieces_in_any_column_order(full_distortion):
    model, table = MiniBatchKMeans(6, random_state=0), pd.DataFrame(X, columns=list("abcd"))
    for start in range(0, len(X), 500):
        model.partial_fit(table[start : start + 500][list("dcba" if start else "abcd")])
    assert model.counts_.sum() == len(X)
    assert -model.score(table) < 1.002 * full_distortion


def test_a_large_offset():
    plain, shifted = (MiniBatchKMeans(6, random_state=0).fit(each) for each in (X, X + 1e8))
    assert shifted.distortion_ == pytest.approx(plain.distortion_, rel=1e-3)


def test_nearly_all_rows_are_repeats():
    repeats = np.zeros((50_000, 1))
    repeats[:2, 0] = 5, 9
    assert MiniBatchKMeans(3, random_state=0).fit(repeats).distortion_ == 0


@pytest.mark.parametrize("K", [2, 4])
def test_a_cluster_too_small_to_be_sampled_is_found(K):
    rng = np.random.default_rng(0)
    y = np.append(rng.integers(K - 1, size=60_000), [K - 1] * 4)
    points = rng.normal(np.where(y == K - 1, 500, 20 * y)[:, None], size=(len(y), 2))
    for seed in range(3):
        found = MiniBatchKMeans(K, random_state=seed).fit_predict(points)
        assert metrics.adjusted_rand_score(y, found) == 1


@pytest.mark.parametrize("K", [2, 6])
def test_pieces_that_come_sorted_by_cluster(K):
    y = np.arange(K).repeat(1000)
    points, model = (
        np.random.default_rng(0).normal(15 * np.eye(K)[y]),
        MiniBatchKMeans(K, random_state=0),
    )
    for start in range(0, len(y), 300):
        model.partial_fit(points[start : start + 300])
    assert metrics.adjusted_rand_score(y, model.predict(points)) == 1
    assert model.counts_.sum() == len(y)


def test_no_argument_is_silently_ignored():
    with pytest.raises(ValueError, match="n_clusters is now 3"):
        MiniBatchKMeans(2).partial_fit(X[:50]).set_params(n_clusters=3).partial_fit(X[:50])
    with pytest.warns(UserWarning, match="n_init=5 adds nothing"):
        MiniBatchKMeans(2, init=X[:2], n_init=5).fit(X[:50])
