"""Tables as real files give them: the clean result, or an error that names the column."""

import numpy as np
import pandas as pd
import pytest

from tfml import recommend
from tfml.recommend import RetrieveAndRank
from tfml.recommend.data import feature_tables
from tfml.recommend.data.ratings import read_ratings

PAIR = ["user", "item"]
CLEAN = pd.DataFrame(
    {"user": [7, 7, 2, 5], "item": list("baab"), "stars": [4, 1, 0, 5], "day": [3, 1, 2, 4]},
    index=[40, 10, 30, 20],
)
FILMS = pd.DataFrame(
    {"year": [1990, None, 2000], "colour": [True, False, None], "genres": ["a|b", None, "b"]},
    index=pd.Index([3, 1, 2], name="item"),
)


def read(table):
    ratings, _ = read_ratings(table[PAIR], table["stars"], table["day"])
    order = ratings.time.argsort()
    return [
        *zip(
            ratings.users[ratings.user[order]],
            ratings.items[ratings.item[order]],
            ratings.y[order],
            strict=True,
        )
    ]


@pytest.mark.parametrize(
    "change",
    [
        pd.DataFrame.convert_dtypes,
        lambda t: t.astype("category"),
        lambda t: t.astype(object),
        lambda t: t.astype({"user": "Float64", "stars": "Float32", "item": "string"}),
        lambda t: t.assign(day=pd.to_datetime(t["day"], unit="D", utc=True)),
        lambda t: t.assign(day=pd.to_datetime(t["day"], unit="D").dt.date),
        lambda t: t.assign(day=pd.to_timedelta(t["day"], unit="D")),
        lambda t: t.set_axis([0, 0, 1, 1]),
    ],
)
def test_any_type_of_column_gives_the_same_ratings(change):
    assert read(change(CLEAN)) == [(7, "a", 1), (2, "a", 0), (7, "b", 4), (5, "b", 5)]


@pytest.mark.parametrize("types", [None, "category", object])
@pytest.mark.parametrize("column", CLEAN.columns)
def test_a_gap_is_named_by_column_and_label(column, types):
    table = CLEAN.convert_dtypes()
    table.loc[30, column] = pd.NA
    with pytest.raises(ValueError, match=rf"'{column}'.* row 2 \(index 30\)"):
        read(table.astype(types) if types else table)


@pytest.mark.parametrize("column", ["stars", "day"])
def test_numbers_left_as_text_are_named(column):
    with pytest.raises(ValueError, match=f"'{column}'.* text"):
        read(CLEAN.astype({column: str}))


def test_columns_are_paired_by_their_row_labels():
    ratings, _ = read_ratings(CLEAN[PAIR], CLEAN["stars"].sort_values(), CLEAN["day"].sort_index())
    assert (ratings.y.tolist(), ratings.time.tolist()) == ([0, 5, 1, 4], [2, 4, 1, 3])
    assert recommend.rmse(CLEAN["stars"], CLEAN["stars"].sort_values()) == 0


@pytest.mark.parametrize(
    "change",
    [
        pd.DataFrame.convert_dtypes,
        lambda t: t.astype({"genres": "category"}),
        lambda t: t.iloc[::-1, ::-1].reset_index().convert_dtypes(),
        lambda t: t.set_axis(t.index.astype("category")),
        lambda t: t.assign(genres=t["genres"].str.split("|")),
    ],
)
def test_any_type_of_column_gives_the_same_features(change):
    table = feature_tables.indexed_table(change(FILMS), "item")
    assert feature_tables.encode_table(
        table, feature_tables.learn_encoding(table, "item"), "item"
    ).to_dict("list") == {
        "colour": [-1, 0, 1],
        "colour is missing": [0, 1, 0],
        "genres: b": [0, 1, 1],
        "genres: a": [0, 0, 1],
        "year": [0, 1, -1],
        "year is missing": [1, 0, 0],
    }


def test_regions_may_be_nullable_or_categorical():
    regions = pd.DataFrame({"user": [7, 5, 2], "region": [1, None, 2]})
    for table in regions, regions.convert_dtypes(), regions.astype("category"):
        model = RetrieveAndRank(random_state=0).fit(CLEAN[PAIR], user_features=table)
        assert [model._signals.visit(*model._person(user), None).region for user in (7, 5, 2)] == [
            "1",
            None,
            "2",
        ]
        pd.testing.assert_frame_equal(model.recommend_for({}, region=pd.NA), model.recommend(99))


def test_a_list_may_be_a_frame_and_scores_a_series():
    listed = pd.DataFrame({"item": ["a", "b"], "score": [0.9, 0.8]}, index=[1, 0])
    assert recommend.coverage([listed], CLEAN) == 1
    assert recommend.recall_at_k(["a"], listed) == recommend.precision_at_k(listed, CLEAN, 4) == 0.5
    assert recommend.retrieve_and_rank([listed, "c"], listed[:1], ord, 5) == ["c", "b"]
    with pytest.raises(ValueError, match="one column of item ids"):
        recommend.ndcg_at_k(["a"], CLEAN[["user", "stars"]])
    for scores in CLEAN["stars"], CLEAN["stars"].astype("UInt8"), np.uint8([4, 1, 0, 5]):
        assert recommend.top_k(scores, 4).tolist() == [3, 0, 1, 2]
    with pytest.raises(ValueError, match="position 1 is missing"):
        recommend.top_k(FILMS["year"].convert_dtypes(), 1)


def test_the_dense_functions_take_a_pivoted_frame():
    Y = CLEAN.convert_dtypes().pivot(index="item", columns="user", values="stars")
    Ynorm, Ymean = recommend.normalize_ratings(Y, Y.notna())
    assert (Ynorm.tolist(), Ymean.tolist()) == ([[-0.5, 0, 0.5], [0, 0.5, -0.5]], [[0.5], [4.5]])


def test_hinting_names_are_refused_after_a_fit_on_an_array():
    X = np.array([[0, 1], [1, 0], [1, 1], [2, 0]])
    model = recommend.CollaborativeFilter(lambda_=1, max_iter=2).fit(X, [1, 2, 3, 4])
    with pytest.raises(ValueError, match="hint at the reverse"):
        model.predict(pd.DataFrame(X, columns=["booker_id", "hotel_id"]))
