"""Times, counts, repeats, explanations and updates, and what typed ratings do to a list."""

import copy

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import config_context
from sklearn.pipeline import make_pipeline

from tfml.datasets import load_films, load_ratings
from tfml.recommend import RetrieveAndRank, evaluate_lists
from tfml.recommend.retrieval.log import read_log
from tfml.recommend.retrieval.ranker import trust_in_returners

PAIR = ["user", "item"]


@pytest.fixture(scope="module")
def sales():
    """Customer j buys good j % 40 every week, and others as odd or even as j. 40 is a new hit."""
    rng, rows = np.random.default_rng(0), []
    for j in range(120):
        for week in range(10):
            rows += [(j, j % 40, week), (j, 2 * rng.integers(20) + j % 2, week)]
            rows += [(j, 40, week)] if week >= 7 and rng.random() < 0.3 else []
    table = pd.DataFrame(rows, columns=[*PAIR, "week"])
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(7 * table["week"], "D")
    return table.assign(date=dates, count=rng.integers(1, 9, len(table)))


def fit(table):
    X = table.select(PAIR) if hasattr(table, "select") else table[PAIR]
    return RetrieveAndRank(random_state=0).fit(X, times=table["date"], counts=table["count"])


def add(model, table):
    return copy.copy(model).partial_fit(table[PAIR], times=table["date"], counts=table["count"])


@pytest.fixture(scope="module")
def shop(sales):
    return fit(sales)


def test_the_staple_is_bought_again_and_the_new_hit_is_tried(shop, sales):
    first = shop.recommend_all(1, include_seen=True)
    assert (first["item"] == first["user"] % 40).all()
    others = np.setdiff1d(shop.users_, sales.loc[sales["item"] == 40, "user"])
    assert (shop.recommend_all(1, others)["item"] == 40).mean() > 0.9
    assert shop.recommend(3, 1, include_seen=True)["source"].tolist() == ["chosen before"]


def test_later_choices_and_larger_counts_weigh_more(shop, sales):
    rows = [(500, i, sales["date"].min(), 4) for i in (0, 2, 4)]
    rows += [(500, i, sales["date"].max(), 4) for i in (1, 3, 5)]
    model = add(shop, pd.DataFrame(rows, columns=[*PAIR, "date", "count"]))
    assert (model.recommend(500, 5, exclude=[40])["item"] % 2).mean() >= 0.8
    for camp in 0, 1:
        history = {i: 8 if i % 2 == camp else 1 for i in range(6)}
        assert (shop.recommend_for(history, 5, exclude=[40])["item"] % 2 == camp).mean() >= 0.8


def test_units_libraries_and_the_order_of_rows_change_nothing(shop, sales):
    other = sales.assign(date=sales["week"] * 1e6, count=sales["count"] / 1000)[::-1]
    for table in pl.from_pandas(sales), pa.table(other.reset_index(drop=True)):
        pd.testing.assert_frame_equal(fit(table).recommend_all(3), shop.recommend_all(3), rtol=1e-3)


@pytest.mark.parametrize("n_candidates", [3, 200, None])
@pytest.mark.parametrize("filters", [{}, {"include_seen": True, "exclude": [0, 40]}])
def test_the_batch_gives_the_lists_of_the_two_steps(shop, n_candidates, filters):
    model = copy.copy(shop).set_params(n_candidates=n_candidates)
    each = pd.concat([model.recommend(j, 3, **filters) for j in model.users_], ignore_index=True)
    together = model.recommend_all(3, **filters)
    pd.testing.assert_frame_equal(together[["item", "score"]], each[["item", "score"]])


def test_a_list_is_explained_by_the_history_of_its_own_camp(shop):
    why = shop.explain({1: 4, 2: 4}, [3, 4], reasons=1)
    assert why[["item", "because"]].to_numpy().tolist() == [[3, 1], [4, 2]]
    why = shop.explain(7, n=4, reasons=99)
    pd.testing.assert_frame_equal(why, shop.explain(7, shop.recommend(7, 4), reasons=99))
    assert why["because"].isin(shop.seen([7])["item"]).all()
    np.testing.assert_allclose(why.groupby("item")["share"].sum(), 1, rtol=1e-5)
    assert shop.explain(999).empty


def test_partial_fit_takes_new_users_and_items(shop, sales):
    rows = [(j, -5) for j in range(1, 120, 4)] + [(-1, i) for i in (1, 3, 5, 7)]
    new = pd.DataFrame(rows, columns=PAIR).assign(date=pd.Timestamp("2024-03-11"), count=2)
    model = add(shop, new)
    assert (model.users_[0], model.items_[0], shop.items_[0]) == (-1, -5, 0)
    assert -5 in model.recommend(3, 3)["item"].tolist()
    assert -5 not in model.recommend(1, 50)["item"].tolist()
    assert (model.recommend(-1, 5, exclude=[40])["item"] % 2 == 1).all()
    pd.testing.assert_series_equal(model.ranking_weights_, shop.ranking_weights_)


def test_the_ranker_is_trained_again_once_the_rows_have_doubled(shop, sales):
    model = add(fit(sales[sales["week"] < 2]), sales[sales["week"] >= 2])
    pd.testing.assert_frame_equal(model.recommend_all(3), shop.recommend_all(3))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"counts": [1]}, "needs times="),
        ({"times": [3], "counts": [1]}, "times must be dates"),
        ({"times": [pd.Timestamp("2025")], "counts": [-2]}, "returns"),
        ({"times": [pd.Timestamp("2025")], "counts": [1], "y": [4]}, "only 0 and 1"),
    ],
)
def test_rows_unlike_those_of_the_fit_are_refused(shop, given, message):
    with pytest.raises(ValueError, match=message):
        shop.partial_fit([(1, 1)], **given)


def test_a_pipeline_scores_with_metadata_routing_and_weights_are_refused(shop):
    X = [(j, 40) for j in range(20)]
    with config_context(enable_metadata_routing=True):
        assert make_pipeline(shop).score(X) == evaluate_lists(shop, X)["ndcg"] > 0
    with pytest.raises(ValueError, match="cannot use sample_weight"):
        shop.score(X, sample_weight=np.arange(20))


@pytest.mark.parametrize(
    ("returners", "newcomers", "trust"),
    [(0, 10, 0), (5, 0, 1), (150, 150, 1 - 1 / 2 / 2), (600, 1800, 1 - 3 / 4 / 16)],
)
def test_people_who_came_back_are_trusted_if_they_are_most_or_many(returners, newcomers, trust):
    earlier, later = np.arange(5000), np.arange(-newcomers, returners).repeat(3)
    assert trust_in_returners(earlier, later) == pytest.approx(trust)


def test_the_log_merges_one_moment_and_counts_age_in_rows():
    X = [(1, "a"), (1, "a"), (1, "a"), (2, "a"), (2, "b"), (2, "c")]
    log = read_log(X, None, [5, 1, 5, 1e9, 1, 7], [1, 2, 3, 1, 1, 0]).merged()
    assert log.count.tolist() == [2, 4, 1, 1]
    assert log.age.tolist() == [0.5, 0.25, 0, 0.5]
    assert log.visits.tolist() == [2, 1, 1]


def test_saving_keeps_times_and_counts(shop, check_saving):
    def answers(m):
        return [*m.recommend(1, include_seen=True)["score"], *m.recommend_for({1: 6})["score"]]

    check_saving(shop, answers, name="RetrieveAndRank-shop")


@pytest.mark.slow
def test_with_no_taste_to_find_the_lists_are_the_best_sellers():
    ratios, chance = [], 1 / np.arange(1, 61)
    for seed in range(8):
        rng = np.random.default_rng(seed)
        p = rng.permutation(chance / chance.sum())
        rows = [(j, i) for j in range(40) for i in rng.permutation(rng.choice(60, 7, False, p))]
        X = pd.DataFrame(rows, columns=PAIR)
        test = X.groupby("user").head(2)
        quality = evaluate_lists(RetrieveAndRank(random_state=0).fit(X.drop(test.index)), test)
        ratios.append(quality["ndcg"] / quality["best_seller_ndcg"])
    assert np.mean(ratios) > 0.98


@pytest.mark.slow
def test_typed_ratings_matter():
    ratings, films = load_ratings(), load_films()
    model = RetrieveAndRank(random_state=0).fit(ratings[PAIR], ratings["rating"])
    loved, hated = (model.recommend_for(dict.fromkeys([260, 1196, 1210], y)) for y in (5, 0.5))
    assert loved["item"].isin(hated["item"]).sum() <= 3
    cartoons = dict.fromkeys([1, 364, 588, 4306, 4886, 6377, 50872, 68954], 5)
    genres = films.loc[model.recommend_for(cartoons)["item"], "genres"]
    assert genres.str.contains("Animation").sum() >= 5
