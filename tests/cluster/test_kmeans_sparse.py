"""K-means on sparse input gives the dense answer."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from tfml.cluster import KMeans, MiniBatchKMeans

rng = np.random.default_rng(0)
COUNTS = rng.poisson(0.5 * rng.dirichlet(np.full(300, 0.1), 4).repeat(60, axis=0) * 10)
WEIGHTED = COUNTS * rng.uniform(1, 3, 300)
TABLES = {
    "counts": COUNTS,
    # Rows with no word in common are all equally far apart, so the first step is full of ties.
    "length 1": WEIGHTED / np.linalg.norm(WEIGHTED, axis=1, keepdims=True).clip(min=1e-9),
    "offset": np.c_[COUNTS[:, :20], 1e6 + rng.normal(size=240)],
}
both_kinds = pytest.mark.parametrize("kind", [KMeans, MiniBatchKMeans])


@both_kinds
@pytest.mark.parametrize("start", ["k-means++", "random", "given", "empty"])
@pytest.mark.parametrize("name", TABLES)
def test_it_gives_the_dense_answer(name, start, kind):
    X = TABLES[name]
    starts = {"given": X[::60], "empty": X[::60] + 99 * np.eye(4, 1)}
    options = {"init": starts.get(start, start), "n_init": 1, "random_state": 0}
    S = sparse.csr_array(X)
    ours, dense = kind(4, **options).fit(S), kind(4, **options).fit(X)
    assert_array_equal(ours.labels_, dense.labels_)
    assert_allclose(ours.cluster_centers_, dense.cluster_centers_, atol=1e-8)
    assert ours.distortion_ == pytest.approx(dense.distortion_)
    assert_array_equal(dense.predict(S), ours.predict(X))
    assert_allclose(ours.transform(S), dense.transform(X), atol=1e-7)
    assert ours.score(S) == pytest.approx(dense.score(X))


def test_every_sparse_form():
    expected = KMeans(4, tol=1e-3, random_state=0).fit_predict(COUNTS)
    i, j = COUNTS.nonzero()
    halves = sparse.coo_array(
        (np.tile(COUNTS[i, j] / 2, 2), (np.tile(i, 2), np.tile(j, 2))), (240, 300)
    )
    frame = pd.DataFrame(COUNTS).astype(pd.SparseDtype(int, 0))
    for form in sparse.csc_matrix(COUNTS.astype(np.uint8)), sparse.lil_array(COUNTS), halves, frame:
        assert_array_equal(KMeans(4, tol=1e-3, random_state=0).fit_predict(form), expected)


@both_kinds
def test_it_is_never_made_dense(kind):
    X = sparse.random_array((7000, 20_000), density=5e-4, rng=0, format="csr")
    tracemalloc.start()
    kind(3, max_iter=3, random_state=0).fit(X).transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 7000 * 20_000 / 50


def test_bad_input_names_the_cause():
    with pytest.raises(ValueError, match=r"Column 1 of X holds a missing value .* at row 2"):
        KMeans(2).fit(sparse.csr_array([[1, 0], [0, 0], [0, np.nan]]))
    with pytest.raises(ValueError, match=r"distinct examples \(1\)"):
        KMeans(2).fit(sparse.csr_array((5, 3)))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("m", [5, 400])
def test_two_halves_end_where_the_dense_rows_do(monkeypatch, m, weighted):
    monkeypatch.setattr("tfml.cluster.kmeans.estimator.WORTH_HALVING", 0)
    rng = np.random.default_rng(m)
    X = rng.random((m, 30)) * (rng.random((m, 30)) < 0.3)
    weights = rng.random(m) + 0.1 if weighted else None
    halved, whole = (
        KMeans(4, tol=0, random_state=0).fit(each, sample_weight=weights)
        for each in (sparse.csr_array(X), X)
    )
    assert_array_equal(halved.labels_, whole.labels_)
    assert_allclose(halved.cluster_centers_, whole.cluster_centers_, atol=1e-12)
