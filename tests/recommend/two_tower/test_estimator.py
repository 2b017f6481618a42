from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import tfml
from tfml.backend import keras
from tfml.datasets import load_films
from tfml.recommend import TwoTower, course_features, rmse
from tfml.recommend.data import feature_tables
from tfml.recommend.data.means import shrunk_means
from tfml.recommend.data.rating_features import RatingFeatures
from tfml.recommend.data.ratings import read_ratings

PAIR = ["user", "item"]


def small(**parameters):
    return TwoTower(16, hidden_layers=(64,), random_state=0, **parameters)


@pytest.fixture(scope="module")
def model(camps, films):
    rated = camps[camps["item"] < 36]
    return small().fit(rated[PAIR], rated["rating"], item_features=films)


def test_the_keras_model_gives_the_predictions(model, camps, tmp_path):
    model.model_.save(tmp_path / "towers.keras")
    reopened = keras.saving.load_model(tmp_path / "towers.keras")
    output = reopened(model.model_inputs(camps[PAIR])).numpy().ravel()
    np.testing.assert_allclose(output.clip(1, 5), model.predict(camps[PAIR]), rtol=1e-4)
    np.testing.assert_allclose(np.linalg.norm(model.item_vectors_, axis=1), 1, rtol=1e-5)


def test_keras_can_train_it_further(model, camps, tmp_path):
    model.save(tmp_path / "copy")
    copy = tfml.load(tmp_path / "copy")
    copy.model_.compile(keras.optimizers.Adam(0.05), "mse")
    copy.model_.fit(copy.model_inputs(camps[PAIR]), np.full(len(camps), 2.0), epochs=2, verbose=0)
    assert copy.update_vectors().predict(camps[PAIR]).mean() == pytest.approx(2, abs=0.3)


def test_unrated_and_brand_new_films_are_scored_by_their_features(model):
    assert np.diff(model.predict([("user 0", 37), ("user 0", 36)])) > 1.5
    new = pd.DataFrame({"year": [2000, None], "genres": ["Action|Opera", "Romance"]}, [101, 100])
    pairs = [("user 0", 101), ("user 0", 100), ("user 0", 3), ("user 0", 555)]
    scores = model.predict(pairs, item_features=new)
    assert scores[1] - scores[0] > 1.5
    assert scores[2:] == pytest.approx(model.predict(pairs[2:]))


def test_a_user_with_no_ratings_is_scored_by_their_features():
    # With one rating each, only the table can say which camp a user is in.
    user, item = np.arange(1200), np.random.default_rng(0).integers(10, size=1200)
    people = pd.DataFrame({"club": np.where(user % 2, "odd", "even")})
    model = small().fit(
        np.column_stack([user, item]),
        user % 2 == item % 2,
        user_features=people,
        item_features=pd.DataFrame({"odd": np.arange(10) % 2 == 1}),
    )
    best = model.recommend_for({}, 5, user_features={"club": "odd"})
    assert sorted(best["item"]) == [1, 3, 5, 7, 9]
    assert best["score"].between(0.8, 1).all()
    assert model.model_.layers[-1].activation.__name__ == "sigmoid"
    assert model.predict([(-5, 1)], user_features=pd.DataFrame({"club": "even"}, [-5])) < 0.2


def test_pure_noise_is_not_learned():
    """Features that held the rating to be predicted would drive the training loss to 0 here."""
    rng = np.random.default_rng(0)
    X, y = np.column_stack([rng.integers(50, size=2000), np.arange(2000)]), rng.normal(size=2000)
    films = pd.DataFrame({"year": 2000, "genres": "Drama"}, np.arange(2000))
    user_features, item_features = course_features(X, y, films)
    assert np.corrcoef(item_features["ratings: average"], y)[0, 1] > 0.99
    model = small().fit(X, y, user_features=user_features, item_features=item_features)
    assert model.cost_history_[-16:].mean() > 0.45  # Half the variance is 0.5.


def test_features_made_with_the_test_rows_do_not_leak_in(model, camps, films):
    rated = camps[camps["item"] < 36]
    _, leaky = course_features(camps[PAIR], camps["rating"], films)
    again = small().fit(rated[PAIR], rated["rating"], item_features=leaky)
    np.testing.assert_array_equal(again.predict(camps[PAIR]), model.predict(camps[PAIR]))


def test_a_batch_is_left_out_of_its_own_features():
    ratings, _ = read_ratings([(1, 1), (1, 2), (2, 1), (2, 2), (3, 1)], [5, 4, 3, 2, 1])
    features = RatingFeatures([ratings], shrunk_means([ratings]), sparse.csr_array(np.eye(2)))
    of_user, of_item = features.batch(ratings.rows(np.array([0, 1, 3])))
    np.testing.assert_allclose(np.expm1(of_user[:, 1]), [0, 0, 1])
    np.testing.assert_allclose(np.expm1(of_item[:, 1]), [2, 0, 0])
    np.testing.assert_allclose([*of_user[0], *of_item[1]], 0, atol=1e-12)


def test_the_course_features(camps, films):
    rated = camps[camps["item"] < 36]
    users, items = course_features(rated[PAIR], rated["rating"], films.reset_index())
    assert (
        users.loc["user 0", "ratings: taste for Romance"]
        > 0
        > users.loc["user 0", "ratings: taste for Action"]
    )
    assert items.loc[39].tolist() == [pytest.approx(rated["rating"].mean()), 0, 2019, "Action"]


def test_a_table_is_encoded_as_documented():
    table = pd.DataFrame({"age": [10, 30, None], "tags": [["a", "b"], "b|c", None], "one": 0.1})
    encoding = feature_tables.learn_encoding(table, "user")
    assert feature_tables.encode_table(table, encoding, "user").to_dict("list") == {
        "age": [-1, 1, 0],
        "age is missing": [0, 0, 1],
        "one": pytest.approx([0, 0, 0], abs=1e-9),
        "tags: b": [1, 1, 0],
        "tags: a": [1, 0, 0],
        "tags: c": [0, 1, 0],
    }


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.drop(7), "no row for item 7"),
        (lambda t: pd.concat([t, t[3:4]]), "more than one row for item 3"),
        (lambda t: t.rename(str), "item ids here are text"),
        (lambda t: t.astype({"year": str}), "'year' .* numbers as text"),
        (lambda t: t.assign(year=t["year"].replace(1985, np.inf)), "'year' .* infinite for id 5"),
        (lambda t: t.assign(day=pd.Timestamp("2020")), "'day' .* dates"),
        (
            lambda t: t.reindex(range(200)).assign(title=lambda u: "a" + u.index.astype(str)),
            "'title'",
        ),
        (lambda t: t.to_numpy(), "must be a DataFrame"),
    ],
)
def test_bad_tables_are_named(camps, films, change, message):
    with pytest.raises((TypeError, ValueError), match=message):
        small().fit(camps[PAIR], camps["rating"], item_features=change(films))


@pytest.mark.slow
def test_the_error_on_movielens(movielens):
    train, test = movielens
    films = load_films()[["year", "genres"]]
    model = TwoTower(random_state=0).fit(train[PAIR], train["rating"], item_features=films)
    assert rmse(test["rating"], model.predict(test[PAIR])) <= 0.885
    cold = test[~test["item"].isin(train["item"])]
    own_mean = cold["user"].map(train.groupby("user")["rating"].mean())
    assert rmse(cold["rating"], model.predict(cold[PAIR])) < rmse(cold["rating"], own_mean)


@pytest.mark.parametrize(("label", "ids"), [("sku", [2, 0, 1]), ("movieId", [1, 2, 3])])
def test_row_numbers_do_not_pass_for_ids(label, ids):
    table, rated = pd.DataFrame({label: ids, "year": [1990, 1991, 1992]}), np.array([0, 1, 1])
    with pytest.raises(ValueError, match=rf"set_index\('{label}'\)"):
        feature_tables.indexed_table(table, "item", rated)
    for plain in table.rename_axis("item"), table[["year"]], table.assign(**{label: range(3)}):
        assert feature_tables.indexed_table(plain, "item", rated)["year"].tolist() == [
            1990,
            1991,
            1992,
        ]


def test_columns_of_python_objects_are_read_for_what_they_hold():
    table = pd.DataFrame(
        {
            "price": [Decimal(1), Decimal(3), None],
            "size": [1, 3, pd.NA],
            "tags": [["a", None], [np.nan], []],
        }
    )
    encoded = feature_tables.encode_table(
        table, feature_tables.learn_encoding(table, "item"), "item"
    )
    assert encoded.to_dict("list") == {
        "price": [-1, 1, 0],
        "price is missing": [0, 0, 1],
        "size": [-1, 1, 0],
        "size is missing": [0, 0, 1],
        "tags: a": [1, 0, 0],
    }
    with pytest.raises(ValueError, match=r"'opened' .* holds dates"):
        feature_tables.learn_encoding(pd.DataFrame({"opened": [date(2020, 1, 1), None]}), "item")


def test_features_that_training_never_had_are_not_ignored(model):
    with pytest.raises(ValueError, match=r"fitted without user_features.* 'age'"):
        model.recommend_for({}, user_features={"age": 30})


def test_a_large_batch_still_leaves_ratings_to_make_its_features_from(camps, films):
    model = small(batch_size=len(camps)).fit(camps[PAIR], camps["rating"], item_features=films)
    assert rmse(camps["rating"], model.predict(camps[PAIR])) < camps["rating"].std() / 2


def test_one_width_is_not_a_list_of_layers(camps):
    with pytest.raises(ValueError, match="hidden_layers must list"):
        TwoTower(hidden_layers=64).fit(camps[PAIR], camps["rating"])
