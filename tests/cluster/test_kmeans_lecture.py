import tracemalloc

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from tfml.cluster import (
    best_of_restarts,
    cluster_sums,
    compute_centroids,
    distortion,
    draw_by_weight,
    find_closest_centroids,
    init_centroids,
    kmeans_plus_plus,
    kmeans_steps,
    restart_empty_clusters,
)

POINTS = [[0, 0], [0, 2], [4, 0], [6, 0]]
shapes = st.tuples(st.integers(4, 30), st.integers(1, 3))
tables = arrays(float, shapes, elements=st.integers(-50, 50), fill=st.nothing())


def plain_closest(X, centroids):
    return cdist(X, centroids, "sqeuclidean").argmin(axis=1)


def test_worked_example():
    idx = find_closest_centroids(POINTS, [[0, 0], [4, 0]])
    assert idx.tolist() == [0, 0, 1, 1]
    assert distortion(POINTS, idx, [[0, 0], [4, 0]]) == 2
    centroids = compute_centroids(POINTS, idx, 2)
    assert centroids.tolist() == [[0, 1], [5, 0]]
    assert cluster_sums(POINTS, idx, 3).tolist() == [[0, 2], [10, 0], [0, 0]]
    assert distortion(POINTS, idx, centroids) == 1


@given(tables, st.integers(1, 4))
def test_ties_go_to_the_lowest_centroid(X, K):
    X = X // 20
    assert_array_equal(find_closest_centroids(X, X[:K]), plain_closest(X, X[:K]))


@pytest.mark.parametrize(("m", "n", "K"), [(40_000, 2, 5), (2000, 1, 700), (300, 500, 17)])
def test_assignment_agrees_with_scipy(m, n, K):
    X = np.random.default_rng(0).normal(size=(m, n))
    assert_array_equal(find_closest_centroids(X, X[:K] / 2), plain_closest(X, X[:K] / 2))


def test_near_ties_beyond_single_precision():
    X = 0.5 + np.array([[-1e-12], [1e-12], [1e-9], [-1e-9]])
    assert find_closest_centroids(X, [[0], [1]]).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e8), (1e-30, 0), (1e100, 0)])
def test_labels_ignore_offset_and_scale(scale, offset):
    X = np.random.default_rng(0).normal(size=(500, 3))
    moved = X * scale + offset
    assert_array_equal(find_closest_centroids(moved, moved[:6]), plain_closest(X, X[:6]))


def test_small_integers_do_not_wrap():
    X, centroids = np.uint8([[10, 0]]), np.uint8([[250, 0], [13, 4]])
    assert find_closest_centroids(X, centroids).tolist() == [1]
    assert distortion(X, [1], centroids) == 25


def test_empty_clusters_go_to_different_badly_served_examples():
    centroids = compute_centroids([[0], [0], [5], [5], [5], [21]], [0] * 6, 3)
    assert centroids.tolist() == [[6], [21], [0]]


def test_the_given_centroids_are_left_alone():
    X, start = np.array([[1.0], [9.0]]), np.array([[0.0], [99.0]])
    assert restart_empty_clusters(X, [0, 0], start).tolist() == [[0], [9]]
    next(kmeans_steps(X, start)).centroids[:] = -1
    assert start.tolist() == [[0], [99]]


def test_means_keep_their_digits_far_from_zero():
    X = np.full((200_000, 2), 1.7e9 + 0.1)
    assert_array_equal(compute_centroids(X, np.zeros(len(X)), 1), X[:1])


def test_long_tables_go_in_blocks():
    rng = np.random.default_rng(0)
    X, centroids = rng.random((30_000, 8)), rng.random((64, 8))
    tracemalloc.start()
    idx = find_closest_centroids(X, centroids)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * X.nbytes  # All the differences at once would be 64 times X.
    assert_allclose(cluster_sums(X, idx, 64), [X[idx == k].sum(axis=0) for k in range(64)])
    squares = cdist(X, centroids, "sqeuclidean").min(axis=1)
    assert distortion(X, idx, centroids) == pytest.approx(squares.mean())


def test_draws_follow_their_weights():
    shares = np.bincount(draw_by_weight([0, 1, 0, 3, 0], 10_000, 0), minlength=5) / 10_000
    assert_allclose(shares, [0, 0.25, 0, 0.75, 0], rtol=0.08)


@given(tables, st.integers(1, 4))
def test_distortion_never_rises(X, K):
    assume(len(np.unique(X, axis=0)) >= K)
    steps = list(kmeans_steps(X, X[:K] * 2))
    assert (np.diff([step.distortion for step in steps]) <= 1e-9).all()
    assert_array_equal(steps[-1].idx, steps[-3].idx)
    assert len(set(steps[-1].idx)) == K


@pytest.mark.parametrize("outliers", [[], [1e9], [1e30, 1.1e30, -1e15]])
@pytest.mark.parametrize(("m", "K"), [(1500, 2), (1500, 9), (25_000, 2), (3000, 40)])
def test_every_half_step_is_the_lecture_step_in_full(m, K, outliers):
    X = np.random.default_rng(K).normal(size=(m, 2))
    X[100 : 100 + len(outliers), 0] = outliers
    steps = list(kmeans_steps(X, X[:K], max_iter=25))
    assert [step.step for step in steps[:3]] == ["assign", "move", "assign"]
    for step, centroids, idx, _ in steps:
        if step == "assign":
            assert_array_equal(idx, plain_closest(X, centroids))
        else:
            for k in np.unique(idx):
                assert_allclose(centroids[k], X[idx == k].mean(axis=0), atol=1e-9)


@pytest.mark.parametrize("m", [200, 1000])
def test_restarts_keep_the_lowest_end(m):
    X = np.random.default_rng(0).random((m, 2))
    rng = np.random.default_rng(1)
    ends = [list(kmeans_steps(X, init_centroids(X, 7, rng)))[-1] for _ in range(12)]
    best = min(ends, key=lambda end: end.distortion)
    centroids, idx = best_of_restarts(X, 7, 12, np.random.default_rng(1))
    assert best.distortion < ends[-1].distortion
    assert_allclose(centroids, best.centroids)
    assert_array_equal(idx, best.idx)


@pytest.mark.parametrize("start", [init_centroids, kmeans_plus_plus])
def test_starts_are_different_examples(start):
    X = np.arange(12.0).reshape(6, 2)
    assert sorted(start(X, 6, 0).tolist()) == X.tolist()
    assert len({start(X, 1, seed)[0, 0] for seed in range(20)}) > 3


@pytest.mark.parametrize("far", [9, 1e9, 1e40])
def test_kmeans_plus_plus_never_repeats_a_point(far):
    X = np.array([1.1] * 50 + [6.3] * 50 + [far])[:, None]
    for seed in range(5):
        assert sorted(kmeans_plus_plus(X, 3, seed)[:, 0]) == [1.1, 6.3, far]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: find_closest_centroids(POINTS, [[1, 2, 3]]), "2 features and the centroids"),
        (lambda: find_closest_centroids([[1e200]], [[0]]), "Rescale"),
        (lambda: compute_centroids(POINTS, [1, 1, 2, 2], 2), "from 0 to 1, but row 2 has 2"),
        (lambda: distortion(POINTS, [0, -1, 0, 0], [[0, 0]]), "row 1 has -1"),
        (lambda: init_centroids(POINTS, 5), "K=5 is more than the number of examples"),
        (lambda: kmeans_plus_plus([[1e200], [0]], 2), "Rescale"),
        (lambda: draw_by_weight([1, -2], 1), "weights must not be negative"),
        (lambda: draw_by_weight([0, 0], 1), "weights must not all be 0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_random_start_squares_nothing_and_so_takes_values_of_any_size():
    assert sorted(init_centroids([[1e200], [-1e200]], 2, 0).ravel()) == [-1e200, 1e200]
