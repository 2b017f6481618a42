from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_score

from tfml.recommend import (
    CollaborativeFilter,
    evaluate_lists,
    predict_ratings,
    rmse,
    synthetic_ratings,
)

PAIR = ["user", "item"]


@pytest.fixture(scope="module")
def model(movielens):
    train, _ = movielens
    return CollaborativeFilter(random_state=0).fit(train[PAIR], train["rating"])


def test_the_error_on_movielens(model, movielens):
    _, test = movielens
    assert rmse(test["rating"], model.predict(test[PAIR])) <= 0.872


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
    folded = model.recommend_for(dict(zip(rows["item"][own], y[own], strict=True)), 30)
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
