import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist

from tfml.similarity import (
    distance_contrast,
    edge_length,
    euclidean,
    manhattan,
    minkowski,
    nearest_neighbors,
    pairwise_distances,
    volume_fraction,
)

orders = pytest.mark.parametrize("q", [1, 1.5, 2, 3, math.inf])


def test_small_integers_do_not_wrap():
    x, y = np.array([[10, 0], [13, 4]], np.uint8)
    assert (euclidean(x, y), manhattan(x, y), minkowski(x, y, math.inf)) == (5, 7, 4)
    assert minkowski(x, y, 3) == pytest.approx(91 ** (1 / 3))
    assert pairwise_distances(np.array([x, y])).tolist() == [[0, 5], [5, 0]]


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_extreme_scales(unit):
    X = np.array([[0, 0], [3, 4]]) * unit
    assert euclidean(*X) / unit == pytest.approx(5)
    assert pairwise_distances(X)[0, 1] / unit == pytest.approx(5)


def test_a_high_order_approaches_the_largest_difference():
    assert minkowski([0, 0], [300, 400], 1000) == pytest.approx(400)
    assert minkowski([0, 0], [0.003, 0.004], 1000) == pytest.approx(0.004)


@given(arrays(float, (3, 4), elements=st.floats(-1e6, 1e6)), st.floats(1, 20))
def test_it_is_a_metric(points, q):
    x, y, z = points
    assert minkowski(x, x, q) == 0
    assert minkowski(x, y, q) == minkowski(y, x, q)
    assert minkowski(x, z, q) <= (minkowski(x, y, q) + minkowski(y, z, q)) * (1 + 1e-9) + 1e-300


@orders
@pytest.mark.parametrize("n", [2, 30])
def test_tables_and_neighbours_agree_with_scipy(q, n):
    X, Y = np.split(np.random.default_rng(n).normal(size=(260, n)), [200])
    expected = cdist(Y, X, "minkowski", p=q)
    np.testing.assert_allclose(pairwise_distances(Y, X, q), expected, rtol=1e-11)
    np.testing.assert_allclose(minkowski(X, Y[0], q), expected[0])
    np.testing.assert_allclose(minkowski(X[:60], Y, q), expected.diagonal())
    for k in 1, 4, 200:
        distances, positions = nearest_neighbors(X, Y, k, q)
        np.testing.assert_array_equal(positions, expected.argsort(axis=1)[:, :k])
        np.testing.assert_allclose(distances, np.sort(expected)[:, :k])


@pytest.mark.parametrize("k", [1, 3, 12])
@pytest.mark.parametrize(
    "change",
    [
        lambda X: X,
        lambda X: X * 1e30,
        lambda X: X * 1e-30,
        np.sign,  # Ties everywhere.
        lambda X: X + 1e6 * (X[:, :1] > 0),  # Too far apart for single precision.
        lambda X: np.vstack([X[:-1], X[-1] * 1e25]),
    ],
)
def test_neighbours_among_many_rows_and_features_are_exact(k, change):
    queries, X = np.split(change(np.random.default_rng(k).normal(size=(1400, 16))), [70])
    expected = cdist(queries, X)
    distances, positions = nearest_neighbors(X, queries, k)
    np.testing.assert_allclose(distances, np.sort(expected)[:, :k], rtol=1e-10)
    np.testing.assert_allclose(np.take_along_axis(expected, positions, 1), distances, rtol=1e-10)


def test_the_matrix_product_gives_the_lectures_distances():
    X = np.random.default_rng(0).integers(17, size=(80, 20))
    expected = np.array([euclidean(X, x) for x in X])
    np.testing.assert_array_equal(pairwise_distances(X), expected)
    many = np.tile(X, (4, 1)) + np.arange(320)[:, None]
    expected = [np.sort(euclidean(many, x))[:2] for x in X]
    np.testing.assert_array_equal(nearest_neighbors(many, X, k=2)[0], expected)


def test_long_single_precision_tables_are_worked_in_double():
    X, Y = np.random.default_rng(0).normal(size=(2, 30_000, 3)).astype(np.float32)
    expected = np.linalg.norm(X.astype(float) - Y, axis=1)
    np.testing.assert_allclose(euclidean(X, Y), expected, rtol=1e-14)


def test_the_rows_of_two_frames_are_matched_by_label():
    before = pd.DataFrame({"a": [0, 30], "b": [10, 14]}, index=["ann", "bo"]).convert_dtypes()
    assert euclidean(before, (before + np.array([3, 4])).iloc[::-1, ::-1]).tolist() == [5, 5]


def test_close_points_far_from_the_middle_keep_their_digits():
    X = np.random.default_rng(0).normal(size=(60, 20))
    X[:25] += 1e9
    np.testing.assert_allclose(pairwise_distances(X), cdist(X, X), rtol=1e-10)


def test_labelled_features_are_matched_by_name():
    table = pd.DataFrame({"a": [0, 3], "b": [10, 14]})
    assert euclidean(table.iloc[0], table.iloc[1][::-1]) == 5
    assert manhattan(table, table.iloc[0][::-1]).tolist() == [0, 7]
    assert pairwise_distances(table, table[["b", "a"]]).tolist() == [[0, 5], [5, 0]]
    with pytest.raises(ValueError, match="only one has 'b', 'c'"):
        euclidean(table, table.rename(columns={"b": "c"}))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: euclidean([1, 2], [1]), r"x has shape \(2,\) and y has shape \(1,\)"),
        (lambda: euclidean(np.ones((3, 2)), np.ones((4, 2))), "pairwise_distances"),
        (lambda: euclidean([1, np.nan], [1, 2]), "missing value"),
        (lambda: euclidean([], []), "no coordinates"),
        (lambda: minkowski([1], [2], 0.5), "at least 1"),
        (lambda: nearest_neighbors([[1]], [[1]], k=2), "k=2 is more than"),
        (lambda: pairwise_distances([[1]], [[1, 2]]), "1 features and Y has 2"),
        (lambda: pairwise_distances(np.zeros((10**6, 1))), "limit is 20,000"),
        (lambda: volume_fraction(30, 2), "from 0 to 1"),
        (lambda: distance_contrast([[1], [1]]), "the same"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_slides_volume_curve():
    assert [volume_fraction(0.3, D) for D in (1, 2, 3)] == pytest.approx([0.3, 0.09, 0.027])
    assert edge_length([0.01, 0.1], 10) == pytest.approx([0.631, 0.794], abs=5e-4)


def test_distances_concentrate():
    assert distance_contrast([[0], [0], [1], [4]]) == pytest.approx([3, 3, 2, 1 / 3])
    rng = np.random.default_rng(0)
    low, middle, high = (np.median(distance_contrast(rng.random((200, D)))) for D in (2, 20, 1000))
    assert low > 10 > middle > 0.2 > high


@pytest.mark.parametrize("metric", ["euclidean", "chebyshev", "cosine"])
@pytest.mark.parametrize(
    ("distinct", "n", "k"), [(1, 2, 3), (4, 2, 400), (300, 3, 7), (300, 20, 2)]
)
def test_repeated_rows_are_each_found_once(metric, distinct, n, k):
    rng = np.random.default_rng(distinct)
    X = rng.normal(size=(distinct, n))[rng.integers(distinct, size=900)]
    queries = np.vstack([X[:40], rng.normal(size=(40, n))])
    distances, positions = nearest_neighbors(X, queries, k, metric=metric)
    D = cdist(queries, X, metric)
    np.testing.assert_allclose(distances, np.sort(D)[:, :k], atol=1e-12)
    np.testing.assert_allclose(distances, np.take_along_axis(D, positions, axis=1), atol=1e-12)
    assert np.diff(np.sort(positions)).all()
