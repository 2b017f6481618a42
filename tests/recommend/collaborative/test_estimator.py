from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_score

from tfml.backend import keras
from tfml.datasets import by_title, load_films
from tfml.recommend import (
    CollaborativeFilter,
    evaluate_lists,
    predict_ratings,
    rmse,
    synthetic_ratings,
)
from tfml.recommend.data.means import shrunk_means
from tfml.recommend.data.ratings import read_ratings

PAIR = ["user", "item"]


@pytest.fixture(scope="module")
def model(movielens):
    train, _ = movielens
    return CollaborativeFilter(random_state=0).fit(train[PAIR], train["rating"])


def test_the_error_on_movielens(model, movielens):
    _, test = movielens
    assert rmse(test["rating"], model.predict(test[PAIR])) <= 0.845


def test_no_list_is_headed_by_a_single_vote(model, movielens):
    votes = movielens[0]["item"].value_counts()
    heads = [model.recommend(user, 1)["item"][0] for user in [*model.users_, -1]]
    assert votes[heads].min() > 1


def test_rarely_rated_items_can_be_left_out(model, movielens):
    votes = movielens[0]["item"].value_counts()
    assert set(model.recommend_for({}, 999, min_votes=150)["item"]) == set(
        votes.index[votes >= 150]
    )


def test_predictions_are_the_notes_formula(model):
    expected = predict_ratings(model.X_[:50], model.W_[:1], model.b_[:1], model.item_means_[:50])
    predicted = model.predict([(model.users_[0], item) for item in model.items_[:50]])
    np.testing.assert_allclose(predicted, expected.ravel().clip(0.5, 5), rtol=1e-6)


def test_cold_start(model, movielens):
    overall = movielens[0]["rating"].mean()
    votes = movielens[0]["item"].value_counts()[model.items_]
    unrated = np.polyfit(np.log1p(votes / 10), model.X_[:, 0], 1)[1]
    expected = [model.item_means_[0], overall + model.b_[0] + model.W_[0, 0] * unrated, overall]
    assert model.predict([(-1, 1), (1, -1), (-1, -1)]) == pytest.approx(expected)


@pytest.mark.parametrize("kind", ["ratings", "binary", "likes"])
def test_folding_in_finds_what_training_found(camps, kind):
    rows = camps[camps["rating"] > 3] if kind == "likes" else camps
    y = rows["rating"] if kind == "ratings" else (rows["rating"] > 3).astype(int)
    model = CollaborativeFilter(3, lambda_=2, max_iter=200, random_state=0).fit(rows[PAIR], y)
    own = rows["user"] == "user 3"
    history = dict(zip(rows["item"][own], y[own], strict=True))
    folded = model.recommend_for(history, 30, use_likeness=False)
    np.testing.assert_allclose(folded["score"], model.recommend("user 3", 30)["score"], atol=0.01)
    assert model.kind_ == kind
    assert (folded["item"][:4] % 2 == 1).all()


def test_lambda_follows_the_noise():
    chosen = []
    for noise in 0.1, 1.0:
        table = synthetic_ratings(300, 200, 30_000, scale=(0, 100), noise=noise, random_state=0)
        model = CollaborativeFilter(random_state=0).fit(table[PAIR], table["rating"])
        chosen.append(model.best_lambda_)
    assert chosen[0] < chosen[1] / 3


def test_binary_labels_give_better_probabilities_than_the_base_rate(movielens):
    train, test = movielens
    model = CollaborativeFilter(random_state=0).fit(train[PAIR], train["rating"] >= 4)
    assert log_loss(test["rating"] >= 4, model.predict(test[PAIR])) < 0.85 * np.log(2)
    with pytest.raises(ValueError, match=r"labels 0 and 1, not 5\.0"):
        model.recommend_for({1: 5})


@pytest.mark.slow
def test_likes_alone_beat_popularity(movielens):
    train, test = movielens
    model = CollaborativeFilter(random_state=0).fit(train.loc[train["rating"] >= 4, PAIR])
    assert evaluate_lists(model, test[PAIR], test["rating"], relevant_from=4)["ndcg"] > 0.19


def test_cross_validation(camps):
    scores = cross_val_score(
        CollaborativeFilter(2, random_state=0),
        camps[PAIR],
        camps["rating"],
        cv=KFold(3, shuffle=True, random_state=0),
        scoring="neg_root_mean_squared_error",
    )
    assert (-scores < 0.7 * camps["rating"].std()).all()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"lambda_": -1}, "lambda_"),
        ({"shrinkage": "some"}, "shrinkage"),
        ({"recipe": "notes"}, "recipe must be one of"),
        ({"recipe": "lecture"}, "adds nothing to the notes"),
        ({"n_components": 10**9}, "past the limit"),
        ({"learning_rate": 1e30}, "Lower the learning rate"),
        ({"learning_rate": 1e30, "lambda_": 1, "max_iter": 1}, "Lower the learning rate"),
    ],
)
def test_bad_parameters_are_named(camps, parameters, message):
    with pytest.raises((ValueError, FloatingPointError), match=message):
        CollaborativeFilter(**parameters).fit(camps[PAIR], camps["rating"])


def test_likes_are_scored_by_their_lists(camps):
    likes = camps.loc[camps["rating"] > 3, ["user", "item"]]
    model, held_out = (
        CollaborativeFilter(3, random_state=0).fit(likes.drop(likes.index[::4])),
        likes[::4],
    )
    assert model.score(held_out) == model.score(held_out, np.ones(len(held_out))) > 0.3


def test_fits_on_two_threads_share_nothing(camps):
    def fit(rows):
        return CollaborativeFilter(7, random_state=0).fit(
            camps[PAIR][:rows], camps["rating"][:rows]
        )

    sizes = 700, 100, 400
    alone = [fit(rows).X_ for rows in sizes]
    with ThreadPoolExecutor(2) as pool:
        for model, expected in zip(pool.map(fit, sizes[::-1]), alone[::-1], strict=True):
            np.testing.assert_array_equal(model.X_, expected)


@pytest.mark.parametrize("genre", ["Animation", "Horror", "Musical", "Sci-Fi"])
def test_a_few_favourites_give_a_list_of_their_kind(model, genre):
    is_kin = load_films()["genres"].str.contains(genre)[model.items_]
    favourites = model.items_[np.argsort(-model.votes_ * is_kin.to_numpy())[:8]]
    loved, hated = (model.recommend_for(dict.fromkeys(favourites, stars)) for stars in (5, 0.5))
    assert is_kin[loved["item"]].sum() >= 4
    assert is_kin[hated["item"]].sum() <= 1
    assert loved["score"].is_monotonic_decreasing
    assert (loved["score"] < 5).sum() >= 7


@pytest.mark.parametrize("stars", [(5, 5, 5), (5, 4, 1), (0.5, 1, 2)])
def test_a_newcomers_short_list_is_the_head_of_the_long_one(model, stars):
    mine = by_title(dict(zip(["Toy Story", "Shrek", "Fargo"], stars, strict=True)))
    everything = model.recommend_for(mine, 10**6)
    assert everything["score"].is_monotonic_decreasing
    assert everything["score"].between(0.5, 5).all()
    for n in 1, 5, 10, 200:
        pd.testing.assert_frame_equal(model.recommend_for(mine, n), everything.head(n))


def test_the_shelf_changes_a_newcomers_list_but_not_its_scores(model):
    mine = by_title({"Toy Story": 5, "Shrek": 5, "Fargo": 1})
    everything = model.recommend_for(mine, 10**6).set_index("item")["score"]
    stock = model.items_[::2]
    short = model.recommend_for(mine, among=stock, min_votes=20).set_index("item")["score"]
    assert len(short) == 10
    assert short.index.isin(stock[model.votes_[::2] >= 20]).all()
    pd.testing.assert_series_equal(short, everything[short.index])


def test_a_newcomers_choices_tell_their_taste_even_if_every_rating_is_the_same(camps):
    model = CollaborativeFilter(3, lambda_=5, random_state=0).fit(camps[PAIR], camps["rating"])
    for camp in 0, 1:
        w, _ = model.factors_.first_guess(np.arange(camp, 20, 2))
        liking = model.X_ @ w
        assert liking[camp::2].min() > liking[1 - camp :: 2].max()


@pytest.mark.slow
@pytest.mark.parametrize("m", [60, 120, 200])
def test_on_few_noisy_ratings_it_is_as_good_as_the_biases_alone(m):
    ratios = []
    for seed in range(20, 24):
        table = synthetic_ratings(20, 20, 3000, random_state=seed)
        train, test = table[:m], table[m:]
        ratings, _ = read_ratings(train[PAIR], train["rating"])
        means = shrunk_means([ratings])
        mu = test["item"].map(dict(zip(ratings.items, means.item, strict=True)))
        b = test["user"].map(dict(zip(ratings.users, means.user, strict=True)))
        model = CollaborativeFilter(random_state=0).fit(train[PAIR], train["rating"])
        biases = rmse(test["rating"], mu.fillna(means.overall) + b.fillna(0))
        ratios.append(rmse(test["rating"], model.predict(test[PAIR])) / biases)
    assert np.mean(ratios) < 1.02


@pytest.mark.slow
def test_where_only_popularity_matters_likes_do_as_well_as_best_sellers():
    chance, results = 1 / np.arange(2, 52), []
    for rng in map(np.random.default_rng, range(20, 25)):
        picks = [rng.choice(50, 8, False, chance / chance.sum()) for _ in range(45)]
        likes = np.c_[np.arange(45).repeat(8), rng.permuted(picks, axis=1).ravel()]
        hidden = np.arange(len(likes)) % 4 == 0
        model = CollaborativeFilter(random_state=0).fit(likes[~hidden])
        results.append(evaluate_lists(model, likes[hidden])[["ndcg", "best_seller_ndcg"]])
    ours, best_sellers = np.mean(results, axis=0)
    assert ours > 0.97 * best_sellers


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["float64", "mixed_float16", "mixed_bfloat16"])
def test_keras_precision_settings_change_nothing(camps, setting):
    def predictions():
        jobs = [(CollaborativeFilter(3), camps["rating"]), (CollaborativeFilter(3), None)]
        jobs.append((CollaborativeFilter.as_lectured(3, max_iter=20), camps["rating"]))
        fitted = (model.set_params(random_state=0).fit(camps[PAIR], y) for model, y in jobs)
        return [model.predict(camps[PAIR]) for model in fitted]

    expected = predictions()
    keras.config.set_floatx("float64" if setting == "float64" else "float32")
    keras.config.set_dtype_policy(setting)
    try:
        np.testing.assert_allclose(predictions(), expected, atol=1e-3)
    finally:
        keras.config.set_floatx("float32")
        keras.config.set_dtype_policy("float32")


@pytest.mark.parametrize("y", [None, np.arange(12) % 5])
def test_one_user_or_one_item_is_enough(y):
    pairs = np.c_[np.zeros(12), np.arange(12)]
    for X in pairs, pairs[:, ::-1]:
        assert np.isfinite(CollaborativeFilter(2, random_state=0).fit(X, y).predict(X)).all()


def test_a_saved_model_whose_column_names_only_hint_can_be_evaluated(camps, monkeypatch):
    X = camps[["item", "user"]].set_axis(["book_choice", "user_ref"], axis=1)
    with monkeypatch.context() as earlier:  # Earlier versions took such names as item, user.
        earlier.setattr("tfml.recommend.data.ratings.check_column_order", lambda names: None)
        model = CollaborativeFilter(2, lambda_=2, max_iter=5).fit(X, camps["rating"])
        expected = evaluate_lists(model, X, camps["rating"], include_seen=True)
    assert evaluate_lists(model, X, camps["rating"], include_seen=True).equals(expected)
