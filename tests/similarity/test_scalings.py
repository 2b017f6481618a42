import numpy as np
import pandas as pd
import pytest
from sklearn import preprocessing
from sklearn.utils.estimator_checks import check_estimator

from tfml.similarity import MaxScaler, MinMaxScaler, ZScoreScaler, scale

every_scaler = pytest.mark.parametrize("scaler", [MinMaxScaler, ZScoreScaler, MaxScaler])
TRAIN, NEW = np.split(np.random.default_rng(0).normal([5, -40, 0], [1, 9, 1e-3], (1200, 3)), [1100])


def test_by_hand_and_from_the_training_data_alone():
    train, new = [[1, -4], [3, 2]], [[5, 2]]
    assert scale(train, new, "min-max").tolist() == [[2, 1]]
    assert scale(train, new, "z-score").tolist() == [[3, 1]]
    assert scale(train, new, "max").tolist() == [[5 / 3, 0.5]]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (MinMaxScaler(), preprocessing.MinMaxScaler()),
        (MinMaxScaler((-2, 7)), preprocessing.MinMaxScaler((-2, 7))),
        (ZScoreScaler(), preprocessing.StandardScaler()),
        (MaxScaler(), preprocessing.MaxAbsScaler()),
    ],
)
def test_agrees_with_scikit_learn_and_inverts(ours, theirs):
    scaled = ours.fit(TRAIN).transform(NEW)
    np.testing.assert_allclose(scaled, theirs.fit(TRAIN).transform(NEW))
    np.testing.assert_allclose(ours.inverse_transform(scaled), NEW)


@pytest.mark.parametrize("unit", [1e-20, 1e-200, 1e200])
def test_units_do_not_matter(unit):
    X = np.array([[1], [2], [3]]) * unit
    assert scale(X, X, "min-max").ravel() == pytest.approx([0, 0.5, 1])
    assert scale(X, X, "z-score").ravel() == pytest.approx(np.array([-1, 0, 1]) * 1.5**0.5)
    assert scale(X, X, "max").ravel() == pytest.approx([1 / 3, 2 / 3, 1])


@pytest.mark.parametrize("order", ["C", "F"])
def test_long_single_precision_tables_are_worked_in_double(order):
    X = np.random.default_rng(0).normal(5, size=(7001, 3)).astype(np.float32, order=order)
    model, exact = ZScoreScaler().fit(X), X.astype(float)
    np.testing.assert_allclose(
        model.transform(X), (exact - exact.mean(0)) / exact.std(0), atol=1e-12
    )
    np.testing.assert_allclose(model.inverse_transform(model.transform(X)), exact, rtol=1e-12)


@pytest.mark.parametrize("m", [1, 63, 64, 1100])
@pytest.mark.parametrize(("scaler", "method"), [(MinMaxScaler, "min-max"), (MaxScaler, "max")])
def test_the_extreme_rows_scale_as_all_the_rows_do(scaler, method, m):
    expected = scale(TRAIN[:m], NEW, method)
    np.testing.assert_array_equal(scaler().fit(TRAIN[:m]).transform(NEW), expected)


def test_a_large_offset_and_small_integers():
    assert ZScoreScaler().fit_transform(1e15 + np.array([[0], [2]])).tolist() == [[-1], [1]]
    assert MinMaxScaler().fit_transform(np.int8([[-128], [127]])).tolist() == [[0], [1]]
    assert MaxScaler().fit_transform(np.int8([[-128], [64]])).tolist() == [[-1], [0.5]]


def test_a_constant_column():
    X = [[0.1, 0]] * 3
    assert not ZScoreScaler().fit_transform(X).any()
    assert (MinMaxScaler((2, 5)).fit_transform(X) == 2).all()
    assert MaxScaler().fit_transform(X).tolist() == [[1, 0]] * 3


@every_scaler
def test_frames_in_any_column_order(scaler):
    table = pd.DataFrame(TRAIN, columns=["a", "b", "c"])
    model = scaler().set_output(transform="pandas").fit(table)
    scaled = model.transform(table[["c", "a", "b"]])
    pd.testing.assert_frame_equal(scaled, model.transform(table))
    np.testing.assert_allclose(model.inverse_transform(scaled[["b", "c", "a"]]), TRAIN)
    np.testing.assert_allclose(scale(table, table[["c", "a", "b"]]), scale(TRAIN, TRAIN))


@pytest.mark.parametrize("bounds", [(1, 1), (2, 1), (0, np.inf), 3])
def test_a_bad_range(bounds):
    with pytest.raises(ValueError, match="feature_range"):
        MinMaxScaler(bounds).fit(TRAIN)


@every_scaler
def test_scikit_learn_conventions(scaler):
    results = check_estimator(scaler(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("model", [MinMaxScaler((-1, 2)), ZScoreScaler(), MaxScaler()])
def test_saving(model, check_saving):
    check_saving(model.fit(TRAIN), lambda each: each.transform([[1, 2, 3], [4, 5, 6]]))
