"""What all three recommenders promise."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold

from tfml.recommend import CollaborativeFilter, RetrieveAndRank, TwoTower

PAIR = ["user", "item"]
SMALL = [
    CollaborativeFilter(3, random_state=0),
    TwoTower(16, hidden_layers=(64,), random_state=0),
    RetrieveAndRank(n_components=3, random_state=0),
]


@pytest.fixture(scope="module", params=SMALL, ids=lambda model: type(model).__name__)
def blank(request):
    return request.param


@pytest.fixture(scope="module")
def tables(blank, films):
    return {} if isinstance(blank, CollaborativeFilter) else {"item_features": films}


@pytest.fixture(scope="module")
def model(blank, camps, tables):
    return clone(blank).fit(camps[PAIR], camps["rating"], **tables)


@pytest.mark.parametrize("number", [6, 7])
def test_a_list_is_the_best_unseen_items_in_order(model, camps, number):
    user = f"user {number}"
    unseen = sorted(set(range(40)) - set(camps.loc[camps["user"] == user, "item"]))
    everything = model.recommend(user, 100)
    assert sorted(everything["item"]) == unseen
    assert everything["score"].is_monotonic_decreasing
    scores = model.predict([(user, item) for item in everything["item"]])
    np.testing.assert_allclose(everything["score"], scores, rtol=1e-5)
    assert model.recommend(user, 3)["item"].tolist() == everything["item"][:3].tolist()
    assert (everything["item"][:3] % 2 == number % 2).all()


@pytest.mark.parametrize("camp", [0, 1])
def test_a_newcomer_is_served_from_a_few_ratings(model, camp):
    ratings = {item: 5 if item % 2 == camp else 1 for item in range(8)} | {999: 3}
    items = model.recommend_for(ratings, 5)["item"]
    assert (items % 2 == camp).all()
    assert not items.isin(ratings).any()


def test_similar_items_are_of_one_camp(model):
    similar = model.similar_items(4, 5)
    assert (similar["item"] % 2 == 0).all()
    assert similar["distance"].is_monotonic_increasing
    assert sorted(model.similar_items(4, 100)["item"]) == [i for i in range(40) if i != 4]


def test_strangers_get_the_cold_start_answer(model):
    pd.testing.assert_frame_equal(model.recommend("nobody", 5), model.recommend_for({}, 5))
    assert np.isfinite(model.predict([("nobody", 1), ("user 1", 999), ("nobody", 999)])).all()
    assert model.predict(np.zeros((0, 2))).shape == (0,)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.recommend(1), "user ids here are text, such as 'user 0', but 1 is not"),
        (lambda m: m.recommend(2**70), "user ids here are text"),
        (lambda m: m.predict([("user 1", "1")]), "item ids here are whole numbers.* '1' is not"),
        (lambda m: m.recommend_for({"1": 5}), "item ids here are whole numbers"),
        (lambda m: m.recommend_for({1: np.nan}), "item 1 is missing"),
        (lambda m: m.recommend_for({777: 5, 888: 1}), r"None of the rated items \(777, 888"),
        (lambda m: m.recommend_for({1: 4, 2: 45}), "Item 2 is rated 45, outside .* 1 to 5"),
        (lambda m: m.recommend_for({1: -1}), "rated -1, outside"),
        (lambda m: m.recommend_for([1, 2]), "as a dict"),
        (lambda m: m.similar_items(999), "Item 999 is not among"),
        (lambda m: m.recommend("user 1", 0), "n must be"),
    ],
)
def test_bad_questions_are_named(model, call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(model)


def test_an_unfitted_model_says_so(blank):
    for call in blank.recommend, blank.recommend_for, blank.similar_items, blank.predict:
        with pytest.raises(NotFittedError):
            call(1)


def test_the_order_of_rows_and_columns_changes_nothing(model, camps, tables):
    state, shuffled = np.random.get_state()[1].copy(), camps.sample(frac=1, random_state=1)
    reversed_tables = {name: table.iloc[::-1, ::-1] for name, table in tables.items()}
    again = clone(model).fit(shuffled[PAIR[::-1]], shuffled["rating"], **reversed_tables)
    np.testing.assert_array_equal(again.predict(camps[PAIR]), model.predict(camps[PAIR[::-1]]))
    np.testing.assert_array_equal(np.random.get_state()[1], state)
    with pytest.raises(ValueError, match="order of unnamed columns is unclear"):
        again.predict(camps[PAIR].to_numpy())


def test_the_rating_scale_changes_nothing(model, camps, tables):
    rescaled = clone(model).fit(camps[PAIR], 1e6 + 1000 * camps["rating"], **tables)
    predicted = rescaled.predict(camps[PAIR])
    if not isinstance(model, RetrieveAndRank):
        predicted = (predicted - 1e6) / 1000
    np.testing.assert_allclose(predicted, model.predict(camps[PAIR]), atol=0.02)


def test_a_failed_fit_leaves_the_model_whole(model, camps):
    before = model.predict(camps[PAIR])
    with pytest.raises(ValueError, match="NaN"):
        model.fit([(1, 1)], [np.nan])
    np.testing.assert_array_equal(model.predict(camps[PAIR]), before)


@pytest.mark.parametrize("y", [[1, 1, 9000, 1], [3, 3, 3, 3], [0, 0, 0, 0], [4]])
def test_tiny_and_wild_ratings_give_a_finite_model(blank, y):
    X = [(1, 1), (1, 2), (2, 1), (3, 3)][: len(y)]
    model = clone(blank).fit(X, y)
    assert np.isfinite(model.recommend(99)["score"]).all()
    assert len(model.recommend(1)) == {4: 1, 1: 0}[len(y)]


def test_saving(model, camps, check_saving):
    def answers(m):
        lists = m.recommend("user 1", 3), m.recommend_for({0: 5, 1: 1}, 3), m.similar_items(0, 3)
        return [*m.predict(camps[PAIR][:9]), *np.ravel([each.iloc[:, 1] for each in lists])]

    check_saving(model, answers)


@pytest.mark.slow
def test_grid_search(blank, camps, tables):
    search = GridSearchCV(
        blank, {"n_components": [2, 4]}, cv=KFold(2, shuffle=True, random_state=0)
    )
    search.fit(camps[PAIR], camps["rating"], **tables)
    assert search.best_score_ > 0.5


def test_one_wild_rating_is_refused(blank, camps, tables):
    y = camps["rating"].mask(camps.index == camps["rating"].idxmax(), 9000)
    with pytest.raises(ValueError, match=r"9000.* in 1 row.* 1 to 5"):
        clone(blank).fit(camps[PAIR], y, **tables)
