"""Polars and Arrow tables give what pandas gives."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tfml.recommend import course_features, random_split, rating_matrix, time_split
from tfml.recommend.data.ratings import read_ratings

TABLE = pd.DataFrame(
    {
        "movieId": [3, 1, 3, 2],
        "userId": list("abba"),
        "stars": [4, 1, 2, 5],
        "timestamp": pd.to_datetime([3, 1, 2, 4], unit="D"),
    }
)
FILMS = pd.DataFrame(
    {"movieId": [3, 1, 2], "year": [1990, None, 2000], "genres": [["a", "b"], ["a"], ["b"]]}
)
PAIR = ["movieId", "userId"]


@pytest.fixture(params=[pl.from_pandas, pa.Table.from_pandas], ids=["Polars", "Arrow"])
def convert(request):
    return request.param


def test_the_ratings_keep_their_names_and_dates(convert):
    table = convert(TABLE)
    ratings, _ = read_ratings(table.select(PAIR), table["stars"], table["timestamp"])
    assert (ratings.users.tolist(), ratings.y.tolist()) == (["a", "b"], [5, 4, 1, 2])
    assert (ratings.time / 86_400).tolist() == [3, 2, 0, 1]
    assert rating_matrix(table.select(PAIR), table["stars"])[0].tolist() == [[0, 1], [5, 0], [4, 2]]


def test_a_column_without_row_labels_goes_by_position(convert):
    backwards = TABLE[::-1]
    ratings, _ = read_ratings(backwards[PAIR], convert(backwards)["stars"])
    assert ratings.y.tolist() == [5, 4, 1, 2]


def test_a_gap_is_named(convert):
    table = convert(TABLE.assign(stars=[4, None, 2, 5]))
    with pytest.raises(ValueError, match="row 1: user 'b', item 1"):
        read_ratings(table.select(PAIR), table["stars"])


def test_splits_and_features(convert):
    def results(to):
        return [
            *random_split(to(TABLE), 0.5, random_state=0),
            *time_split(to(TABLE), 0.5),
            *(
                each.iloc[:, :3]
                for each in course_features(to(TABLE[PAIR]), [4, 1, 2, 5], to(FILMS))
            ),
        ]

    for ours, expected in zip(results(convert), results(pd.DataFrame), strict=True):
        pd.testing.assert_frame_equal(ours, expected, check_dtype=False)
