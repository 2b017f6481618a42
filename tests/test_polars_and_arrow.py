"""Polars and Arrow tables in the places that are neither ``fit`` nor a lecture function."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from tfml.anomaly import train_val_test_split
from tfml.cluster import GaussianMixture, KMeans, compare_k, describe_clusters, elbow
from tfml.pca import PCA
from tfml.plots.regression import draw_band
from tfml.probability import MultivariateNormal
from tfml.regression import SquaredExponential

pytestmark = pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])

POINTS = {"a": [0.0, 1, 10, 11], "b": [10.0, 11, 0, 1]}
SWAPPED = {"b": [10.0, 0], "a": [0.0, 10]}  # The first and the third of the points.


def test_starting_centres_are_matched_by_name(table):
    assert KMeans(2, init=table(SWAPPED)).fit_predict(table(POINTS)).tolist() == [0, 0, 1, 1]
    mixture = GaussianMixture(2, means_init=table(SWAPPED), random_state=0)
    assert mixture.fit_predict(table(POINTS)).tolist() == [0, 0, 1, 1]


def test_a_kernel_matches_points_and_lengths_by_name(table):
    K = SquaredExponential(pd.Series({"b": 0.5, "a": 1.0}))(table(POINTS), table(SWAPPED))
    assert_allclose(K[:2, 0], [1, np.exp(-2.5)])
    K = SquaredExponential(pd.Series({"b": 1e9, "a": 1.0}))(table({"a": [0, 1], "b": [0, 5]}))
    assert_allclose(K[0, 1], np.exp(-0.5))


def test_a_covariance_needs_no_row_labels_and_points_are_matched_by_name(table):
    gaussian = MultivariateNormal(pd.Series({"a": 0, "b": 10}), table({"b": [4, 0], "a": [0, 1]}))
    assert_allclose(gaussian.Sigma, [[1, 0], [0, 4]])
    assert_allclose(gaussian.logpdf(table(SWAPPED)), -np.log(4 * np.pi) - np.array([0, 62.5]))


def test_places_along_the_axes_are_matched_by_name(table):
    model = PCA(2).fit(table(POINTS))
    Z, names = model.transform(table(POINTS)), model.get_feature_names_out()
    backwards = table({names[1]: Z[:, 1], names[0]: Z[:, 0]})
    assert_allclose(model.inverse_transform(backwards), pd.DataFrame(POINTS), atol=1e-12)


def test_a_split_keeps_the_columns(table):
    X = table({"kind": list("abcabcab"), "size": np.arange(8.0)})
    train = train_val_test_split(X, [0] * 6 + [1] * 2, random_state=0)[0]
    assert list(train.columns) == ["kind", "size"]
    assert train["size"].dtype == float


def test_k_may_be_a_column(table):
    curve = table({"K": [2, 3, 4, 5], "distortion": [100, 10, 9, 8]})
    assert elbow(curve) == 3
    assert compare_k(table(POINTS), table({"K": [1, 2]})["K"]).index.tolist() == [1, 2]


def test_decimals_days_and_flags_with_gaps_are_described_as_what_they_are(table):
    X = {
        "price": [Decimal(text) for text in ("1.5", "2.5", "9.5", "20.5", "30.5")] + [None],
        "day": [date(2020, 1, day) for day in (1, 2, 9, 20, 21, 30)],
        "member": [True, False, None, True, True, True],
    }
    described = describe_clusters(table(X), [0, 0, 0, 1, 1, 1])
    assert described["price"].tolist() == [2.5, 25.5]
    assert described["day"].dt.day.tolist() == [2, 21]
    assert described["member"].tolist() == [0.5, 1]


def test_a_band_over_dates_is_drawn_over_dates(table):
    days, ax = np.array(["2020-01-03", "2020-01-01"], "datetime64[us]"), Figure().subplots()
    draw_band(ax, table({"day": days})["day"], [3, 1], [1, 1])
    assert ax.lines[0].get_xydata().tolist() == [[18262, 1], [18264, 3]]  # Days since 1970.
