"""Every estimator that takes a table of numbers, on the frames that real files give."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn
from sklearn.pipeline import make_pipeline

import tfml
from tfml._base.estimator import Estimator

COLUMNS = ["age", "weight", "rooms", "member"]
METHODS = ["predict", "predict_proba", "transform", "score_samples"]
SETTINGS = {"n_clusters": 2, "n_components": 2, "eps": 6.0, "random_state": 0}


def estimators():
    # The recommenders take ids, and tests/recommend feeds them.
    chapters = ["anomaly", "cluster", "pca", "probability", "regression", "similarity"]
    modules = [getattr(tfml, chapter) for chapter in chapters]
    public = [getattr(module, name) for module in modules for name in module.__all__]
    return [each for each in public if isinstance(each, type) and issubclass(each, Estimator)]


pytestmark = pytest.mark.parametrize("cls", estimators(), ids=lambda cls: cls.__name__)

rng = np.random.default_rng(0)
y = np.arange(40) % 2
CLEAN = pd.DataFrame(
    {
        "age": rng.integers(20, 30, 40) + 30 * y,
        "weight": rng.normal(70, 3, 40).round(1),
        "rooms": rng.integers(1, 6, 40),
        "member": rng.random(40) < 0.5,
    }
)
CSV = CLEAN.to_csv(index=False)


def read(text=CSV, **options):
    return pd.read_csv(io.StringIO(text), **options)


def with_weight(cell):
    """The file, with ``cell`` for the weight in row 3."""
    weights = CLEAN["weight"].astype(object).mask(CLEAN.index == 3, cell)
    return CLEAN.assign(weight=weights).to_csv(index=False)


USABLE = {
    "as read": read(),
    "nullable": read(dtype_backend="numpy_nullable"),
    "categorical": read().astype({"rooms": pd.CategoricalDtype([5, 3, 1, 2, 4, 9])}),
    "small integers": read(dtype={"age": "uint8", "rooms": "int8"}),
    "objects": read().astype(object),
    "repeated text ids as the index": read().set_axis([f"c{i // 2}" for i in range(40)]),
}
FAULTY = {
    "gap": (read(with_weight("")), "missing"),
    "nullable gap": (read(with_weight(""), dtype_backend="numpy_nullable"), "missing"),
    "categorical gap": (read(with_weight("")).astype({"weight": "category"}), "missing"),
    "a word among numbers": (read(with_weight("unknown")), "text, such as 'unknown' at row 3"),
    "a decimal comma": (read(with_weight("70,5")), "text, such as '70,5'"),
    "numbers left as text": (read(dtype={"weight": "string"}), "text.*to_numeric"),
    "text categories": (read(dtype={"weight": str}).astype({"weight": "category"}), "text"),
    "text ids": (CLEAN.assign(weight=[f"c{i}" for i in range(40)]), "text"),
    "dates": (CLEAN.assign(weight=pd.date_range("2020", periods=40, tz="UTC")), "dates"),
    "durations": (CLEAN.assign(weight=pd.to_timedelta(CLEAN["age"], "D")), "dates or times"),
}
# These leave a gap out, and the detector gives a categorical column no order. Their tests say how.
GAPS = ["gap", "nullable gap", "categorical gap"]
OWN_READING = {"GaussianAnomalyDetector": ["categorical", *GAPS], "NaiveBayes": GAPS}


def cases(frames, cls):
    return {k: v for k, v in frames.items() if k not in OWN_READING.get(cls.__name__, ())}


def fitted(cls, X):
    names = cls._get_param_names()
    return cls(**{name: value for name, value in SETTINGS.items() if name in names}).fit(X, y)


def methods(model):
    return [getattr(model, name) for name in METHODS if hasattr(model, name)]


def answers(model, X):
    found = [method(X) for method in methods(model)] or [model.labels_]
    return np.concatenate([np.ravel(each) for each in found])


def test_a_usable_frame_gives_the_clean_arrays_result(cls):
    array = CLEAN.to_numpy(float)
    expected = answers(fitted(cls, array), array)
    for name, frame in cases(USABLE, cls).items():
        found = answers(fitted(cls, frame), frame[COLUMNS[::-1]])
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-6, err_msg=name)


def test_a_faulty_column_is_named_and_the_model_is_kept(cls):
    model = fitted(cls, CLEAN)
    before = answers(model, CLEAN)
    for frame, fault in cases(FAULTY, cls).values():
        for call in lambda X: model.fit(X, y), *methods(model):
            with pytest.raises(ValueError, match=f"Column 'weight' of X holds .*{fault}"):
                call(frame)
    for call in methods(model):
        with pytest.raises(ValueError, match="missing: 'age'; new: 'Age'"):
            call(CLEAN.rename(columns={"age": "Age"}))
    np.testing.assert_array_equal(answers(model, CLEAN), before)


@pytest.mark.parametrize(
    ("table", "column"),
    [(pl.from_pandas, pl.Series), (pa.table, pa.array), (pa.record_batch, pa.array)],
)
def test_polars_and_arrow_give_what_pandas_gives(cls, table, column):
    expected = fitted(cls, CLEAN)
    model = sklearn.clone(expected).fit(table(CLEAN), column(y))
    assert list(model.feature_names_in_) == COLUMNS
    for each in model, expected:
        found = answers(each, table(CLEAN[COLUMNS[::-1]]))
        np.testing.assert_array_equal(found, answers(expected, CLEAN))
    with pytest.raises(ValueError, match="Column 'weight' of X holds dates"):
        model.fit(table(FAULTY["dates"][0]), y)
    with pytest.raises(TypeError, match="collect"):
        model.fit(pl.from_pandas(CLEAN).lazy(), y)


def test_numpys_booleans_are_switches(cls):
    expected = fitted(cls, CLEAN)
    switches = {k: np.bool_(v) for k, v in expected.get_params().items() if isinstance(v, bool)}
    model = sklearn.clone(expected).set_params(**switches).fit(CLEAN, y)
    np.testing.assert_array_equal(answers(model, CLEAN), answers(expected, CLEAN))


def test_a_pipeline_scores_with_metadata_routing_and_a_weight_counts_as_repeats(cls):
    model = fitted(cls, CLEAN)
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(sklearn.clone(model)).fit(CLEAN, y)
        assert hasattr(pipeline, "score") == hasattr(model, "score")
        if hasattr(model, "score"):
            assert pipeline.score(CLEAN, y) == model.score(CLEAN, y)
            pipeline[-1].set_score_request(sample_weight=True)
            times = np.arange(40) % 3
            repeated = model.score(CLEAN.loc[CLEAN.index.repeat(times)], y.repeat(times))
            assert pipeline.score(CLEAN, y, sample_weight=times) == pytest.approx(repeated)
