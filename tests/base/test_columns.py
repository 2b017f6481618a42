"""The one reading of columns."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from tfml._base.columns import UNSEEN, Columns, read_columns
from tfml._base.encoding import decode, encode

DRAWS = {
    "length": ("measurement", lambda rng, m: rng.normal(170, 10, m)),
    "age": ("measurement", lambda rng, m: rng.integers(18, 80, m)),
    "cents": ("measurement", lambda rng, m: rng.lognormal(7, 1, m).round()),
    "mostly 0": ("measurement", lambda rng, m: rng.integers(9999, size=m) * (rng.random(m) < 0.2)),
    "pixel": ("measurement", lambda rng, m: rng.integers(256, size=m)),
    "poisson": ("count", lambda rng, m: rng.poisson(2, m)),
    "likert": ("count", lambda rng, m: rng.integers(1, 6, m)),
    "codes": ("count", lambda rng, m: rng.choice([10115, 20095, 80331], m)),
    "1 or 2": ("flag", lambda rng, m: rng.integers(1, 3, m)),
    "rare": ("flag", lambda rng, m: 1 * (rng.random(m) < 0.005)),
    "constant": ("flag", lambda rng, m: np.full(m, 7)),
}
KINDS = [kind for kind, _ in DRAWS.values()]


def drawn(m, seed=0):
    rng = np.random.default_rng(seed)
    return np.column_stack([draw(rng, m) for _, draw in DRAWS.values()])


@pytest.mark.parametrize("m", [100, 1000, 20_000])
@pytest.mark.parametrize("form", [np.asarray, np.float32, pd.DataFrame, sparse.csr_array])
def test_each_column_is_judged_by_itself(m, form):
    X = drawn(m)
    assert read_columns(form(X)).kinds.tolist() == KINDS
    assert [read_columns(form(X[:, [j]])).kinds[0] for j in range(X.shape[1])] == KINDS


@given(st.floats(1e-20, 1e20), st.floats(-1e3, 1e3))
def test_units_change_neither_kinds_nor_steps(unit, shift):
    X = drawn(200)
    plain, other = read_columns(X), read_columns((X + shift) * unit)
    assert other.kinds.tolist() == KINDS
    counts = plain.of_kind("count")
    assert np.allclose(other.in_steps((X + shift) * unit, counts), plain.in_steps(X, counts))


def test_tiny_samples_are_measurements_unless_they_are_0_and_1():
    assert read_columns([[9, 0, 1], [11, 1, 1]]).kinds.tolist() == ["measurement", "flag", "flag"]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rounding_makes_no_new_value(dtype):
    X = np.array([[0.3], [0.7]] * 5, dtype)
    X[0] = np.nextafter(X[0], 1)
    columns = read_columns(X)
    assert columns.kinds[0] == "flag"
    for new in X, X.astype(np.float32):
        assert columns.in_steps(columns.encode(new)).ravel().tolist() == [0, 1] * 5
    assert read_columns(X, "category").encode(X).ravel().tolist() == [0, 1] * 5


def test_closely_packed_float32_values_are_no_constant():
    X = np.random.default_rng(0).uniform(1000, 1000.1, (5000, 1)).astype(np.float32)
    assert read_columns(X).kinds[0] == "measurement"


def test_a_frame_with_text_and_gaps_is_encoded_and_saved():
    X = pd.DataFrame(
        {
            "town": ["Oslo", "Bern", None, " "],
            "band": pd.cut([1, 5, 5, 1], [0, 2, 9]),
            "code": pd.Categorical([30, 10, None, 10]),
            "paid": pd.array([True, None, False, True], "boolean"),
            "size": pd.array([3, 17, None, 40], "Int64"),
        }
    )
    arrays = {}
    columns = Columns(**decode(encode(vars(read_columns(X)), arrays), arrays))
    assert columns.kinds.tolist() == ["category"] * 3 + ["flag", "measurement"]
    nan = np.nan
    expected = [[1, 0, 1, 1, 3], [0, 1, 0, nan, 17], [nan, 1, nan, 0, nan], [nan, 0, 0, 1, 40]]
    np.testing.assert_array_equal(columns.encode(X), expected)
    new = [["Rome", "(2, 9]", 20, 0, None]]
    np.testing.assert_array_equal(columns.encode(new), [[UNSEEN, 1, UNSEEN, 0, nan]])
    with pytest.raises(ValueError, match="both as text"):
        columns.encode([["Oslo", None, "10", 0, 1]])


def test_a_measurement_stored_as_categorical_keeps_its_numbers():
    X = pd.DataFrame({"weight": np.linspace(50, 90, 41)})
    columns = read_columns(X.astype("category"))
    assert columns.kinds.tolist() == ["measurement"]
    np.testing.assert_array_equal(columns.encode(X.astype("category")), X)


def test_a_sparse_table_is_never_made_dense():
    X = sparse.eye_array(200_000, format="csr")
    columns = read_columns(X)
    assert set(columns.kinds) == {"flag"}
    assert columns.encode(X) is X


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("count", ["count", "count"]),
        (["category", None], ["category", "flag"]),
        ({"b": "measurement"}, ["measurement", "measurement"]),
        ({0: "count"}, ["count", "flag"]),
    ],
)
def test_the_user_has_the_last_word(override, expected):
    X = pd.DataFrame({"a": [1, 2, 3], "b": [0, 1, 0]})
    assert read_columns(X, override).kinds.tolist() == expected


@pytest.mark.parametrize(
    ("column", "override", "message"),
    [
        ([1, 2, 3], "number", "column_kinds must be one of"),
        ([1, 2, 3], ["count"] * 2, "2 kinds for 1 columns"),
        ([1, 2, 3], {"b": "count"}, "names 'b', but the columns are 'a'"),
        ([1, 2, 3], "flag", "more than two values"),
        (["x", "y", "z"], "count", "'a' of X holds text"),
        (["1.5", "?", "2.5"], None, r"'\?' at row 1, but looks like numbers"),
        ([f"c{i}" for i in range(30)], None, "never repeats, like an id"),
        ([1, np.nan, np.inf], None, "infinity at row 2"),
        (pd.to_datetime(["2020", None, "2021"]), None, "dates"),
    ],
)
def test_bad_input_names_its_cause(column, override, message):
    with pytest.raises(ValueError, match=message):
        read_columns(pd.DataFrame({"a": column}), override)
