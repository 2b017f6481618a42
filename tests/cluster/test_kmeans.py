import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.datasets import make_blobs
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from tests.cluster.random_draws import RANDOM_DRAWS
from tfml.cluster import KMeans, best_of_restarts
from tfml.cluster.kmeans import estimator


@pytest.fixture(params=["lecture", "margins"])
def either_way(request, monkeypatch):
    """A fit chooses its way by the size of the job. This makes it take each in turn."""
    monkeypatch.setattr(estimator, "_SMALL", np.inf if request.param == "lecture" else 0)


@pytest.fixture
def frame():
    return pd.DataFrame(make_blobs(60, 3, random_state=0)[0].round(), columns=list("abc"))


def test_estimator_checks():
    results = check_estimator(KMeans(3), on_skip=None, expected_failed_checks=RANDOM_DRAWS)
    assert {r["check_name"] for r in results if r["status"] != "passed"} <= {
        "check_array_api_input",
        *RANDOM_DRAWS,
    }


@pytest.mark.parametrize("options", [{"tol": 0}, {"tol": 1e-3}, {"tol": 0, "max_iter": 3}])
@pytest.mark.usefixtures("either_way")
def test_same_start_gives_scikit_learns_answer(options):
    X = np.random.default_rng(0).normal(size=(3000, 4))
    ours = KMeans(10, init=X[:10], **options).fit(X)
    theirs = cluster.KMeans(10, init=X[:10], **options).fit(X)
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_array_equal(ours.labels_, ours.predict(X))
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.score(X) == pytest.approx(-theirs.inertia_ / len(X))
    assert ours.converged_ == ("max_iter" not in options)


@pytest.mark.usefixtures("either_way")
def test_random_init_is_the_notes_hundred_restarts():
    X = np.random.default_rng(0).random((100, 2))
    model = KMeans(9, init="random", random_state=4).fit(X)
    assert_array_equal(model.labels_, best_of_restarts(X, 9, 100, 4)[1])


@pytest.mark.parametrize(
    ("sizes", "side", "spacing"), [([2000] * 3 + [30] * 6, 3, 14), ([30] * 64, 8, 6)]
)
def test_default_finds_unequal_and_many_clusters(sizes, side, spacing):
    centres = spacing * np.column_stack(np.divmod(np.arange(side**2), side))
    right = {KMeans: 0, cluster.KMeans: 0}
    for seed in range(6):
        X = np.random.default_rng(seed).normal(centres.repeat(sizes, axis=0))
        for kind in right:
            found = kind(len(sizes), random_state=seed).fit(X).cluster_centers_
            right[kind] += cdist(centres, found).min(axis=1).max() < 1
    assert right[KMeans] == 6 > right[cluster.KMeans]


@pytest.mark.usefixtures("either_way")
def test_refine_leaves_a_local_optimum():
    X, start = [[0], [1], [10], [11], [20], [21]], [[0], [1], [15]]
    assert KMeans(3, init=start).fit(X).distortion_ == pytest.approx(101 / 6)
    assert KMeans(3, init=start, refine=True).fit(X).distortion_ == pytest.approx(0.25)


@pytest.mark.usefixtures("either_way")
def test_an_empty_cluster_is_repaired():
    X = [[10], [20], [30]]
    model = KMeans(3, init=[[40], [0], [10]]).fit(X)
    assert model.distortion_ == 0
    assert_array_equal(model.labels_, model.predict(X))


@pytest.mark.parametrize("init", ["k-means++", "random"])
@pytest.mark.usefixtures("either_way")
def test_duplicates(init):
    X = np.c_[[0.1, 0.1, 0.1, 6, 6, 9]]
    assert_allclose(np.sort(KMeans(3, init=init).fit(X).cluster_centers_[:, 0]), [0.1, 6, 9])
    with pytest.raises(ValueError, match=r"number of distinct examples \(3\)"):
        KMeans(4, init=init).fit(X)


@pytest.mark.usefixtures("either_way")
def test_tied_restarts_repeat_and_leave_global_state_alone():
    square, before = [[0, 0], [0, 1], [1, 0], [1, 1]], np.random.get_state()[1:3]
    fits = {tuple(KMeans(2, init="random", random_state=0).fit_predict(square)) for _ in range(3)}
    assert len(fits) == 1
    np.testing.assert_equal(np.random.get_state()[1:3], before)


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e9), (1e-120, 0), (1e120, 0)])
@pytest.mark.usefixtures("either_way")
def test_offset_and_scale_change_nothing(frame, scale, offset):
    model = KMeans(3, n_init=1, random_state=0)
    assert_array_equal(model.fit_predict(frame * scale + offset), model.fit_predict(frame))


def test_transform_gives_exact_distances(frame):
    X = np.vstack([frame, frame + 1e7])
    model = KMeans(6, random_state=0).fit(X)
    for rows in X, model.cluster_centers_:
        assert_allclose(model.transform(rows), cdist(rows, model.cluster_centers_), rtol=1e-9)


def test_any_container_and_column_order(frame):
    model = KMeans(3, random_state=0).fit(frame)
    for X in frame.to_numpy().tolist(), frame.astype("Int8"), frame.to_numpy(np.float32):
        assert_array_equal(KMeans(3, random_state=0).fit_predict(X), model.labels_)
    backwards = frame[["c", "b", "a"]]
    assert model.feature_names_in_.tolist() == ["a", "b", "c"]
    assert_array_equal(model.predict(backwards), model.labels_)
    from_frames = [KMeans(3, init=X[:3], max_iter=1).fit_predict(frame) for X in (frame, backwards)]
    assert_array_equal(*from_frames)
    with pytest.raises(ValueError, match="missing: 'c'; new: 'd'"):
        model.predict(frame.rename(columns={"c": "d"}))


def test_in_a_pipeline(frame):
    pipeline = make_pipeline(StandardScaler(), KMeans(2, random_state=0))
    distances = pipeline.set_output(transform="pandas").fit_transform(frame)
    assert distances.columns.tolist() == ["kmeans0", "kmeans1"]
    assert_array_equal(distances.to_numpy().argmin(axis=1), pipeline.predict(frame))


@pytest.mark.parametrize(("value", "cause"), [(np.nan, "NaN"), (np.inf, "inf"), ("x", "text")])
def test_bad_columns_are_named(frame, value, cause):
    with pytest.raises(ValueError, match=f"Column 'b'.*{cause}"):
        KMeans(2).fit(frame.assign(b=value))


@pytest.mark.parametrize(
    "options",
    [
        {"n_clusters": 61},
        {"n_clusters": 0},
        {"init": "best"},
        {"init": [[1, 2, 3]]},
        {"n_init": 0},
        {"refine": "yes"},
        {"max_iter": 0},
        {"tol": -1},
    ],
)
def test_bad_parameters_are_named(frame, options):
    with pytest.raises(ValueError, match=f"^{next(iter(options))}"):
        KMeans(**options).fit(frame)


def test_memory_does_not_grow_with_m_times_k():
    X = np.random.default_rng(0).random((30_000, 8))
    tracemalloc.start()
    KMeans(256, max_iter=2, refine=False, random_state=0).fit(X).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * X.nbytes  # An (m, K) array alone would be 32 times X.


def test_saving(frame, check_saving):
    model = KMeans(3, random_state=0).fit(frame)
    check_saving(model, lambda m: [*m.transform(frame[["c", "a", "b"]][:3]).ravel(), m.inertia_])
