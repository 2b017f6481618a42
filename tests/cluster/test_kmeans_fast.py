"""Each shortcut gives the lecture's answer."""

from functools import partial

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from tfml._base.chunks import Chunks
from tfml._base.repeats import distinct_rows
from tfml.cluster import (
    KMeans,
    best_of_restarts,
    compute_centroids,
    find_closest_centroids,
    kmeans_plus_plus,
    kmeans_steps,
)
from tfml.cluster.kmeans._fast.chunked import run_in_chunks
from tfml.cluster.kmeans._fast.distances import (
    RoughDistances,
    closest,
    rough_squared_distances,
    spread_starts,
)
from tfml.cluster.kmeans._fast.margins import MarginRuns, best_by_margins
from tfml.cluster.kmeans._fast.repeats import merged_repeats
from tfml.cluster.kmeans.runs import Limits

shapes = st.tuples(st.integers(4, 30), st.integers(1, 3))
tables = arrays(float, shapes, elements=st.integers(-3, 3), fill=st.nothing())


def by_rough_distances(X, centroids):
    rows = np.arange(len(X))
    return RoughDistances(X, centroids).closest(centroids[None], rows, 0 * rows)[0]


either_assignment = pytest.mark.parametrize("assign", [closest, by_rough_distances])


@either_assignment
@pytest.mark.parametrize(("m", "n", "K"), [(40_000, 2, 5), (2000, 1, 700), (300, 500, 17)])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e8), (1e-30, 0), (1e100, 0)])
def test_assignment(assign, m, n, K, scale, offset):
    X = np.random.default_rng(0).normal(size=(m, n)) * scale + offset
    centroids = (X[:K] + X[-K:]) / 2
    assert_array_equal(assign(X, centroids), find_closest_centroids(X, centroids))


@either_assignment
def test_ties_and_near_ties(assign):
    X = np.tile(0.5 + np.array([[-1e-15], [1e-15], [0], [1e-9], [-1e-9]]), (2000, 1))
    assert assign(X, np.array([[0.0], [1.0]])).tolist() == [0, 1, 0, 1, 0] * 2000


@either_assignment
def test_values_that_cannot_be_squared_are_refused(assign):
    with pytest.raises(ValueError, match="Rescale"):
        assign(np.full((20_000, 1), 1e200), np.array([[0.0], [1.0]]))


@pytest.mark.parametrize("outliers", [[], [1e9], [1e30, 1.1e30, -1e15]])
@pytest.mark.parametrize(("m", "K"), [(1500, 2), (1500, 9), (25_000, 2), (3000, 40)])
def test_every_iteration_with_margins_is_the_two_steps_in_full(m, K, outliers):
    X = np.random.default_rng(K).normal(size=(m, 2))
    X[100 : 100 + len(outliers), 0] = outliers
    runs, idx = MarginRuns(RoughDistances(X), X[None, :K]), find_closest_centroids(X, X[:K])
    for _ in runs.iterations(Limits(40, 0)):
        assert_allclose(runs.centroids[0], compute_centroids(X, idx, K), atol=1e-9)
        idx = find_closest_centroids(X, runs.centroids[0])
        assert_array_equal(runs.idx[0], idx)
    assert runs.n_iter[0] > 1


@given(tables, st.integers(1, 4))
def test_margins_end_at_a_fixed_point_among_ties_and_empty_clusters(X, K):
    assume(len(np.unique(X, axis=0)) >= K)
    end = best_by_margins(RoughDistances(X, X[:K] * 2), [X[None, :K] * 2], Limits(300, 0))
    assert end.converged
    assert_array_equal(end.idx, find_closest_centroids(X, end.centroids))
    assert_allclose(end.centroids, compute_centroids(X, end.idx, K), atol=1e-12)


@pytest.mark.parametrize("m", [200, 1000])
def test_restarts_side_by_side_equal_restarts_in_turn(m):
    X = np.random.default_rng(0).random((m, 2))
    model = KMeans(7, init="random", n_init=12, random_state=1).fit(X)
    centroids, idx = best_of_restarts(X, 7, 12, 1)
    assert_array_equal(model.cluster_centers_, centroids)
    assert_array_equal(model.labels_, idx)


def spread(X, K, count, seed):
    measure = partial(rough_squared_distances, RoughDistances(X))
    return X[spread_starts(measure, len(X), K, count, np.random.default_rng(seed))]


@pytest.mark.parametrize(("m", "n", "K"), [(3000, 3, 16), (200, 50, 30)])
def test_seeding_draws_the_same_examples(m, n, K):
    X = np.random.default_rng(0).normal(size=(m, n)) + 1e6
    for seed in range(5):
        starts = spread(X, K, 1, seed)
        assert_array_equal(starts[0], kmeans_plus_plus(X, K, seed))


@pytest.mark.parametrize("far", [9, 1e9, 1e40])
def test_seeding_never_repeats_a_point(far):
    X = np.array([1.1] * 50 + [6.3] * 50 + [far])[:, None]
    starts = spread(X, 3, 5, 0)
    assert np.sort(starts[..., 0]).tolist() == [[1.1, 6.3, far]] * 5


def test_a_run_on_the_border_examples_ends_as_the_lecture_s_does():
    X = np.random.default_rng(0).normal(size=(4000, 3))
    start = np.vstack([X[:5], X[:2] + 99])  # Two clusters start empty.
    *earlier, last = kmeans_steps(X, start)
    end = run_in_chunks(Chunks(X), X[0], Limits(300, 0), start)
    assert_allclose(end.centroids, last.centroids)
    assert end.distortion == pytest.approx(last.distortion)
    assert end.n_iter == len(earlier) / 2


@pytest.mark.parametrize("far", [0, 999])  # From 999, a cluster starts empty.
def test_repeated_examples_count_as_often_as_they_occur(far):
    X = np.random.default_rng(0).geometric(0.15, size=(12_000, 2)) / 7
    start = np.random.default_rng(1).random((6, 2)) * 3 + far * np.eye(6, 2)
    assert len(merged_repeats(X, None)[0]) == len(np.unique(X, axis=0))
    *earlier, last = kmeans_steps(X, start)
    model = KMeans(6, init=start).fit(X)
    assert_array_equal(model.labels_, last.idx)
    assert_allclose(model.cluster_centers_, last.centroids, 1e-14)  # w·x rounds unlike x + … + x.
    assert model.distortion_ == pytest.approx(last.distortion)
    assert model.n_iter_ == len(earlier) / 2


@given(tables, st.sampled_from([1, 1e20, 1e306]))
def test_distinct_rows_even_where_one_column_drowns_the_others(X, size):
    X = X.astype(float)
    X[:, 0] = np.sign(X[:, 0]) * size
    first, copy_of = distinct_rows(X)
    assert first.tolist() == sorted(np.unique(X + 0.0, axis=0, return_index=True)[1])
    assert_array_equal(X[first][copy_of], X)
