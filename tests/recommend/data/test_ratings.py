import numpy as np
import pandas as pd
import pytest

from tfml.recommend import rating_matrix, rmse
from tfml.recommend.data.ids import locate
from tfml.recommend.data.means import shrunk_means
from tfml.recommend.data.ratings import id_columns, read_history, read_ratings

FRAME = pd.DataFrame({"userId": [9, 9, 4], "movieId": [10**12, 5, 5]})


@pytest.mark.parametrize(
    "X",
    [
        FRAME,
        FRAME[["movieId", "userId"]],
        FRAME.astype("category"),
        FRAME.astype("Int64"),
        FRAME.astype(object),
        FRAME.to_numpy(np.uint64),
        FRAME.to_numpy(float),
        list(FRAME.itertuples(index=False)),
    ],
)
def test_every_form_of_the_same_rows_reads_alike(X):
    Y, R, items, users = rating_matrix(X, [1, 2, 3])
    assert (Y.tolist(), R.tolist()) == ([[3, 2], [0, 1]], [[1, 1], [0, 1]])
    assert (items.tolist(), users.tolist()) == ([5, 10**12], [4, 9])


def test_a_list_keeps_each_columns_type():
    _, _, items, users = rating_matrix([("ann", 2**64 - 1), ("bo", 1)])
    assert (items.tolist(), users.tolist()) == ([1, 2**64 - 1], ["ann", "bo"])
    assert locate(items, [2**64 - 2, 1], "item").tolist() == [-1, 0]


def test_a_repeated_pair_has_its_mean_rating_and_latest_time():
    days = pd.to_datetime(["2020-01-03", "2020-01-01", "2020-01-02"])
    ratings, _ = read_ratings([(1, 1), (1, 1), (1, 2)], [5, 2, 1], days)
    assert ratings.y.tolist() == [3.5, 1]
    assert ratings.time[0] > ratings.time[1]


@pytest.mark.parametrize(
    ("y", "kind"),
    [
        (None, "likes"),
        ([1, 1, 1], "likes"),
        ([True, False, True], "binary"),
        ([0, 1, 2], "ratings"),
    ],
)
def test_the_kind_of_label(y, kind):
    assert read_ratings(FRAME, y)[1] == kind


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (FRAME, [1, np.nan, 3], "NaN.* row 1: user 9, item 5"),
        (FRAME, pd.array([1, 2, None]), "NaN.* row 2: user 4, item 5"),
        (FRAME, [1, 2, np.inf], "infinity at row 2"),
        (FRAME, ["1", "2", "good"], "text, such as 'good'"),
        (FRAME, [1, 2], "2 values where 3"),
        (FRAME.assign(rating=1), None, "two columns.*'rating'"),
        (FRAME[:0], [], "no rows"),
        ([(1, 1), (None, 2)], None, "user id is missing.* first at row 1"),
        ([(1, 1), (1, "1")], None, "item ids mix numbers and text"),
        ([(1, 3.5)], None, "item id 3.5"),
        (np.float32([[1, 2**24]]), None, "exact whole number"),
        (np.tile(np.arange(20_000), (2, 1)).T, None, "past the limit"),
    ],
)
def test_bad_rows_are_named(X, y, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rating_matrix(X, y)


def test_shrinkage_is_found_from_the_data_on_any_scale():
    rng = np.random.default_rng(0)
    pairs = np.column_stack([rng.integers(2000, size=40_000), rng.integers(4000, size=40_000)])
    y = rng.normal(0, 0.5, 2000)[pairs[:, 0]] + rng.normal(0, 1 / 3, 4000)[pairs[:, 1]]
    y += rng.normal(size=len(y))
    for scale in 1, 1e-6, 100:
        means = shrunk_means(read_ratings(pairs, scale * y)[:1])
        assert (means.user_shrinkage, means.item_shrinkage) == pytest.approx((4, 9), rel=0.15)


def test_rows_whose_labels_are_in_two_orders_are_refused():
    y = pd.Series([3, 1, 2])
    with pytest.raises(ValueError, match="X and y have the same row labels"):
        read_ratings(FRAME, y.sort_values())
    with pytest.raises(ValueError, match="X and times have the same row labels"):
        read_ratings(FRAME, y, y.sort_values())
    with pytest.raises(ValueError, match="predicted have the same row labels"):
        rmse(y, y.sort_values())
    # Other labels altogether leave only the positions to go by.
    assert read_ratings(FRAME, y.set_axis([7, 5, 6]))[0].y.tolist() == [2, 1, 3]


@pytest.mark.parametrize(
    ("columns", "user"),
    [(["facebook_id", "page"], 0), (["asin", "reviewerID"], 1), (["sku", "rawUserId"], 1)],
)
def test_a_hint_in_a_name_starts_a_word(columns, user):
    assert id_columns(FRAME.set_axis(columns, axis=1))[0].name == columns[user]


def test_an_item_repeated_in_a_history_counts_once_with_its_mean():
    items, y = read_history(np.array([4, 7]), pd.Series([5, 1, 2, 4], [7, 4, 7, 99]))
    assert (items.tolist(), y.tolist()) == ([1, 0, -1], [3.5, 1, 4])


@pytest.mark.parametrize(
    "columns",
    [
        ["booker_id", "hotel_id"],
        ["film_critic", "cinema"],
        ["follower_id", "followed_user_id"],
        ["investor", "membership_plan"],
        ["product_manager", "user_story"],
    ],
)
def test_a_mere_hint_in_a_name_never_swaps_the_columns(columns):
    with pytest.raises(ValueError, match=f"{columns[0]}.* Rename the columns"):
        read_ratings(FRAME.set_axis(columns, axis=1), None)


@pytest.mark.parametrize(
    "columns", [["ISBN", "User-ID"], ["movie_title", "username"], ["asin", "reviewerID"]]
)
def test_two_plain_names_may_come_item_first(columns):
    assert read_ratings(FRAME.set_axis(columns, axis=1), None)[0].items.tolist() == [4, 9]


@pytest.mark.parametrize("blank", ["", " ", "\t"])
@pytest.mark.parametrize("role", ["user", "item"])
def test_a_blank_id_is_a_missing_id(role, blank):
    X = pd.DataFrame({"user": ["Ann", "Bo", "Cy"], "item": ["a", "b", "c"]})
    X.loc[1, role] = blank
    with pytest.raises(ValueError, match=rf"{role} id .* missing \(blank\) in 1 row.* row 1"):
        rating_matrix(X)
