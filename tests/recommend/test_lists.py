"""The filters, ``recommend_all`` and ``evaluate_lists``, which all three recommenders share."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml.recommend import (
    CollaborativeFilter,
    RetrieveAndRank,
    TwoTower,
    coverage,
    evaluate_lists,
    ndcg_at_k,
    precision_at_k,
    recall_at_k,
)
from tfml.recommend.shelf import Shelf

PAIR = ["user", "item"]
MEASURES = ["precision", "recall", "ndcg", "coverage"]
FILTERS = [
    {},
    {"include_seen": True},
    {"among": [1, 2, 3, 5, 8, 13, 21, 34, 999]},
    {"among": range(30), "exclude": {0, 1, 2, 3}, "include_seen": True},
]
MODELS = [
    lambda: CollaborativeFilter(3, random_state=0),
    lambda: TwoTower(8, hidden_layers=(16,), random_state=0),
    lambda: RetrieveAndRank(4, random_state=0),
]


@pytest.fixture(scope="module")
def train(camps):
    return camps[camps.index % 4 > 0]


@pytest.fixture(scope="module", params=MODELS, ids=["collaborative", "towers", "retrieval"])
def model(request, train):
    return request.param().fit(train[PAIR], train["rating"])


def may_list(history, include_seen=False, among=range(40), exclude=()):
    return set(range(40)) & set(among) - set(exclude) - set(() if include_seen else history)


@given(st.integers(0, 999), st.sampled_from([1, 7, 300, 900]), st.integers(1, 400), st.booleans())
def test_the_best_on_a_shelf_are_those_of_a_full_sort(seed, items, n, include_seen):
    rng = np.random.default_rng(seed)
    W, X = rng.integers(-3, 4, (5, 3)) / 4, rng.integers(-3, 4, (items, 3)) / 4  # Many ties.
    offsets = 1e9 + rng.integers(0, 3, items)
    shelf = Shelf(rng.random(items) < rng.choice([0.02, 0.5, 1]), include_seen)
    seen, z = rng.random((5, items)) < rng.random((5, 1)), W @ X.T + offsets
    expected = [
        (j, i, z[j, i])
        for j in range(5)
        for i in [
            i
            for i in np.argsort(-z[j], kind="stable")
            if shelf.allowed[i] and (include_seen or not seen[j, i])
        ][:n]
    ]
    by_dots = shelf.best_dots(W, X, offsets, seen.nonzero(), n, lambda j, i: z[j, i])
    assert list(zip(*by_dots, strict=True)) == expected
    assert list(zip(*shelf.best(z, seen.nonzero(), n), strict=True)) == expected


def test_scores_too_close_for_float32_are_still_in_order():
    rng = np.random.default_rng(0)
    W, X = rng.normal(size=(40, 30)), rng.normal(size=30) + 1e-8 * rng.normal(size=(40_000, 30))
    nothing = np.zeros(0, int), np.zeros(0, int)
    shelf, z = Shelf(np.ones(len(X), bool), False), W @ X.T
    lists = shelf.best_dots(W, X, np.zeros(len(X)), nothing, 3, lambda j, i: z[j, i])
    np.testing.assert_array_equal(lists.item.reshape(40, 3), np.argsort(-z)[:, :3])


@pytest.mark.parametrize("filters", FILTERS)
def test_a_list_is_filled_from_what_may_be_listed(model, train, filters):
    history = train[train["user"] == "user 3"].set_index("item")["rating"].to_dict()
    allowed = may_list(history, **filters)
    for ask, who in (model.recommend, "user 3"), (model.recommend_for, history):
        assert set(ask(who, 100, **filters)["item"]) == allowed
        short = ask(who, 4, **filters)
        assert len(set(short["item"]) & allowed) == min(4, len(allowed))
        assert short["score"].is_monotonic_decreasing


@pytest.mark.parametrize("filters", FILTERS)
def test_recommend_all_gives_the_lists_of_recommend(model, filters, monkeypatch):
    monkeypatch.setattr("tfml.recommend.base.USERS_AT_ONCE", 2)
    users = ["user 7", "nobody", "user 10", "user 0", "user 59"]
    lists = [model.recommend(user, 5, **filters).assign(user=user) for user in users]
    expected = pd.concat(lists, ignore_index=True)[[*PAIR, "score"]]
    pd.testing.assert_frame_equal(model.recommend_all(5, [*users, "user 7"], **filters), expected)


def test_recommend_all_serves_everybody_or_nobody(model):
    assert model.recommend_all(2)["user"].tolist() == np.repeat(model.users_, 2).tolist()
    for empty in model.recommend_all(2, []), model.recommend_all(2, among=[]):
        assert (len(empty), list(empty)) == (0, [*PAIR, "score"])


def test_recommend_all_takes_a_models_own_options(train):
    model = MODELS[0]().fit(train[PAIR], train["rating"])
    listed = model.recommend_all(40, include_seen=True, min_votes=18)["item"]
    assert set(listed) == set(model.items_[model.votes_ >= 18]) != set(model.items_)


@pytest.mark.parametrize(
    "kind", [set, iter, np.array, pd.Index, pd.Categorical, pl.Series, pa.array]
)
def test_any_collection_of_ids_will_do(model, kind):
    expected = model.recommend_all(3, ["user 1"], among=[4, 5, 6, 7], exclude=[5])
    given = model.recommend_all(3, kind(["user 1"]), among=kind([4, 5, 6, 7]), exclude=kind([5]))
    pd.testing.assert_frame_equal(given, expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"among": ["1"]}, "item ids here are whole numbers"),
        ({"exclude": 3}, r"exclude must be a collection of ids. For one id, write \[3\]"),
        ({"users": "user 1"}, "users must be a collection"),
        ({"among": pd.Series([True, False])}, "not True and False"),
        ({"among": pd.DataFrame({"code": [1]})}, "one column of item ids"),
        ({"among": np.ones((2, 2))}, "one column of ids"),
        ({"include_seen": "no"}, "include_seen must be"),
    ],
)
def test_filters_that_would_be_misread_are_refused(model, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        model.recommend_all(3, **options)


@pytest.mark.parametrize("filters", FILTERS)
def test_evaluate_lists_is_the_mean_of_each_users_measures(model, camps, train, filters):
    strangers = pd.DataFrame({"user": ["nobody", "user 1"], "item": [2, 999], "rating": 5})
    test = pd.concat([camps[camps.index % 4 < 2], strangers], ignore_index=True)  # Half are seen.
    popular = train["item"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    ours, theirs, wanted = [], [], []
    for user, liked in test[test["rating"] >= 4].groupby("user")["item"]:
        allowed = may_list(train.loc[train["user"] == user, "item"], **filters)
        if relevant := allowed & set(liked):
            wanted.append(relevant)
            ours.append(model.recommend(user, 3, **filters)["item"].tolist())
            theirs.append([item for item in popular.index if item in allowed][:3])
    expected = []
    for lists in ours, theirs:
        for measure in precision_at_k, recall_at_k, ndcg_at_k:
            expected.append(
                np.mean([measure(*each, 3) for each in zip(lists, wanted, strict=True)])
            )
        expected.append(coverage(lists, may_list((), **filters)))
    quality = evaluate_lists(model, test[PAIR], test["rating"], k=3, relevant_from=4, **filters)
    assert list(quality.index) == [*MEASURES, *(f"best_seller_{name}" for name in MEASURES)]
    np.testing.assert_allclose(quality, expected)


def test_evaluate_lists_reads_polars_and_arrow(model, camps):
    expected = evaluate_lists(model, camps[PAIR], camps["rating"])
    for table in pl.from_pandas(camps), pa.table(camps):
        given = evaluate_lists(model, table.select(PAIR), table["rating"])
        pd.testing.assert_series_equal(given, expected)


def test_judging_on_the_training_rows_is_refused(model, train):
    with pytest.raises(ValueError, match="include_seen=True"):
        evaluate_lists(model, train[PAIR], train["rating"])


def test_a_recommender_of_your_own_can_be_judged():
    class Fixed:
        items_ = np.array(["c", "b", "a", "d"])

        def recommend(self, user, n):
            return pd.DataFrame({"item": ["a", "b", "c"][:n]})

    quality = evaluate_lists(Fixed(), [(1, "c"), (1, "new"), (2, "a"), (2, "d")], k=3)
    ndcg = (0.5 + 1 / (1 + 1 / np.log2(3))) / 2
    assert quality.to_dict() == pytest.approx(
        dict(zip(MEASURES, [1 / 3, 0.75, ndcg, 0.75], strict=True))
    )
