import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError

from tfml._base.estimator import Estimator
from tfml._base.validation import as_matrix, as_vector, check_integer, check_number, generator

CLEAN = np.array([[1.0, 2.0], [3.0, 250.0]])


@pytest.mark.parametrize(
    "X",
    [
        [[1, 2], [3, 250]],
        CLEAN.astype(np.uint8),
        CLEAN.astype(object),
        pd.DataFrame(CLEAN).convert_dtypes(),
        pd.DataFrame(CLEAN).astype("category"),
    ],
)
def test_data_as_people_have_it_gives_the_clean_array(X):
    np.testing.assert_array_equal(as_matrix(X), CLEAN, strict=True)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (pd.DataFrame({"a": [1, 2], "b": [1, np.nan]}), "Column 'b' .* missing value .* row 1"),
        (pd.DataFrame({"a": [1, None], "b": [1, 2]}).convert_dtypes(), "Column 'a' .* missing"),
        (pd.DataFrame({"a": [1, 2], "b": pd.Categorical([1, None])}), "Column 'b' .* missing"),
        (np.ma.masked_equal(CLEAN, 3), "Column 0 .* missing"),
        ([[1, np.inf]], "Column 1 .* infinity"),
        (pd.DataFrame({"a": [1, 2], "b": ["7", "n/a"]}), "Column 'b' .* text, such as 'n/a'"),
        ([[1, "2"]], "Column 1 .* text"),
        (pd.DataFrame({"day": pd.date_range("2020", periods=2)}), "Column 'day' .* dates"),
        ([1, 2], "Reshape"),
        ([[1, 2], [3]], "differ in length"),
        (np.zeros((0, 2)), "0 sample"),
        (sparse.eye_array(2), "sparse"),
    ],
)
def test_bad_data_is_named(X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        as_matrix(X)


def test_numbers_whose_sum_overflows_are_still_finite():
    assert as_matrix([[1e308, 1e308]]).shape == (1, 2)


def test_vectors():
    assert as_vector([[1], [2]]).tolist() == [1, 2]
    with pytest.raises(ValueError, match="2 values where 3"):
        as_vector([1, 2], length=3)


@pytest.mark.parametrize("value", [0, 1.5, True, "3", None])
def test_counts(value):
    with pytest.raises(ValueError, match="k must be a whole number"):
        check_integer("k", value)


@pytest.mark.parametrize("value", [0, 1.1, np.nan, "0.5"])
def test_ranges(value):
    with pytest.raises(ValueError, match="p must be a finite number, above 0, at most 1"):
        check_number("p", value, high=1, above_low=True)


def test_a_seed_repeats_and_leaves_the_global_generator_alone():
    before = np.random.get_state()[1].copy()
    assert generator(3).random() == generator(3).random() != generator(None).random()
    np.testing.assert_array_equal(np.random.get_state()[1], before)


def test_columns_are_matched_by_name():
    frame, model = pd.DataFrame(CLEAN, columns=["a", "b"]), Estimator()
    with pytest.raises(NotFittedError):
        model._new_matrix(frame)
    model._note_columns(frame, 2)
    np.testing.assert_array_equal(model._new_matrix(frame[["b", "a"]]), CLEAN)
    with pytest.raises(ValueError, match="missing: 'b'; new: 'c'"):
        model._new_matrix(frame.rename(columns={"b": "c"}))
    with pytest.raises(ValueError, match="1 features"):
        model._new_matrix(CLEAN[:, :1])


def test_an_error_gives_the_rows_label_and_the_series_name():
    frame = pd.DataFrame({"price": [1, 2, np.nan]}, index=[7, 9, 4])
    with pytest.raises(ValueError, match=r"Column 'price' of X .* row 2 \(index 4\);"):
        as_matrix(frame)
    with pytest.raises(ValueError, match=r"y \(column 'price'\) .* row 2;"):
        as_vector(frame["price"].reset_index(drop=True))
    with pytest.raises(ValueError, match=r"row 102\. Drop"):
        as_matrix(frame.to_numpy(), first_row=100)
