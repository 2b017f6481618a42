import copy

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import tfml
from tfml.datasets import load_films
from tfml.recommend import (
    RetrieveAndRank,
    ease_vectors,
    evaluate_lists,
    most_similar,
    synthetic_ratings,
    unit_vectors,
)
from tfml.recommend.data.ratings import read_ratings
from tfml.recommend.retrieval.item_vectors import choice_vectors, enthusiasm_scale, rank_scale
from tfml.recommend.retrieval.ranker import learn_weights

PAIR = ["user", "item"]


@pytest.fixture(scope="module")
def fitted(camps, films):
    regions = pd.Series(
        {f"user {n}": "north" if n % 2 else "south" for n in range(60)}, name="region"
    )
    times = -camps["item"]  # Everyone watched film 0 last.
    model = RetrieveAndRank(n_components=3, random_state=0)
    return model.fit(
        camps[PAIR], camps["rating"], times=times, item_features=films, user_features=regions
    )


@pytest.fixture
def model(fitted):
    return copy.copy(fitted)


@pytest.mark.parametrize("source", ["like_recent", "popular", "nearest_vectors", "neighbours"])
def test_each_source_finds_the_users_camp(model, source):
    fan = {1: 5, 3: 5, 5: 5}
    found = model.set_params(sources=[source], n_candidates=40).recommend_for(
        fan, 3, region="north"
    )
    assert set(found["source"]) == {source}
    assert set(found["item"] % 2) == {1}


def test_top_genres_are_the_best_liked_of_the_watched_genres(model, camps):
    likes = camps[(camps["rating"] > 3) & (camps["item"] % 2 == 1) & (camps["item"] != 1)]
    counts = likes["item"].value_counts()
    best = model.set_params(sources="top_genres", n_candidates=60).recommend_for({1: 5}, 3)
    assert sorted(counts[best["item"]]) == sorted(counts[:3])


def test_a_newcomers_region_is_used(model):
    model.set_params(sources="popular", n_candidates=30)
    assert set(model.recommend_for({}, 3, region="north")["item"] % 2) == {1}
    assert set(model.recommend_for({}, 3, region="south")["item"] % 2) == {0}
    pd.testing.assert_frame_equal(model.recommend_for({}, region="moon"), model.recommend_for({}))


def test_a_source_of_ones_own(model, camps, tmp_path):
    seen = sorted(camps.loc[camps["user"] == "user 7", "item"])
    unseen = sorted(set(range(40)) - set(seen))

    def editors_choice(visit, n):
        assert (visit.user, visit.region, visit.items.tolist(), n) == ("user 7", "north", seen, 200)
        return [unseen[0], unseen[0], seen[0], 999]

    found = model.set_params(sources=[editors_choice]).recommend("user 7", 5)
    assert found.loc[found["source"] == "editors_choice", "item"].tolist() == [unseen[0]]
    assert (found["source"] == "top-up").sum() == 4
    with pytest.raises(TypeError, match="editors_choice"):
        model.save(tmp_path / "model")


def test_the_whole_catalogue_can_be_ranked(model):
    retrieved = model.recommend("user 7", 5)
    everything = model.set_params(n_candidates=None).recommend("user 7", 5)
    pd.testing.assert_frame_equal(everything[["item", "score"]], retrieved[["item", "score"]])


def test_saving_keeps_genres_regions_and_times(model, check_saving):
    def answers(m):
        return m.candidates("user 7")[["item", "score"]]

    check_saving(model.set_params(n_candidates=4), answers, name="RetrieveAndRank-tables")


def test_likes_alone_are_enough(camps):
    model = RetrieveAndRank(n_components=3, random_state=0).fit(
        camps.loc[camps["rating"] > 3, PAIR]
    )
    assert set(model.recommend_for({1: 1, 3: 1}, 5)["item"] % 2) == {1}


def test_bad_settings_are_named(camps, films):
    with pytest.raises(ValueError, match="'like_recent', 'top_genres'"):
        RetrieveAndRank(sources=["magic"]).fit(camps[PAIR])
    with pytest.raises(ValueError, match="needs a column 'genres'"):
        RetrieveAndRank().fit(camps[PAIR], item_features=films[["year"]])
    with pytest.raises(ValueError, match="to_datetime"):
        RetrieveAndRank().fit(camps[PAIR], times=["2020-01-01"] * len(camps))


def test_enthusiasm_is_twice_the_share_below():
    y = np.array([1, 5, 5, 9.0])
    assert rank_scale(y).tolist() == [[1, 5, 9], [0.25, 1, 1.75]]
    np.testing.assert_allclose(enthusiasm_scale(y), [[1, 5, 9], [-0.1, 1, 2.1]])


@pytest.mark.parametrize("shape", [(40, 70), (70, 40)])
def test_the_axes_are_those_of_the_svd(shape):
    rng = np.random.default_rng(0)
    weights = (
        rng.random((shape[0], 6)) ** 4 @ rng.random((6, shape[1])) ** 4 + rng.random(shape) / 50
    )
    ratings, _ = read_ratings(np.argwhere(weights), None)
    V, say = choice_vectors(ratings, weights.ravel(), 4, rng)
    popular = (weights.sum(axis=0) + 1) ** 0.25
    _, values, axes = np.linalg.svd(weights / np.sqrt(weights.sum(axis=1) + 1)[:, None] / popular)
    U, exact_say = ease_vectors(
        values[:4] ** 2, axes[:4].T, 0.15 * np.mean(values[:4] ** 2), values[4] ** 2
    )
    np.testing.assert_allclose(np.abs(V), np.abs(U) * popular[:, None], atol=1e-3)
    np.testing.assert_allclose(say, exact_say / popular**2, rtol=1e-3)


def test_similar_items_are_the_lecture_s_at_length_one(model):
    V = unit_vectors(model._signals.catalogue.vectors_of(np.arange(40)))
    assert model.similar_items(7, 5)["item"].tolist() == most_similar(V, 7, 5).tolist()


def test_no_source_at_all_is_topped_up(model):
    assert model.set_params(sources=[]).candidates("user 7").empty
    assert model.recommend("user 7", 2)["source"].tolist() == ["top-up"] * 2


@pytest.mark.slow
def test_the_lists_on_movielens(movielens):
    train, test = movielens
    model = RetrieveAndRank(random_state=0).fit(
        train[PAIR], train["rating"], item_features=load_films()
    )
    assert evaluate_lists(model, test[PAIR], test["rating"], relevant_from=4)["ndcg"] >= 0.32


@pytest.mark.slow
def test_retrieval_keeps_the_best_of_a_large_catalogue():
    table = synthetic_ratings(5000, 50_000, 300_000, random_state=0)
    model = RetrieveAndRank(random_state=0).fit(table[PAIR], table["rating"])
    retrieved = [set(model.recommend(user)["item"]) for user in model.users_[:50]]
    model.set_params(n_candidates=None)
    best = [set(model.recommend(user)["item"]) for user in model.users_[:50]]
    assert np.mean([len(a & b) for a, b in zip(retrieved, best, strict=True)]) >= 9.5


def test_a_newcomer_gets_the_list_of_their_region(camps, tmp_path):
    regions = {f"user {n}": n % 2 for n in range(60)} | {"new 0": 0, "new 1": 1, "new 2": 2}
    table = pd.Series(regions | {"nowhere": None}, name="region")
    liked = camps[camps["rating"] > 3]
    model = RetrieveAndRank(n_components=3, random_state=0).fit(liked[PAIR], user_features=table)
    model.save(tmp_path / "model.npz")
    model = tfml.load(tmp_path / "model.npz")
    lists = {user: model.recommend(user, 5) for user in ("new 0", "new 1", "new 2", "nowhere")}
    for region in 0, 1:
        listed = lists[f"new {region}"]
        assert (listed["item"] % 2 == region).all()
        pd.testing.assert_frame_equal(model.recommend_for({}, 5, region=float(region)), listed)
    for user in "new 2", "nowhere":  # A region with no ratings, and no region.
        pd.testing.assert_frame_equal(lists[user], model.recommend("stranger", 5), rtol=1e-4)
    rows = pd.concat(lists, names=["user"]).reset_index()
    np.testing.assert_allclose(model.predict(rows[PAIR]), rows["score"], rtol=1e-5)


def test_held_out_zeros_are_never_relevant(model, camps):
    with pytest.raises(ValueError, match="No held-out rating reaches"):
        evaluate_lists(model, camps[PAIR], np.zeros(len(camps)))


def test_lists_are_judged_with_the_columns_of_training(camps):
    X = camps[PAIR].set_axis(["who", "what"], axis=1)
    model, held_out = RetrieveAndRank(n_components=3, random_state=0).fit(X[1::2]), X[::2]
    expected = evaluate_lists(model, held_out)
    pd.testing.assert_series_equal(evaluate_lists(model, held_out[["what", "who"]]), expected)


def test_a_small_region_keeps_its_own_taste_until_a_person_shows_another():
    big = synthetic_ratings(400, 400, 20_000, random_state=0)[PAIR]
    rng = np.random.default_rng(0)
    local = [(1000 + j, 1000 + i) for j in range(12) for i in rng.choice(30, 8, replace=False)]
    X = pd.concat([big, pd.DataFrame(local, columns=PAIR)])
    regions = pd.Series({j: "island" if j >= 1000 else j % 3 for j in X["user"]}, name="region")
    model = RetrieveAndRank(random_state=0).fit(X, user_features=regions)
    hits = big["item"].value_counts().index

    def local_share(watched, region):
        return (
            model.recommend_for(dict.fromkeys(hits[:watched], 1), region=region)["item"] >= 1000
        ).mean()

    assert local_share(0, "island") == local_share(1, "island") == 1
    assert local_share(100, "island") <= 0.5
    assert local_share(0, 1) == local_share(1, 1) == 0
    # The other regions were dealt at random, so they say next to nothing.
    assert np.abs(model._signals.catalogue.appeal("1", np.arange(400))).max() < 0.2


def test_the_ranker_is_logistic_regression_drawn_to_its_prior():
    rng = np.random.default_rng(0)
    signals = rng.normal(size=(50_000, 5))
    liked = rng.random(len(signals)) < expit(signals @ [2, 0, -1, 0.5, 0] - 3)
    oracle = LogisticRegression().fit(signals, liked)  # So many rows outweigh its penalty.
    examples = pd.DataFrame(signals).assign(**{"user's activity": 0.0, "y": liked * 1.0})
    weights = pd.Series(learn_weights(examples, {"user's activity": 7}))
    np.testing.assert_allclose(weights.iloc[:5], oracle.coef_[0], atol=0.04)
    assert weights["user's activity"] == pytest.approx(7)  # The labels say nothing of it.
    assert weights["bias"] == pytest.approx(oracle.intercept_[0], abs=0.04)
    assert learn_weights(examples[~liked], {}) == {}
