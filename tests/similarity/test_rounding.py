"""A column that differs only by the rounding of its own type is constant."""

import numpy as np
import pandas as pd
import pytest

from tfml.similarity import MinMaxScaler, ZScoreScaler, mean_and_deviation, scale

SCALERS = {"z-score": ZScoreScaler, "min-max": MinMaxScaler}


@pytest.mark.parametrize("method", SCALERS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("size", [3e-20, 0.3, -3e20])
def test_rounding_is_not_scaled_up(method, dtype, size):
    column = np.full(4, size, dtype)
    column[1] = np.nextafter(column[1], 1)
    X = pd.DataFrame({"same": column, "other": [1.0, 2, 3, 4]})
    assert not SCALERS[method]().fit_transform(X)[:, 0].any()
    assert not scale(X, X[["other", "same"]], method)[:, 0].any()
    assert mean_and_deviation(X)[1][0] == 0


@pytest.mark.parametrize(
    "column",
    [
        np.arange(1, 4) * 1e-20,
        1.7e9 + np.arange(3),
        10**15 + np.arange(3),
        np.float16([100, 101, 102]),
    ],
)
def test_small_differences_that_are_real_still_scale(column):
    assert MinMaxScaler().fit_transform(column[:, None]).ravel() == pytest.approx([0, 0.5, 1])


def test_a_constant_column_still_shows_a_new_value():
    model = ZScoreScaler().fit([[0.3], [0.1 + 0.2]])
    assert model.transform(np.float32([[0.3], [2.3]])).ravel() == pytest.approx(
        [0, 2], abs=1e-12, rel=1e-6
    )
