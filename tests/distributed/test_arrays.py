"""K-means, the anomaly detector and PCA on Dask arrays and memory-mapped ones."""

import os
import sys
import tracemalloc

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.pipeline import make_pipeline

import tfml
from tests.workers import kill_worker_once, local_cluster
from tfml._base import chunks
from tfml.anomaly import GaussianAnomalyDetector as Detector
from tfml.anomaly import Log
from tfml.cluster import KMeans, MiniBatchKMeans
from tfml.cluster.kmeans._fast import chunked
from tfml.pca import PCA

M = 6000
rng = np.random.default_rng(0)
X = rng.normal(size=(M, 4)) + 2.5 * rng.integers(2, size=(M, 4))
X[:, 3] = np.exp(X[:, 3] / 2)
X = X[X[:, 0].argsort()]  # No chunk is like the whole.

every_model = pytest.mark.parametrize(
    "model", [KMeans(3, random_state=0), Detector(), PCA(2)], ids=lambda m: type(m).__name__
)


@pytest.fixture(autouse=True)
def everything_is_large(request, monkeypatch):
    if "real_sizes" not in request.fixturenames:
        monkeypatch.setattr(chunks, "SMALL", 100)
        monkeypatch.setattr(chunks, "PIECE", 2**13)


@pytest.fixture
def real_sizes():
    """Asking for this keeps the limits that users have."""


@pytest.fixture
def on_disk(tmp_path):
    def store(values, name="X.npy"):
        np.save(tmp_path / name, values)
        return np.load(tmp_path / name, mmap_mode="r")

    return store


def unknown_sizes(values):
    padded = np.insert(values, np.full(2500, 2500), np.nan, axis=0)
    lazy = da.from_array(padded, (2500, -1))
    return lazy[~da.isnan(lazy[:, 0])]


LAYOUTS = {
    "uneven and empty": lambda values: da.from_array(values, ((0, 1, 3999, 0, 2000, 0), -1)),
    "by column": lambda values: da.from_array(values, (4000, 3)),
    "unknown": unknown_sizes,
    "frame": lambda values: dd.from_pandas(pd.DataFrame(values, columns=list("abcd")), 3),
}


@pytest.fixture(params=["memmap", *LAYOUTS])
def stored(request, on_disk):
    return LAYOUTS.get(request.param, on_disk)


def answers(model, data):
    return model.score_samples(data) if isinstance(model, Detector) else model.transform(data)


def unusable(model):
    """A value that the model refuses, and its words for it. The detector takes gaps."""
    return (np.inf, "infinity") if isinstance(model, Detector) else (np.nan, "a missing")


def assert_same_clusters(ours, expected):
    assert_array_equal(ours.labels_, expected.labels_)
    assert_allclose(ours.cluster_centers_, expected.cluster_centers_, rtol=1e-12, atol=1e-12)
    assert ours.inertia_ == pytest.approx(expected.inertia_, rel=1e-9)
    assert (ours.n_iter_, ours.converged_) == (expected.n_iter_, expected.converged_)


def test_kmeans_from_the_same_start(stored):
    far = X + 1e9
    model, expected = (KMeans(3, init=far[::2000]).fit(each) for each in (stored(far), far))
    assert_same_clusters(model, expected)
    assert_array_equal(model.predict(stored(far)), expected.labels_)
    assert model.score(stored(far)) == pytest.approx(-expected.distortion_)


@pytest.mark.parametrize(
    "options",
    [
        {"init": X[:9]},
        {"init": X[:9], "max_iter": 4},
        {"init": X[:9], "tol": 1e-3},
        {"init": np.vstack([X[:2], X[:3] + 1e6])},  # Three clusters start empty.
        {"init": "random", "n_init": 3},
        {"init": "k-means++"},
    ],
)
def test_kmeans_options(on_disk, options):
    K = 5 if isinstance(options["init"], str) else len(options["init"])
    model, expected = (KMeans(K, random_state=0, **options).fit(x) for x in (on_disk(X), X))
    if isinstance(options["init"], str):  # The sample is all of X, so the work is done on it.
        expected.n_iter_ = 1
    assert_same_clusters(model, expected)


def test_kmeans_makes_fewer_passes_than_iterations(on_disk, monkeypatch):
    passes, reduce = [], chunks.Chunks.reduce
    monkeypatch.setattr(chunks.Chunks, "reduce", lambda *a: passes.append(1) or reduce(*a))
    assert KMeans(9, init=X[:9]).fit(on_disk(X)).n_iter_ > 1.5 * len(passes)


def test_kmeans_with_room_for_few_of_the_border_examples(on_disk, monkeypatch):
    monkeypatch.setattr(chunked, "HELD", 300)
    for values in X, X.round():  # Rounded, many examples lie exactly on a border.
        start, path = values[::700], f"{values[0, 0]}.npy"
        model, expected = (KMeans(9, init=start).fit(x) for x in (on_disk(values, path), values))
        assert_same_clusters(model, expected)


def test_kmeans_finds_a_small_far_cluster_that_its_sample_missed(on_disk, monkeypatch):
    monkeypatch.setattr(chunked, "HELD", 400)
    values = X.copy()
    values[[5, 4000]] = 1000
    for seed in range(3):
        model = KMeans(4, random_state=seed).fit(on_disk(values, f"{seed}.npy"))
        assert_allclose(model.cluster_centers_.max(axis=0), 1000)


@pytest.mark.parametrize("kind", [KMeans, MiniBatchKMeans])
def test_nearly_all_rows_are_repeats(on_disk, monkeypatch, kind):
    monkeypatch.setattr(chunked, "HELD", 100)
    values = np.zeros((50_000, 1), dtype=np.uint8)
    values[[7, 40_000], 0] = 5, 9
    values = on_disk(values)
    assert kind(3, random_state=0).fit(values).distortion_ == 0
    with pytest.raises(ValueError, match=r"distinct examples \(3\)"):
        kind(4).fit(values)


def test_mini_batches():
    model = MiniBatchKMeans(3, random_state=0).fit(da.from_array(X, (2500, -1)))
    assert_same_clusters(model, MiniBatchKMeans(3, random_state=0).fit(X))


@pytest.mark.parametrize("kind", ["diag", "full"])
def test_detector(stored, kind):
    far = X + np.array([1e9, 0, 0, 0])
    model, expected = (Detector(covariance_type=kind).fit(each) for each in (stored(far), far))
    assert model.transforms_ == expected.transforms_
    assert isinstance(model.transforms_[3], Log)
    assert_allclose(model.var_, expected.var_, rtol=1e-9)
    assert model.log_epsilon_ == pytest.approx(expected.log_epsilon_)
    assert_array_equal(model.predict(stored(far)), expected.predict(far))


@pytest.mark.parametrize("options", [{}, {"covariance_type": "full"}, {"n_components": 2}])
def test_the_detector_takes_text_flags_and_gaps_in_chunks(options):
    draw = np.random.default_rng(0).random((21_000, 4))
    frame = pd.DataFrame({"size": np.where(draw[:, 0] < 0.1, np.nan, draw[:, 1])})
    frame = frame.assign(rare=draw[:, 2] < 0.01, shift=np.where(draw[:, 3] < 0.3, "night", "day"))
    lazy = dd.from_pandas(frame, 3)
    model, expected = (Detector(**options).fit(each) for each in (lazy, frame))
    assert model.column_kinds_.tolist() == ["measurement", "flag", "category"]
    assert model.mu_[1] == pytest.approx(frame["rare"].mean())
    assert model.log_epsilon_ == pytest.approx(expected.log_epsilon_)
    assert_allclose(model.score_samples(lazy), expected.score_samples(frame), atol=1e-9)
    assert np.asarray(model.fit_predict(lazy)).mean() == pytest.approx(0.01, abs=0.002)


def test_the_detector_samples_the_same_rows_and_covers_the_lowest():
    values = np.random.default_rng(0).lognormal(size=(60_000, 2))
    values[777, 0] = -0.5
    model, expected = (Detector().fit(x) for x in (da.from_array(values, (25_000, -1)), values))
    assert model.transforms_ == expected.transforms_
    assert isinstance(model.transforms_[1], Log)
    assert np.abs(model.explain(values[[777]]).to_numpy()).max() < 50
    assert np.asarray(model.fit_predict(da.from_array(values, (25_000, -1)))).sum() == 600


@pytest.mark.parametrize("lazy_labels", [False, True])
def test_known_anomalies_are_left_out(lazy_labels):
    y = (np.arange(M) < 2000) | (np.arange(M) % 7 == 0)  # A whole chunk goes.
    lazy, model, expected = da.from_array(X, (2000, -1)), Detector(), Detector().fit(X[~y])
    labels = da.from_array(y, 1700) if lazy_labels else y
    flags = np.asarray(model.fit_predict(lazy, labels))
    assert_allclose(model.mu_, expected.mu_)
    assert_array_equal(flags[y], expected.predict(X[y]))
    assert_array_equal(flags[~y], expected.fit_predict(X[~y]))
    assert model.tune_threshold(lazy, labels).evaluate(lazy, labels) == model.evaluate(X, y)


def test_pca(stored):
    model, expected = PCA(0.9).fit(stored(X + 1e9)), PCA(0.9).fit(X + 1e9 - 1e9)
    assert_allclose(model.components_, expected.components_, atol=1e-10)
    assert_allclose(model.explained_variance_, expected.explained_variance_, rtol=1e-12)
    Z = model.transform(stored(X + 1e9))
    assert_allclose(Z, expected.transform(X), atol=1e-5)
    assert_allclose(model.inverse_transform(Z), model.inverse_transform(np.asarray(Z)))


def test_wide_pca_is_read_whole(on_disk):
    assert_allclose(PCA(2).fit(on_disk(X.T)).components_, PCA(2).fit(X.T).components_)


@every_model
@pytest.mark.parametrize("dtype", [bool, np.uint8, ">i4", np.float16, np.float32])
def test_any_number_type(on_disk, model, dtype):
    values = (np.abs(X) * 20 // 9).astype(dtype)
    expected = answers(model.fit(values.astype(float)), values.astype(float))
    values = on_disk(values)
    assert_allclose(answers(model.fit(values), values), expected, atol=1e-8)


@every_model
def test_a_nan_is_named_by_its_column_and_its_row_in_the_whole(stored, model):
    values = X.copy()
    values[5432, 2], words = unusable(model)
    with pytest.raises(ValueError, match=rf"Column (2|'c') of X holds {words}.* row 5432\b"):
        model.fit(stored(values))


@every_model
def test_answers_are_lazy_and_outlast_a_refit(model):
    def unreadable(block):
        raise AssertionError("computed")

    lazy = da.from_array(X, (2500, -1))
    expected, later = answers(model.fit(X), X), answers(model, lazy)
    assert isinstance(answers(model, lazy.map_blocks(unreadable, meta=X[:0])), da.Array)
    model.fit(X[:99] * 2)
    assert_allclose(later.compute(), expected)
    with pytest.raises(ValueError, match=r"Column 0 of X .* row 4000\b"):
        answers(
            model, da.where((np.arange(M) == 4000)[:, None], unusable(model)[0], lazy)
        ).compute()
    with pytest.raises(ValueError, match="3 features"):
        answers(model, lazy[:, :3])
    with pytest.raises(ValueError, match="must be 2-D"):
        model.fit(lazy[:, 0])


@every_model
def test_a_frames_columns_are_matched_and_named(model):
    frame = pd.DataFrame(X.round(), columns=list("abcd")).astype({"b": "Int64", "c": "category"})
    lazy = dd.from_pandas(frame, 2)
    expected = answers(model.fit(frame), frame)
    assert_allclose(answers(model.fit(lazy), lazy[list("dcba")]), expected, atol=1e-9)
    if not isinstance(model, Detector):
        with pytest.raises(ValueError, match="Column 'e' of X holds text"):
            model.fit(lazy.assign(e="x"))


@every_model
def test_saving(model, tmp_path):
    model.fit(da.from_array(X, (2500, -1))).save(tmp_path / "model")
    reopened = tfml.load(tmp_path / "model")
    assert_array_equal(answers(reopened, X), answers(model, X))
    assert getattr(reopened, "inertia_", None) == getattr(model, "inertia_", None)


def test_small_arrays_are_read_whole(real_sizes, on_disk):
    expected = KMeans(3, random_state=0).fit(X)
    for small in on_disk(X), unknown_sizes(X), LAYOUTS["frame"](X):
        assert KMeans(3, random_state=0).fit_predict(small).tolist() == expected.labels_.tolist()
    lazy = da.from_array(X, (2500, -1))
    assert Detector().fit(lazy).explain(lazy).shape == X.shape
    assert_array_equal(pd.DataFrame(X).assign(k=expected.predict(lazy))["k"], expected.labels_)
    steps = make_pipeline(PCA(2).set_output(transform="pandas"), PCA(2), KMeans(2, random_state=0))
    assert_array_equal(steps.fit(lazy).predict(lazy), steps.fit(X).predict(X))


@pytest.mark.parametrize(
    "call",
    [
        lambda huge: PCA(2).fit(huge.T),
        lambda huge: Detector().fit(np.eye(1000)).explain(huge),
        lambda huge: MiniBatchKMeans().partial_fit(huge),
        lambda huge: tfml.anomaly.estimate_gaussian(huge),
    ],
)
def test_nothing_too_large_is_computed(real_sizes, call):
    with pytest.raises(ValueError, match=r"8,000\.0 GB, and this call needs it all in memory"):
        call(da.zeros((10**9, 1000), chunks=(10**7, -1)))


@pytest.mark.slow
def test_a_memmap_is_never_copied(real_sizes, on_disk):
    values = on_disk(np.random.default_rng(0).integers(256, size=(200_000, 160), dtype=np.uint8))
    tracemalloc.start()
    KMeans(2, max_iter=3).fit(values).predict(values)
    Detector(transforms=None).fit(values).predict(values)
    PCA(1).fit_transform(values)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * values.size / 3


@pytest.mark.slow
@every_model
def test_on_a_cluster(dask_client, model):
    lazy, expected = LAYOUTS["uneven and empty"](X), answers(model.fit(X), X)
    assert_allclose(answers(model.fit(lazy), lazy).compute(), expected, atol=1e-9)
    assert dask_client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > 0


@pytest.mark.slow
def test_losing_a_worker_changes_nothing(tmp_path):
    lazy = da.from_array(X, (500, -1))
    # The survivor may call the dead worker until this time is up, 30 s by default.
    with dask.config.set({"distributed.comm.timeouts.connect": "8s"}), local_cluster() as client:
        for model in KMeans(3, random_state=0), Detector(), PCA(2):
            workers, marker = client.run(os.getpid).values(), tmp_path / type(model).__name__
            expected = answers(model.fit(X), X)
            fatal = lazy[4000:4500].map_blocks(kill_worker_once, str(marker), meta=X[:0])
            model.fit(da.concatenate([lazy[:4000], fatal, lazy[4500:]]))
            assert int(marker.read_text()) in workers
            assert_allclose(answers(model, X), expected, atol=1e-9)
            client.wait_for_workers(2, timeout=120)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from Linux's /proc")
def test_data_several_times_a_workers_memory(real_sizes):
    def peak_memory():
        with open("/proc/self/status") as status:
            return next(1024 * int(line.split()[1]) for line in status if "VmHWM" in line)

    # Four clusters, 10 apart, whose members lie at 0 or 1 in every column.
    i, limit = da.arange(3_200_000, chunks=32_000), 400e6
    data = (10 * (i % 4) + i // 4 % 2)[:, None] + np.full(64, 1e9)
    assert data.nbytes > 4 * limit
    never_pause = {"distributed.worker.memory.pause": False}  # Too much memory must fail, not hang.
    with dask.config.set(never_pause), local_cluster(memory_limit=limit) as client:
        workers = client.run(os.getpid)
        tracemalloc.start()
        centres = KMeans(4, random_state=0).fit(data).cluster_centers_
        variances = Detector(transforms=None).fit(data).var_
        explained = PCA(0.95).fit(data).explained_variance_
        own_peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert client.run(os.getpid) == workers  # None was restarted.
        assert max(client.run(peak_memory).values()) < limit
    assert own_peak < 120e6
    assert_allclose(np.sort(centres.mean(axis=1)) - 1e9, [0.5, 10.5, 20.5, 30.5])
    assert_allclose(variances, 125.25)
    assert_allclose(explained, [64 * 125.25])
