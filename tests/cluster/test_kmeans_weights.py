"""A row with the weight w counts as w copies of it."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn import cluster
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

from tfml.cluster import KMeans, MiniBatchKMeans, find_closest_centroids, kmeans_steps

either_layout = pytest.mark.parametrize("form", [np.array, csr_array])
either_kind = pytest.mark.parametrize("kind", [KMeans, MiniBatchKMeans])


@either_layout
def test_by_hand(form):
    model = KMeans(2, init=[[0], [10]]).fit(form([[1], [5], [9], [99]]), sample_weight=[3, 1, 2, 0])
    assert model.cluster_centers_.ravel().tolist() == [2, 9]
    assert model.labels_.tolist() == [0, 0, 1, 1]
    assert (model.inertia_, model.distortion_) == pytest.approx((12, 2))


@either_layout
@pytest.mark.parametrize("unit", [1, 1e-30, 1e200])
@pytest.mark.parametrize("far", [0, 99])  # From 99, a cluster starts empty.
def test_weights_in_any_unit_give_the_lecture_s_run_on_the_copies(form, unit, far):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(400, 3)), rng.integers(0, 5, 400)
    start = X[:6] + far * np.eye(6, 3)
    *earlier, last = kmeans_steps(X.repeat(weights, axis=0), start)
    model = KMeans(6, init=start).fit(form(X), sample_weight=weights * unit)
    assert_allclose(model.cluster_centers_, last.centroids)
    assert_array_equal(model.labels_, find_closest_centroids(X, last.centroids))
    assert (model.distortion_, model.n_iter_) == pytest.approx((last.distortion, len(earlier) / 2))


@pytest.mark.parametrize("repeats", [False, True])
def test_agrees_with_scikit_learn(repeats):
    rng = np.random.default_rng(1)
    X, weights = rng.normal(size=(15_000, 4)), rng.lognormal(0, 2, 15_000)
    start, X = X[:9], X[rng.integers(3000, size=15_000)] if repeats else X
    ours, theirs = (
        kind(9, init=start, n_init=1, tol=0).fit(X, sample_weight=weights)
        for kind in (KMeans, cluster.KMeans)
    )
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)


def test_light_rows_keep_their_digits_when_heavy_ones_leave():
    X, weights = [[-5], [-4], [0], [1], [4], [5]], [1, 1, 1e-20, 3e-20, 1, 1]
    model = KMeans(3, init=[[-9], [0], [9]], max_iter=2).fit(X, sample_weight=weights)
    assert model.cluster_centers_.ravel() == pytest.approx([-4.5, 0.75, 4.5])


@either_kind
@either_layout
@pytest.mark.parametrize("m", [600, 8000])
@pytest.mark.parametrize("seed", range(3))
def test_the_default_start_follows_the_weights(kind, form, m, seed):
    """Twelve crowds are wanted. Twelve others, far away, weigh next to nothing."""
    grid = 30.0 * np.indices((4, 3)).reshape(2, -1).T
    X, crowd = make_blobs(m, centers=np.vstack([grid, grid + 500]), random_state=seed)
    weights = np.where(crowd < 12, 0.01, 1e-12 * (crowd % 2))
    model = kind(12, random_state=seed).fit(form(X), sample_weight=weights)
    assert len(set(model.predict(grid))) == 12
    assert model.distortion_ == pytest.approx(-model.score(X, sample_weight=weights))
    assert model.distortion_ < 2.4


@either_layout
def test_refinement_weighs_its_merges_and_splits(form):
    """Parting the two heavy points is worth more than parting the two light, distant ones."""
    X, start = form([[0], [2], [100], [110]]), [[1], [100], [110]]
    model = KMeans(3, init=start, refine=True).fit(X, sample_weight=[50, 50, 1, 1])
    assert sorted(model.cluster_centers_.ravel()) == pytest.approx([0, 2, 105])


@either_layout
def test_a_weighted_piece_is_a_piece_with_copies(form):
    rng = np.random.default_rng(2)
    start = rng.normal(size=(3, 2))
    weighted, copied = MiniBatchKMeans(3, init=start), MiniBatchKMeans(3, init=start)
    for _ in range(3):
        X, weights = rng.normal(size=(50, 2)), rng.integers(0, 4, 50)
        weighted.partial_fit(form(X), sample_weight=weights)
        copied.partial_fit(X.repeat(weights, axis=0))
    assert_allclose(weighted.cluster_centers_, copied.cluster_centers_)
    assert_allclose(weighted.counts_, copied.counts_)
    assert weighted.inertia_ == pytest.approx(copied.inertia_)


def test_a_series_of_weights_goes_with_its_rows():
    X = pd.DataFrame({"x": [0.0, 10.0]}, index=["a", "b"])
    model = KMeans(1).fit(X, sample_weight=pd.Series({"b": 9, "a": 1}))
    assert model.cluster_centers_.item() == pytest.approx(9)


@either_kind
@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -1, 1], "negative"),
        ([1, 1], "2 values"),
        ([1, 0, 0], "above 0"),
        ([1, np.nan, 1], "NaN"),
    ],
)
def test_bad_weights(kind, weights, message):
    with pytest.raises(ValueError, match=message):
        kind(2).fit([[0], [1], [2]], sample_weight=weights)


@either_kind
def test_weights_need_x_in_memory(kind, tmp_path):
    X = np.memmap(tmp_path / "x", np.uint8, "w+", shape=(2**14, 2**10))
    with pytest.raises(ValueError, match=r"np.array\(X\)"):
        kind(2).fit(X, sample_weight=np.arange(len(X)))


def test_neither_threads_nor_single_precision_change_the_run():
    X = make_blobs(20_000, 40, centers=9, cluster_std=9, random_state=0)[0].astype(np.float32) + 99
    *_, last = kmeans_steps(X, X[:24], max_iter=6)
    for threads in 1, 3:
        with threadpool_limits(threads):
            model = KMeans(24, init=X[:24], max_iter=6).fit(X)
        assert_array_equal(model.labels_, last.idx)
        assert_allclose(model.cluster_centers_, last.centroids, 1e-13)
