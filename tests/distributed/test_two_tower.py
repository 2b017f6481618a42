"""The two towers on a tf.data stream, and on two devices."""

import itertools
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tfml
from tfml.backend import keras, tf
from tfml.datasets import load_films, load_ratings
from tfml.recommend import CollaborativeFilter, TwoTower, rmse, synthetic_ratings
from tfml.recommend.data.means import shrunk_means
from tfml.recommend.data.rating_features import RatingFeatures
from tfml.recommend.data.ratings import read_ratings, seen_items
from tfml.recommend.two_tower import shards, streams

PAIR = ["user", "item"]
TABLE = synthetic_ratings(40, 30, 900, random_state=0).assign(
    user=lambda t: "é" + t["user"].astype(str)
)
FILMS = pd.DataFrame({"genres": ["a", "b|c", "c"] * 11}).rename_axis("item")
USER, ITEM, Y = (TABLE[name].to_numpy() for name in TABLE)
slices = tf.data.Dataset.from_tensor_slices
STREAM = slices((USER, ITEM, Y))


def small():
    return TwoTower(8, hidden_layers=(16,), epochs=2, random_state=0)


def generated(source):
    return tf.data.Dataset.from_generator(source, output_signature=STREAM.batch(9).element_spec)


def rows(parts):
    return sorted(
        row for p in parts for row in zip(p.users[p.user], p.items[p.item], p.y, strict=True)
    )


def test_a_short_stream_gives_exactly_the_fit_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    expected = small().fit(TABLE[PAIR], Y, item_features=FILMS)
    small().fit(STREAM.batch(64), item_features=FILMS).save(tmp_path / "model")
    model = tfml.load(tmp_path / "model")
    np.testing.assert_array_equal(model.predict(TABLE[PAIR]), expected.predict(TABLE[PAIR]))
    pd.testing.assert_frame_equal(model.recommend("é3", 50), expected.recommend("é3", 50))
    user, item, _ = next(STREAM.batch(5).as_numpy_iterator())  # Its text comes as bytes.
    assert model.predict(np.c_[user, item]).tolist() == model.predict(TABLE[PAIR][:5]).tolist()
    assert not list(tmp_path.glob("tfml-*"))


@pytest.mark.parametrize(
    "stream",
    [
        lambda: STREAM,
        lambda: STREAM.shuffle(100).batch(7).repeat(2),
        lambda: slices(((USER, ITEM), Y[:, None].astype(np.float32))).batch(50),
        lambda: slices({"user_rating": Y, "movieId": ITEM, "userId": USER}).batch(50),
        lambda: slices(({"item": ITEM, "user": USER}, Y)),
        lambda: generated(itertools.repeat(STREAM.batch(200).as_numpy_iterator()).__next__),
    ],
    ids=["unbatched", "twice", "nested", "dict", "dict and label", "readable once"],
)
def test_every_form_of_stream_gives_the_same_ratings(stream, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD", 70)
    monkeypatch.setattr(streams, "CHUNK", 128)
    parts, kind = shards.read_stream(stream(), tmp_path)
    assert (rows(parts), kind) == (sorted(zip(USER, ITEM, Y, strict=True)), "ratings")
    assert len(parts) > 3
    assert max(map(len, parts)) < 100


def test_a_stream_of_likes_gives_the_fit_in_memory():
    expected = small().fit(TABLE[PAIR]).predict(TABLE[PAIR])
    stream = slices((USER, ITEM, np.ones(len(Y))))
    np.testing.assert_array_equal(small().fit(stream).predict(TABLE[PAIR]), expected)


def test_shards_add_up_to_the_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD", 70)
    rng = np.random.default_rng(0)
    X, y = rng.integers(25, size=(700, 2)), rng.integers(2, size=700)  # With repeats.
    parts, kind = shards.read_stream(slices((X, y)).batch(64), tmp_path)
    whole = [read_ratings(X, y)[0]]
    assert (rows(parts), kind) == (rows(whole), "binary")
    genres = whole[0].rated.T[:, :3].tocsr()
    ours, theirs = (RatingFeatures(p, shrunk_means(p), genres).columns() for p in (parts, whole))
    for columns, expected in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(columns, expected, atol=1e-10)
    starts, items = seen_items(parts)
    for j in range(25):
        assert sorted(items[starts[j] : starts[j + 1]]) == sorted(set(X[X[:, 0] == j, 1]))


@pytest.mark.parametrize(
    ("stream", "message"),
    [
        (lambda: STREAM.take(0), "no ratings"),
        (lambda: STREAM.batch(9).repeat(), "never ends"),
        (lambda: generated(lambda: [(USER, ITEM, Y)]).repeat(), "never ends"),
        (lambda: generated(lambda: itertools.repeat((USER, ITEM, Y))), "seems never to end"),
        (lambda: slices((USER, ITEM + 4, Y)), "no row for item 33"),
        (lambda: slices((USER, ITEM.astype(str), Y)), "item ids here are whole numbers"),
        (
            lambda: slices((USER, ITEM, np.where(np.arange(len(Y)) == 270, np.nan, Y))),
            f"row 270: user '{USER[270]}', item {ITEM[270]}",
        ),
        (lambda: slices((USER, ITEM, np.append(Y[:-1], np.inf))), f"infinity at row {len(Y) - 1}"),
        (lambda: slices((USER, Y + 0.5, ITEM)), "Is this the item column"),
        (lambda: slices((USER, ITEM, Y.astype(str))), "holds text"),
        (lambda: slices((USER, ITEM)), "have 2 part"),
        (lambda: slices(dict(TABLE.assign(time=0))), "have 4 part.*'time'"),
        (lambda: slices({"a": USER, "b": ITEM, "c": Y}), "which is the user"),
        (lambda: generated(lambda: [(USER, ITEM, Y[1:])]), "as many users and items as ratings"),
    ],
)
def test_a_bad_stream_is_named_and_leaves_no_files(stream, message, tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK", 256)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises((ValueError, TypeError, tf.errors.InvalidArgumentError), match=message):
        small().fit(stream(), item_features=FILMS)
    assert not list(tmp_path.glob("tfml-*"))


def test_an_outlier_is_found_across_shards(monkeypatch):
    monkeypatch.setattr(shards, "SHARD", 70)
    with pytest.raises(ValueError, match=r"9000.* 1 to 5"):
        small().fit(slices((USER, ITEM, np.append(Y[:-1], 9000))))


def test_a_stream_in_the_wrong_place_is_explained():
    with pytest.raises(ValueError, match="leave y out"):
        small().fit(STREAM, Y)
    with pytest.raises(TypeError, match=r"Only TwoTower\.fit reads"):
        CollaborativeFilter().fit(STREAM)


@pytest.mark.slow
def test_a_stream_sorted_by_user_trains_as_well_as_memory(monkeypatch):
    monkeypatch.setattr(shards, "SHARD", 10_000)
    ratings, films = load_ratings().sort_values(PAIR), load_films()[["year", "genres"]]
    train, test = ratings[ratings.index % 5 != 0], ratings[ratings.index % 5 == 0]
    stream = slices(dict(train[[*PAIR, "rating"]])).batch(1000)
    errors = []
    for data in (stream,), (train[PAIR], train["rating"]):
        model = TwoTower(epochs=3, random_state=0).fit(*data, item_features=films)
        errors.append(rmse(test["rating"], model.predict(test[PAIR])))
    assert errors[0] < min(errors[1] + 0.005, 0.87)


@pytest.mark.slow
def test_memory_grows_by_little_more_than_the_seen_items(monkeypatch):
    monkeypatch.setattr(shards, "SHARD", 20_000)
    monkeypatch.setattr(streams, "CHUNK", 10_000)
    peaks = []
    for m in 200_000, 1_000_000:
        stream = tf.data.Dataset.range(m).batch(5000).map(lambda k: (k % 1009, k % 1013, k % 5))
        tracemalloc.start()
        TwoTower(2, hidden_layers=(), epochs=1, batch_size=10_000).fit(stream)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert (peaks[1] - peaks[0]) / 800_000 < 6  # Bytes. The ratings themselves would take 16.


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("devices")
    script = Path(__file__).with_name("two_devices.py")
    subprocess.run([sys.executable, script, folder], check=True, timeout=300)
    return folder


@pytest.fixture(scope="module")
def found(folder):
    with np.load(folder / "found.npz") as arrays:
        return dict(arrays)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["two", "stream"])
def test_two_devices_share_the_work_and_get_the_result_of_one(found, name):
    assert found["one work"].tolist() == [2 * 1021, 0]
    assert found[f"{name} work"].tolist() == [2 * 20 * 25, 2 * (20 * 26 + 1)]
    np.testing.assert_allclose(found[f"{name} costs"], found["one costs"], rtol=1e-3)
    np.testing.assert_allclose(found[f"{name} predictions"], found["one predictions"], atol=1e-3)
    first, second = found["copies"]
    np.testing.assert_array_equal(first, second)


@pytest.mark.slow
def test_two_devices_learn_from_likes_as_one_does(found):
    np.testing.assert_allclose(found["two likes"], found["one likes"], atol=1e-3)


@pytest.mark.slow
def test_a_distributed_model_opens_with_one_device(found, folder):
    model = tfml.load(folder / "towers.npz")
    np.testing.assert_array_equal(model.predict(found["X"]), found["stream predictions"])
    np.testing.assert_array_equal(found["loaded in scope"], found["stream predictions"])
    assert model.recommend(3)["item"].tolist() == found["list"].tolist()
    again = model.update_vectors().predict(found["X"])  # From the saved weights, this time.
    np.testing.assert_allclose(again, found["stream predictions"], atol=1e-4)


@pytest.mark.slow
def test_keras_fits_the_lectured_model_from_a_stream_on_two_devices(found, folder):
    assert len(found["keras copies"]) == 2
    assert found["keras two losses"][-1] < 0.9 * found["keras two losses"][0]
    np.testing.assert_allclose(found["keras two"], found["keras one"], atol=1e-3)
    model = keras.saving.load_model(folder / "lectured.keras")
    np.testing.assert_allclose(model([found["x_u"], found["x_m"]]), found["keras two"], atol=1e-5)


@pytest.mark.slow
def test_the_other_recommenders_ask_to_be_fitted_outside_the_scope(found):
    for name in "CollaborativeFilter", "RetrieveAndRank":
        assert "Call fit outside strategy.scope()" in str(found[name])
    np.testing.assert_array_equal(found["served in scope"], found["served"])
