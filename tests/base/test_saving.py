import contextlib
import datetime as dt
import json
import pickle
import pkgutil
import re
from decimal import Decimal
from importlib import import_module
from pathlib import Path
from uuid import UUID

import numpy as np
import pandas as pd
import pytest

import tfml
from tfml._base.encoding import decode, encode
from tfml._base.saving import Saveable

RELEASED = Path(__file__).parents[1] / "saved_models"
SAMPLE = RELEASED / "format1" / "CollaborativeFilter.npz"


def round_trip(value):
    arrays = {}
    return decode(json.loads(json.dumps(encode(value, arrays))), arrays)


def rewritten(path, change):
    arrays = dict(np.load(SAMPLE))
    header = json.loads(bytes(arrays["header"]))
    change(header)
    np.savez(path, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    return path


def test_every_saveable_class_has_a_released_file():
    chapters = [m.name for m in pkgutil.iter_modules(tfml.__path__) if m.name[0] != "_"]
    modules = [import_module(f"tfml.{chapter}") for chapter in chapters]
    public = [getattr(module, name) for module in modules for name in dir(module)]
    classes = {c.__name__ for c in public if isinstance(c, type) and issubclass(c, Saveable)}
    released = {path.stem for path in RELEASED.glob("format*/*.npz")}
    assert "CollaborativeFilter" in classes
    assert classes - released - {"Estimator", "Saveable"} == set()


def test_plain_values_round_trip():
    value = {1: (2.5, None, "é\0"), "array": [{"dict": frozenset("ab")}], "big": 2**70}
    assert round_trip(value) == value
    assert np.isinf(round_trip(np.float32("inf")))


def test_tables_and_generators_round_trip():
    frame = pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}, index=pd.Index(["p", "q"], name="id"))
    pd.testing.assert_frame_equal(round_trip(frame), frame)
    pd.testing.assert_series_equal(round_trip(frame["a"]), frame["a"])
    for rng in np.random.default_rng(0), np.random.RandomState(0):
        assert round_trip(rng).random() == rng.random()


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.999])
def test_a_cut_off_file_says_so(tmp_path, share):
    content = SAMPLE.read_bytes()
    (tmp_path / "model").write_bytes(content[: int(share * len(content))])
    with pytest.raises(tfml.ModelFileError, match="cut off"):
        tfml.load(tmp_path / "model")


def test_a_changed_byte_is_noticed(tmp_path):
    content = bytearray(SAMPLE.read_bytes())
    content[300] ^= 1
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(tfml.ModelFileError, match="damaged"):
        tfml.load(tmp_path / "model")


def test_no_changed_byte_gives_another_model_or_another_error(tmp_path):
    path, centres = tmp_path / "model", np.arange(1200.0).reshape(2, 600)
    tfml.cluster.KMeans(2, init=centres).fit(centres).save(path)
    content = path.read_bytes()
    # The zip's and the arrays' own headers, where damage changes how the rest is read.
    heads = [match.start() for match in re.finditer(b"PK[\x01\x03\x05]", content)]
    for place in {at for head in heads[:: len(heads) // 3] for at in range(head, head + 140)}:
        damaged = bytearray(content)
        damaged[place % len(content)] ^= 1 << place % 8
        path.write_bytes(damaged)
        with contextlib.suppress(tfml.ModelFileError):
            np.testing.assert_array_equal(tfml.load(path).cluster_centers_, centres)
    path.write_bytes(content.replace(b"(2, 600)", b"(1, 600)"))
    with pytest.raises(tfml.ModelFileError, match="checksum"):
        tfml.load(path)


@pytest.mark.parametrize(
    "labels",
    [
        pd.cut([0.5, 7], [0, 1, 10]),
        pd.cut(pd.to_datetime(["2020-03", "2021-03"]), 2),
        pd.period_range("2020", periods=2, freq="Q"),
        pd.date_range("2020", periods=2, unit="ns"),
        pd.date_range("2020", periods=2, tz="Europe/Paris"),
        pd.to_datetime(["2020-01-01 00:00+02:00", "2020-01-02 00:00+02:00"]),
        pd.to_timedelta([1, 2], "D"),
        [dt.date(2020, 1, 1), dt.date(2020, 1, 2)],
        [Decimal("0.10"), Decimal(2)],
        [UUID(int=1), UUID(int=2)],
        np.array([b"\xff", b"b"], object),
    ],
)
def test_labels_of_any_usual_type_are_saved(labels):
    for held in list(labels), np.asarray(labels), pd.Series(labels), pd.Index(labels):
        assert list(map(repr, round_trip(held))) == list(map(repr, held))
    assert list(round_trip(list(np.asarray(labels)))) == list(np.asarray(labels))


@pytest.mark.parametrize("blank", [tfml.pca.PCA(), tfml.rl.DQN()])
def test_an_unfitted_model_replaces_a_fitted_one_only_when_asked(tmp_path, blank):
    path = tmp_path / "model"
    path.write_bytes(SAMPLE.read_bytes())
    with pytest.raises(ValueError, match=r"not fitted.*overwrite=True"):
        blank.save(path)
    assert path.read_bytes() == SAMPLE.read_bytes()
    blank.save(path, overwrite=True)
    blank.save(path)
    assert type(tfml.load(path)) is type(blank)


def test_foreign_files_say_so(tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n")
    (tmp_path / "b.pkl").write_bytes(pickle.dumps([1]))
    np.savez(tmp_path / "c.npz", x=np.ones(2))
    np.save(tmp_path / "d.npy", np.ones(2))
    for path in tmp_path.iterdir():
        with pytest.raises(tfml.ModelFileError, match="not a tfml model"):
            tfml.load(path)


def test_a_newer_file_says_so(tmp_path):
    path = rewritten(tmp_path / "model.npz", lambda header: header.update(format_version=99))
    with pytest.raises(tfml.ModelFileError, match=r"newer tfml .* format 99"):
        tfml.load(path)


@pytest.mark.parametrize("name", ["subprocess.Popen", "tfml.datasets.Path", "tfml.later.Model"])
def test_only_tfmls_own_models_are_built(tmp_path, name):
    path = rewritten(tmp_path / "model.npz", lambda h: h["model"]["object"].__setitem__(0, name))
    with pytest.raises(tfml.ModelFileError, match=f"holds a {name}"):
        tfml.load(path)


def test_a_failed_save_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    model, path = tfml.load(SAMPLE), tmp_path / "model"
    path.write_bytes(b"old")

    def full_disk(handle, **arrays):
        handle.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "savez", full_disk)
    with pytest.raises(OSError, match="No space"):
        model.save(path)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"model": b"old"}


def test_code_and_missing_folders_are_refused(tmp_path):
    model = tfml.load(SAMPLE)
    with pytest.raises(FileNotFoundError, match="does not exist"):
        model.save(tmp_path / "nowhere" / "model")
    with pytest.raises(TypeError, match="never code"):
        model.set_params(lambda_=print).save(tmp_path / "model")
