"""Two towers beside the course's recipe, and retrieval and ranking beside implicit's ALS."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from scipy import sparse
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.inputs import PAIR, rating_sets, split
from benchmarks.job import Job
from tfml import recommend
from tfml.backend import keras
from tfml.recommend import RetrieveAndRank, TwoTower, evaluate_lists, rmse


def jobs(data: Path | None) -> Iterator[Job]:
    sets = list(rating_sets(data))
    name, ratings, films = sets[0]
    yield towers("5,000 ratings", *split(ratings.head(5000)), films)
    yield towers(name, *split(ratings), films)
    yield lists("5,000 ratings", *split(ratings.head(5000)))
    for each, table, _ in sets:
        yield lists(each, *split(table))
    train, _ = split(ratings)
    ours, theirs = RetrieveAndRank(random_state=0).fit(train[PAIR], train["rating"]), ALS(train, 0)
    peers = {"ALS": lambda _: list(map(theirs.recommend, theirs.users_))}
    yield Job("`recommend`", "671 users", lambda _: list(map(ours.recommend, ours.users_)), peers)


def course_recipe(
    train: pd.DataFrame, test: pd.DataFrame, films: pd.DataFrame, seed: int
) -> np.ndarray:
    """Keras's fit, with a row of features for every rating, batches of 32, and 3 of 30 epochs."""
    users, items = recommend.course_features(train[PAIR], train["rating"], films)
    items = items.drop(columns="genres").join(items["genres"].str.get_dummies()).astype(float)
    tables = {"user": users, "item": items.fillna(items.mean())}
    scalers = {role: StandardScaler().fit(t.loc[train[role]]) for role, t in tables.items()}

    def inputs(rows: pd.DataFrame) -> list[np.ndarray]:
        return [scalers[role].transform(t.loc[rows[role]]) for role, t in tables.items()]

    networks = [recommend.build_tower(random_state=2 * seed + k) for k in (0, 1)]
    model = recommend.two_tower_model(*networks, users.shape[1], items.shape[1])
    model.compile(keras.optimizers.Adam(0.01), "mse")
    model.fit(inputs(train), (train["rating"].to_numpy() - 2.75) / 2.25, epochs=3, verbose=0)
    return 2.75 + 2.25 * model(inputs(test)).numpy().ravel()


def towers(name: str, train: pd.DataFrame, test: pd.DataFrame, films: pd.DataFrame) -> Job:
    def ours(seed: int) -> np.ndarray:
        model = TwoTower(random_state=seed).fit(train[PAIR], train["rating"], item_features=films)
        return model.predict(test[PAIR])

    peers = {"Keras": lambda seed: course_recipe(train, test, films, seed)}
    return Job("`TwoTower`", name, ours, peers, "RMSE", lambda z: rmse(test["rating"], z), 3, 8)


class ALS:
    """implicit's ALS on the ratings of 4 or more, with ids in and frames out, as tfml has."""

    def __init__(self, train: pd.DataFrame, seed: int) -> None:
        self.users_, user = np.unique(train["user"], return_inverse=True)
        self.items_, item = np.unique(train["item"], return_inverse=True)
        self.seen = sparse.csr_matrix((train["rating"].to_numpy(np.float32), (user, item)))
        with threadpool_limits(1, "blas"):
            self.als = AlternatingLeastSquares(64, regularization=30, alpha=5, random_state=seed)
            self.als.fit((self.seen >= 4).astype(np.float32), show_progress=False)

    def recommend(self, user: int, n: int = 10) -> pd.DataFrame:
        j = np.searchsorted(self.users_, user)
        items, scores = self.als.recommend(j, self.seen[j], n)
        return pd.DataFrame({"item": self.items_[items], "score": scores})


def lists(name: str, train: pd.DataFrame, test: pd.DataFrame) -> Job:
    def ndcg(model: Any) -> float:
        return evaluate_lists(model, test[PAIR], test["rating"], relevant_from=4)["ndcg"]

    def ours(seed: int) -> RetrieveAndRank:
        return RetrieveAndRank(random_state=seed).fit(train[PAIR], train["rating"])

    peers = {"ALS": lambda seed: ALS(train, seed)}
    return Job("`RetrieveAndRank`", name, ours, peers, "nDCG@10", ndcg, runs=5, budget=10)
