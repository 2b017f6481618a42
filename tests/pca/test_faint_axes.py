"""Faint axes keep their variance, rounding gets none, and whitening tells the two apart."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import decomposition

from tests.pca.test_pca import structured
from tfml._base import chunks
from tfml.pca import PCA, pca_fit


@pytest.fixture(params=["in memory", "in pieces", "memory-mapped", "Dask", "sparse"])
def stored(request, monkeypatch, tmp_path):
    if request.param != "in memory":
        monkeypatch.setattr("tfml.pca.dense._SMALL", 0)
        monkeypatch.setattr(chunks, "SMALL", 100)

    def store(X):
        if request.param == "memory-mapped":
            np.save(path := tmp_path / f"{len(list(tmp_path.iterdir()))}.npy", X)
            return np.load(path, mmap_mode="r")
        if request.param == "Dask":
            return da.from_array(X, (len(X) // 3, -1))
        return sparse.csr_array(X) if request.param == "sparse" else X

    return store


def with_deviations(m, n, deviations):
    """Data whose axes are turned at random, and have exactly these deviations."""
    rng, k = np.random.default_rng(0), len(deviations)
    Z = np.linalg.qr(np.c_[np.ones(m), rng.normal(size=(m, k))])[0][:, 1:] * np.sqrt(m)
    return Z * deviations @ np.linalg.qr(rng.normal(size=(n, k)))[0].T


@pytest.mark.parametrize("shape", [(400, 5), (400, 30), (12, 60), (300, 280)])
@pytest.mark.parametrize("deviations", [[1e10, 9, 5, 1], [1, 1e-4, 5e-5, 1e-8, 1e-11]], ids=str)
def test_faint_axes_keep_their_variance(stored, shape, deviations):
    X, k, expected = with_deviations(*shape, deviations), len(deviations), np.square(deviations)
    model = PCA(k).fit(stored(X))
    assert_allclose(model.explained_variance_, expected, rtol=1e-3)
    assert_allclose(model.components_ @ model.components_.T, np.eye(k), atol=1e-9)
    assert_allclose(model.transform(X).var(axis=0), expected, rtol=1e-3)
    assert_allclose(np.var(X @ pca_fit(X, k)[0], axis=0), expected, rtol=1e-3)


def test_nanoseconds_do_not_cost_small_columns_their_axes(stored):
    X = with_deviations(200, 3, [1, 1, 1]) * [2, 1e16, 1] + [0, 1.7e18, 0]
    assert_allclose(PCA().fit(stored(X)).explained_variance_, [1e32, 4, 1], rtol=1e-6)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("offset", [0, 1000])
@pytest.mark.parametrize("m", [4, 300])
def test_columns_that_add_up_leave_an_axis_with_no_variance(stored, dtype, offset, m):
    a, b = (np.random.default_rng(0).normal(size=(2, m)) + offset).astype(dtype)
    X = np.c_[a, b, a + b, a - b, 0 * a + 0.1]
    model = PCA(whiten=True).fit(stored(X))
    assert (model.explained_variance_ > 0).tolist() == [True, True, *[False] * (min(m, 5) - 2)]
    Z = model.transform(X)
    assert_allclose(Z[:, :2].var(axis=0), 1)
    assert not Z[:, 2:].any()
    assert_allclose(model.inverse_transform(Z), X, atol=1e-3)
    assert PCA(1.0).fit(stored(X)).n_components_ == 2


def test_a_column_that_differs_only_by_rounding_is_constant(stored):
    X = np.c_[3e17 + 64 * (np.arange(200) % 2), with_deviations(200, 2, [2, 1])]
    model = PCA(2).fit(stored(X))
    assert_allclose(model.explained_variance_ratio_, [0.8, 0.2])
    assert_allclose(model.transform(X).var(axis=0), [4, 1])


def test_the_rounding_of_large_columns_does_not_displace_a_small_one():
    a, b, c = with_deviations(200, 3, [1, 1, 1]).T
    a, b = np.float32(1e9 * a), np.float32(1e9 * b)
    model = PCA(3).fit(pd.DataFrame({"a": a, "b": b, "total": a + b, "small": c}))
    assert_allclose(model.components_[2], [0, 0, 0, 1], atol=0.05)


def test_whitening_by_hand():
    model = PCA(1, whiten=True).fit([[7, 6], [13, 14]])
    assert_allclose(model.transform([[13, 14], [16, 18]]), [[1], [2]])
    assert_allclose(model.inverse_transform([[-2]]), [[4, 2]])
    with pytest.raises(ValueError, match="whiten"):
        PCA(whiten="yes").fit([[0], [1]])


def test_whitening_agrees_with_scikit_learn(stored):
    X = structured(100, 8)
    expected = decomposition.PCA(3, whiten=True).fit_transform(X) * np.sqrt(100 / 99)
    assert_allclose(PCA(3, whiten=True).fit_transform(stored(X)), expected, atol=1e-9)


def test_a_whitening_model_is_saved(check_saving):
    X = structured(20, 4)
    check_saving(PCA(2, whiten=True).fit(X), lambda model: model.transform(X[:3]), "PCA-whiten")
