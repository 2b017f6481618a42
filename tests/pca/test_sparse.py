"""Sparse data gives the answer of its dense twin, and is never made dense."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import sparse

from tfml.pca import PCA


def word_counts(m, n):
    """Ten words in each text, a few of them common. Repeated cells add up."""
    chances = 1 / np.arange(1, n + 1)
    words = np.random.default_rng(0).choice(n, 10 * m, p=chances / chances.sum())
    return sparse.coo_array((np.ones(10 * m, int), (np.arange(10 * m) // 10, words)), (m, n))


@pytest.mark.parametrize("shape", [(500, 40), (40, 500), (600, 420), (420, 600)])
@pytest.mark.parametrize("asked", [3, 30, 0.3, 0.8])
def test_sparse_data_gives_the_dense_answer(shape, asked):
    X = word_counts(*shape)
    ours, dense = PCA(asked).fit(X), PCA(asked).fit(X.toarray())
    for name in "components_", "mean_", "explained_variance_", "explained_variance_ratio_":
        assert_allclose(getattr(ours, name), getattr(dense, name), atol=1e-7)
    for new in X, sparse.csc_matrix(X), X.tocsr()[:1]:
        assert_allclose(ours.transform(new), dense.transform(new.toarray()), atol=1e-6)


@given(arrays(float, st.tuples(st.integers(2, 8), st.integers(1, 8)), elements=st.integers(-2, 2)))
def test_all_the_axes_rebuild_any_small_table(X):
    model = PCA(whiten=True).fit(sparse.csr_array(X))
    assert_allclose(model.components_ @ model.components_.T, np.eye(min(X.shape)), atol=1e-9)
    assert_allclose(model.inverse_transform(model.transform(sparse.csr_array(X))), X, atol=1e-9)
    rank = np.linalg.matrix_rank(X - X[0])
    assert np.count_nonzero(model.explained_variance_) == rank
    assert np.count_nonzero(PCA().fit(X).explained_variance_) == rank


def test_equally_common_categories_have_equal_variances():
    X = sparse.csr_array(np.eye(400)[np.r_[np.arange(800) % 400, np.arange(60) % 6]])
    assert_allclose(PCA(8).fit(X).explained_variance_, PCA(8).fit(X.toarray()).explained_variance_)


@pytest.mark.parametrize("used", [0, 2])
def test_more_axes_than_directions(used):
    X = sparse.csr_array(word_counts(400, 300).toarray() * (np.arange(300) < used))
    model = PCA(4).fit(X)
    assert np.count_nonzero(model.explained_variance_) == used
    assert_allclose(model.components_ @ model.components_.T, np.eye(4), atol=1e-9)


def test_a_timestamp_beside_word_counts():
    X = sparse.hstack([word_counts(400, 300), 1.7e12 + np.arange(400)[:, None] % 7])
    expected = PCA(3).fit_transform(X.toarray())
    assert_allclose(PCA(3).fit_transform(X), expected, atol=1e-3)


def test_sparse_data_is_neither_made_dense_nor_changed():
    X = word_counts(4000, 5000).tocsr().astype(float)
    before = X.copy()
    tracemalloc.start()
    PCA(3).fit_transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 4000 * 5000 / 20
    assert (before != X).nnz == 0


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[0, 1], [2, np.nan]], "Column 1 .*NaN.* row 1"),
        ([[0, 1]], "1 sample"),
        ([[0, 1e200], [0, 0]], "Rescale"),
        ([[0, 1j], [0, 0]], "Complex"),
    ],
)
def test_bad_sparse_input_is_named(X, message):
    with pytest.raises(ValueError, match=message):
        PCA().fit(sparse.csr_array(X))


def test_more_axes_than_fit_in_memory_are_refused():
    with pytest.raises(ValueError, match="Set n_components"):
        PCA().fit(sparse.eye_array(300_000))
