import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from sklearn import decomposition
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from tfml.pca import PCA, pca_fit, pca_project, pca_reconstruct, principal_axes
from tfml.pca._fast import leading_axes


def structured(m, n, rank=30, noise=1):
    rng = np.random.default_rng(0)
    signal = rng.normal(size=(m, rank)) / np.arange(1, rank + 1) @ rng.normal(size=(rank, n))
    return rng.normal(3 * signal, noise)


@pytest.fixture
def frame():
    return pd.DataFrame(structured(40, 3).round(), columns=list("abc"))


@pytest.fixture(params=["pca_fit", "in pieces"])
def both_roads(request, monkeypatch):
    """Small data runs pca_fit. Here it also takes the road of long data."""
    if request.param == "in pieces":
        monkeypatch.setattr("tfml.pca.dense._SMALL", 0)


def test_estimator_checks():
    results = check_estimator(PCA(), on_skip=None)
    assert {r["check_name"] for r in results if r["status"] != "passed"} <= {
        "check_array_api_input"
    }


@pytest.mark.usefixtures("both_roads")
def test_worked_example():
    U, mean = pca_fit(np.uint8([[7, 6], [10, 10], [13, 14]]), 1)
    assert_allclose(U, [[0.6], [0.8]])
    assert_allclose(mean, [10, 10])
    assert_allclose(pca_project([[13, 14], [10, 15]], U, mean), [[5], [4]])
    assert_allclose(pca_reconstruct([[4]], U, mean), [[12.4, 13.2]])


@given(arrays(float, st.tuples(st.integers(2, 8), st.integers(1, 8)), elements=st.integers(-9, 9)))
def test_variance_is_captured_plus_reconstruction_error(X):
    for k in range(1, min(X.shape) + 1):
        model = PCA(k).fit(X)
        error = ((X - model.inverse_transform(model.transform(X))) ** 2).sum(axis=1).mean()
        assert model.explained_variance_.sum() + error == pytest.approx(X.var(axis=0).sum())
        assert_allclose(model.components_ @ model.components_.T, np.eye(k), atol=1e-9)
    assert error < 1e-18


@pytest.mark.parametrize(
    ("m", "n", "k", "rank"),
    [
        (200_000, 8, 8, 30),
        (20, 300, 19, 30),
        (600, 480, 3, 30),
        (870, 900, 2, 30),
        (900, 870, 2, 30),
        (870, 900, 2, 0),  # Noise alone: the iteration's hardest case.
    ],
)
@pytest.mark.usefixtures("both_roads")
def test_every_road_gives_the_svds_answer(m, n, k, rank):
    X = structured(m, n, rank)
    exact = decomposition.PCA(k, svd_solver="full").fit(X)
    for offset in 0, 1e6:
        ours = PCA(k).fit(X + offset)
        assert_allclose(ours.components_, exact.components_, atol=1e-5)
        assert_allclose(ours.explained_variance_, exact.explained_variance_ * (m - 1) / m)
        assert_allclose(ours.explained_variance_ratio_, exact.explained_variance_ratio_)
        assert_allclose(ours.transform(X + offset), exact.transform(X), atol=1e-3)


@pytest.mark.parametrize("shape", [(40, 30), (30, 40), (500, 470), (920, 910)])
@pytest.mark.usefixtures("both_roads")
def test_more_axes_than_the_data_has_directions(shape):
    model = PCA(4).fit(structured(*shape, rank=2, noise=0))
    assert_allclose(model.components_ @ model.components_.T, np.eye(4), atol=1e-9)
    assert model.explained_variance_ratio_[:2].sum() == pytest.approx(1)


@pytest.mark.parametrize("repeats", [1, 50, 40_000])
@pytest.mark.usefixtures("both_roads")
def test_large_offset(repeats):
    model = PCA(1).fit(np.tile([[1, -1], [-1, 1]], (repeats, 1)) + 1e9)
    assert_allclose(model.components_, [[0.5**0.5, -(0.5**0.5)]])
    assert_allclose(model.explained_variance_, [2])


@pytest.mark.parametrize("shape", [(500, 40), (20, 40)])
@pytest.mark.usefixtures("both_roads")
def test_small_features_survive_beside_a_huge_one(shape):
    X = structured(*shape) * 0.01
    X[:, 17] *= 1e9
    exact = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[:5] ** 2 / len(X)
    assert_allclose(PCA(5).fit(X).explained_variance_, exact, rtol=1e-5)
    assert_allclose(np.var(X @ pca_fit(X, 5)[0], axis=0), exact, rtol=1e-5)


@pytest.mark.usefixtures("both_roads")
def test_signs_survive_a_shuffle_and_a_mirror():
    X = structured(100, 2)
    X = (X - X.mean(axis=0)) / X.std(axis=0)  # Both entries of each axis are now ±0.707.
    for seed in range(10):
        shuffled = np.random.default_rng(seed).permutation(X) * (-1) ** seed
        assert_allclose(PCA().fit(shuffled).components_, PCA().fit(X).components_)


@pytest.mark.parametrize(("share", "k"), [(0.5, 1), (0.8, 1), (0.81, 2), (1.0, 2)])
def test_a_share_of_the_variance(share, k):
    X = [[2, 0, 5], [-2, 0, 5], [0, 1, 5], [0, -1, 5]]
    assert PCA(share).fit(X).components_.shape == (k, 3)


@pytest.mark.usefixtures("both_roads")
def test_constant_data():
    model = PCA(0.9).fit(np.full((3, 2), 0.1))
    assert model.explained_variance_ratio_.tolist() == [0]
    assert_allclose(model.transform([[0.1, 0.1]]), 0)


def test_wide_data_needs_no_n_by_n_matrix():
    X = structured(20, 20_000)
    tracemalloc.start()
    PCA(2).fit_transform(X)
    pca_fit(X, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * X.nbytes


def test_any_container_and_column_order(frame):
    Z = PCA(2).fit_transform(frame)
    for X in frame.to_numpy().tolist(), frame.astype("Int8"), frame.to_numpy(np.float32):
        assert_allclose(PCA(2).fit_transform(X), Z)
    assert_allclose(PCA(2).fit(frame).transform(frame[["c", "a", "b"]]), Z)
    with pytest.raises(ValueError, match="new: 'd'"):
        PCA(2).fit(frame).transform(frame.assign(d=1))


def test_in_a_pipeline(frame):
    pipeline = make_pipeline(StandardScaler(), PCA()).set_output(transform="pandas")
    Z = pipeline.fit_transform(frame)
    assert Z.columns.tolist() == ["pca0", "pca1", "pca2"]
    assert pipeline[-1].feature_names_in_.tolist() == ["a", "b", "c"]
    assert_allclose(pipeline.inverse_transform(Z.iloc[:, ::-1]), frame, atol=1e-9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X: PCA().fit(X.assign(b=np.nan)), "'b'.*NaN"),
        (lambda X: PCA().fit(X.assign(b=np.inf)), "'b'.*infinity"),
        (lambda X: PCA().fit(X.assign(b="x")), "'b'.*text"),
        (lambda X: PCA().fit(X.assign(b=np.nan).to_numpy()), "Column 1.*NaN"),
        (lambda X: pca_fit(X.assign(b=np.inf).to_numpy()[:2], 1), "Column 1.*infinity"),
        (lambda X: PCA().fit(X * 1e200), "Rescale"),
        (lambda X: PCA().fit(X * 1e-200), "Rescale"),
        (lambda X: PCA(4).fit(X), "at most 3 axes"),
        (lambda X: PCA(2.0).fit(X), "share of the variance"),
        (lambda X: PCA(2).fit(X).inverse_transform(X), "3 columns, but there are 2 axes"),
        (lambda X: pca_project(X, np.eye(3)[:2], [0, 0, 0]), "one column for each axis"),
    ],
)
def test_bad_input_is_named(frame, call, message):
    with pytest.raises(ValueError, match=message):
        call(frame)


def test_saving(frame, check_saving):
    def answers(model):
        return [*model.transform(frame.iloc[:3, ::-1]).ravel(), *model.explained_variance_]

    check_saving(PCA(2).fit(frame), answers)


@pytest.mark.parametrize("shape", [(50, 6), (6, 50), (6, 6)])
@pytest.mark.usefixtures("both_roads")
def test_the_lecture_function_and_the_estimator_give_the_svds_axes(shape):
    X = structured(*shape)
    exact = decomposition.PCA(4, svd_solver="full").fit(X).components_
    assert_allclose(pca_fit(X + 1e6, 4)[0].T, exact, atol=1e-7)
    assert_allclose(PCA(4).fit(X).components_, exact, atol=1e-9)


@pytest.mark.parametrize("rank", [0, 30])
def test_the_iteration_gives_the_lecture_functions_axes(rank):
    X = structured(120, 100, rank)
    centred = X - X.mean(axis=0)
    U, variances = principal_axes(centred.T @ centred / len(X))
    found, found_variances = leading_axes(centred, 3)
    assert_allclose(found, U[:, :3], atol=1e-7)
    assert_allclose(found_variances, variances[:3])


@pytest.mark.parametrize("rank", [0, 2])
def test_the_iteration_declines_axes_with_no_variance(rank):
    assert leading_axes(structured(60, 50, rank, noise=0), 3) is None


def test_a_long_projection_is_the_lecture_functions():
    X = structured(9000, 20) + 1e3
    model = PCA(3).fit(X)
    assert_allclose(model.transform(X), pca_project(X, model.components_.T, model.mean_), atol=1e-9)
