import json
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from hypothesis import settings

import tfml
from tests.installs import checkout, wheel  # noqa: F401 (Fixtures that several files share.)
from tests.workers import local_cluster

matplotlib.use("Agg")
settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

SAVED_MODELS = Path(__file__).parent / "saved_models"


def pytest_addoption(parser):
    parser.addoption(
        "--write-saved-models",
        action="store_true",
        help="write any fixture that tests/saved_models lacks (none is ever overwritten)",
    )


@pytest.fixture(scope="module")
def dask_client():
    with local_cluster() as client:
        yield client


@pytest.fixture
def check_saving(request, tmp_path):
    """``check_saving(model, answers)``: the model survives a save, and released files still open.

    ``answers(model)`` returns numbers that depend on all that the model has learned. Each released
    file must give the answers that it gave when it was written. ``name`` is for a second fixture
    of one class, and starts with the class's name and a hyphen.
    """

    def check(model, answers, name=None):
        def numbers(each):
            return np.asarray(answers(each), dtype=float)

        model.save(tmp_path / "model")
        reopened = tfml.load(tmp_path / "model")
        assert type(reopened) is type(model)
        expected = numbers(model)
        np.testing.assert_array_equal(numbers(reopened), expected)

        name = name or type(model).__name__
        current = SAVED_MODELS / f"format{tfml._base.saving.FORMAT_VERSION}" / f"{name}.npz"
        if request.config.getoption("--write-saved-models") and not current.exists():
            current.parent.mkdir(parents=True, exist_ok=True)
            current.write_bytes((tmp_path / "model").read_bytes())
            current.with_suffix(".json").write_text(json.dumps(expected.tolist()) + "\n")
        assert current.exists(), f"Run pytest --write-saved-models to add {current.name}"
        for released in SAVED_MODELS.glob(f"format*/{name}.npz"):
            recorded = json.loads(released.with_suffix(".json").read_text())
            np.testing.assert_allclose(numbers(tfml.load(released)), recorded, rtol=1e-4, atol=1e-5)

    return check
