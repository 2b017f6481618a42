"""Retrieval and ranking beside tuned EASE, implicit's ALS and the best-sellers."""

import copy
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from scipy import sparse
from threadpoolctl import threadpool_limits

from benchmarks.inputs import PAIR, ratings_alone, split
from benchmarks.job import Job
from tfml.recommend import RetrieveAndRank, evaluate_lists, random_split, top_k

SHOP_DATES = "2011-11-10", "2011-08-10", "2011-05-10"


def jobs(data: Path | None) -> Iterator[Job]:
    sets = ratings_alone(data)
    shipped = sets["MovieLens"]
    for name, ratings in ({"40 users": shipped[shipped["user"] <= 40]} | sets).items():
        yield rating_lists(name, *split(ratings))
    train, _ = split(shipped)
    model = RetrieveAndRank(random_state=0).fit(train[PAIR], train["rating"])
    yield from serving("671 users", model, ALS(train, 0))
    if data:
        path = data / "online-retail" / "purchases.csv.gz"
        sales = pd.read_csv(path, dtype={"stock_code": str}, parse_dates=["date"])
        yield from shop(sales.rename(columns={"customer": "user", "stock_code": "item"}))


class Peer:
    """The best-sellers, with ids in and frames out as tfml has. Other peers change ``scores``."""

    def __init__(self, train: pd.DataFrame) -> None:
        self.users_, user = np.unique(train["user"], return_inverse=True)
        self.items_, item = np.unique(train["item"], return_inverse=True)
        self.seen = sparse.csr_matrix((train["rating"].to_numpy(np.float32), (user, item)))
        # A shop's best-sellers are those of its last 14 days.
        old = train["date"] <= train["date"].max() - pd.Timedelta(days=14) if "date" in train else 0
        self.sales = np.bincount(item, np.ones(len(item)) - old)

    def scores(self, j: int) -> np.ndarray:
        return self.sales.copy()

    def recommend(self, user: Any, n: int = 10, include_seen: bool = False) -> pd.DataFrame:
        j = int(np.searchsorted(self.users_, user))
        known = j < len(self.users_) and self.users_[j] == user
        z = self.scores(j) if known else self.sales.copy()
        if known and not include_seen:
            z[self.seen[j].indices] = -np.inf
        return pd.DataFrame({"item": self.items_[top_k(z, n)]})


class OwnMostBought(Peer):
    """Ties go to the best-sellers."""

    def scores(self, j: int) -> np.ndarray:
        return self.seen[j].toarray()[0] + self.sales / (self.sales.max() + 1)


class EASE(Peer):
    """Exact EASE, on the ratings, the likes or the choices."""

    def __init__(self, train: pd.DataFrame, given: str, lambda_: float) -> None:
        super().__init__(train)
        Y = self.seen.toarray().astype(float)
        inputs = {"ratings": Y / self.seen.data.mean(), "likes": Y >= 4, "choices": Y > 0}
        X = inputs[given].astype(float)
        # Woodbury's identity turns the inverse over items into one over users, where that is less.
        if len(X) < X.shape[1]:
            XP = np.linalg.solve(X @ X.T + lambda_ * np.eye(len(X)), X)
            diagonal = (1 - (X * XP).sum(axis=0)) / lambda_
        else:
            P = np.linalg.inv(X.T @ X + lambda_ * np.eye(X.shape[1]))
            XP, diagonal = X @ P, np.diag(P)
        self.table = X - XP / diagonal

    def scores(self, j: int) -> np.ndarray:
        return self.table[j].copy()


class ALS(Peer):
    """implicit's ALS, on the ratings of ``liked`` or more."""

    def __init__(self, train: pd.DataFrame, seed: int, liked: float = 4) -> None:
        super().__init__(train)
        with threadpool_limits(1, "blas"):
            self.als = AlternatingLeastSquares(64, regularization=30, alpha=5, random_state=seed)
            self.als.fit((self.seen >= liked).astype(np.float32), show_progress=False)

    def scores(self, j: int) -> np.ndarray:
        return self.als.item_factors @ self.als.user_factors[j]

    def own_list(self, user: Any) -> pd.DataFrame:
        j = np.searchsorted(self.users_, user)
        items, scores = self.als.recommend(j, self.seen[j], 10)
        return pd.DataFrame({"item": self.items_[items], "score": scores})

    def recommend_all(self) -> pd.DataFrame:
        items, scores = self.als.recommend(np.arange(len(self.users_)), self.seen, 10)
        ids = {"user": self.users_.repeat(10), "item": self.items_[items.ravel()]}
        return pd.DataFrame(ids | {"score": scores.ravel()})


def ndcg(model: Any, test: pd.DataFrame) -> float:
    return evaluate_lists(model, test[PAIR], test["rating"], relevant_from=4)["ndcg"]


def rating_lists(name: str, train: pd.DataFrame, test: pd.DataFrame) -> Job:
    def ours(seed: int) -> RetrieveAndRank:
        return RetrieveAndRank(random_state=seed).fit(train[PAIR], train["rating"])

    # EASE is tuned on a part of the training rows, and its time leaves the tuning out.
    rest, validation = random_split(train, random_state=0)
    grid = [(x, size) for x in ("ratings", "likes", "choices") for size in (10, 30, 100, 300, 1000)]
    best = max(grid, key=lambda settings: ndcg(EASE(rest, *settings), validation))
    peers = {
        "EASE": lambda _: EASE(train, *best),
        "ALS": lambda seed: ALS(train, seed),
        "best-sellers": lambda _: Peer(train),
    }
    return Job("`RetrieveAndRank`", name, ours, peers, "nDCG@10", lambda m: ndcg(m, test), 3, 10)


def serving(name: str, ours: RetrieveAndRank, theirs: ALS) -> Iterator[Job]:
    some = ours.users_[:671]
    peers = {"ALS": lambda _: list(map(theirs.own_list, some))}
    yield Job("`recommend`", f"671 lists, {name}", lambda _: list(map(ours.recommend, some)), peers)
    peers = {"ALS": lambda _: theirs.recommend_all()}
    yield Job("`recommend_all`", name, lambda _: ours.recommend_all(10), peers)


def shop_model(rows: pd.DataFrame, seed: int) -> RetrieveAndRank:
    model = RetrieveAndRank(random_state=seed)
    return model.fit(rows[PAIR], times=rows["date"], counts=rows["quantity"])


def shop(sales: pd.DataFrame) -> Iterator[Job]:
    sales = sales.assign(rating=1)
    for date in SHOP_DATES:
        yield from shop_lists(sales, pd.Timestamp(date))
    past, day = sales[sales["date"] < SHOP_DATES[0]], sales[sales["date"] == SHOP_DATES[0]]
    model = shop_model(past, 0)
    yield from serving("the shop", model, ALS(past, 0, liked=1))

    def update(_: int) -> RetrieveAndRank:
        return copy.copy(model).partial_fit(day[PAIR], times=day["date"], counts=day["quantity"])

    peers = {"a new fit": lambda seed: shop_model(pd.concat([past, day]), seed)}
    yield Job("`partial_fit`", "a day of the shop", update, peers)


def shop_lists(sales: pd.DataFrame, date: pd.Timestamp) -> Iterator[Job]:
    """The next 30 days, for known customers and goods."""
    past = sales[sales["date"] < date]
    test = sales[sales["date"].between(date, date + pd.Timedelta(days=29))]
    test = test.loc[test["user"].isin(past["user"]) & test["item"].isin(past["item"]), PAIR]
    new = test[~pd.MultiIndex.from_frame(test).isin(pd.MultiIndex.from_frame(past[PAIR]))]

    def job(goods: str, rows: pd.DataFrame, peers: dict[str, Any]) -> Job:
        def quality(model: Any) -> float:
            return evaluate_lists(model, rows, include_seen=rows is test)["ndcg"]

        name = f"shop, {date:%Y-%m-%d}, {goods} goods"
        return Job(
            "`RetrieveAndRank`",
            name,
            lambda s: shop_model(past, s),
            peers,
            "nDCG@10",
            quality,
            3,
            10,
        )

    yield job("new", new, {"ALS": lambda s: ALS(past, s, 1), "best-sellers": lambda _: Peer(past)})
    yield job("any", test, {"own most bought": lambda _: OwnMostBought(past)})
