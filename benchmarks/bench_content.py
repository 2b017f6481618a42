"""TwoTower beside the course's recipe, and RetrieveAndRank's lists beside implicit's ALS."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from scipy import sparse
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, warm
from benchmarks.rating_sets import PAIR, real_sets, split
from tfml import recommend
from tfml.backend import keras
from tfml.recommend import RetrieveAndRank, TwoTower, evaluate_lists, rmse


def course_recipe(train: pd.DataFrame, test: pd.DataFrame, films: pd.DataFrame) -> np.ndarray:
    """Keras's fit, with a row of features for every rating, batches of 32, and 3 of 30 epochs."""
    users, items = recommend.course_features(train[PAIR], train["rating"], films)
    items = items.drop(columns="genres").join(items["genres"].str.get_dummies()).astype(float)
    tables = {"user": users, "item": items.fillna(items.mean())}
    scalers = {role: StandardScaler().fit(t.loc[train[role]]) for role, t in tables.items()}

    def inputs(rows: pd.DataFrame) -> list[np.ndarray]:
        return [scalers[role].transform(t.loc[rows[role]]) for role, t in tables.items()]

    towers = [recommend.build_tower(random_state=seed) for seed in (0, 1)]
    model = recommend.two_tower_model(*towers, users.shape[1], items.shape[1])
    model.compile(keras.optimizers.Adam(0.01), "mse")
    model.fit(inputs(train), (train["rating"].to_numpy() - 2.75) / 2.25, epochs=3, verbose=0)
    return 2.75 + 2.25 * model(inputs(test)).numpy().ravel()


class ALS:
    """implicit's ALS on the ratings of 4 or more, with ids in and frames out, as tfml has."""

    def fit(self, train: pd.DataFrame) -> "ALS":
        self.users_, user = np.unique(train["user"], return_inverse=True)
        self.items_, item = np.unique(train["item"], return_inverse=True)
        self.seen = sparse.csr_matrix((train["rating"].to_numpy(np.float32), (user, item)))
        with threadpool_limits(1, "blas"):
            self.als = AlternatingLeastSquares(64, regularization=30, alpha=5, random_state=0)
            self.als.fit((self.seen >= 4).astype(np.float32), show_progress=False)
        return self

    def recommend(self, user: int, n: int = 10) -> pd.DataFrame:
        j = np.searchsorted(self.users_, user)
        return self._frame(*self.als.recommend(j, self.seen[j], n))

    def recommend_for(self, rated: dict[int, float]) -> pd.DataFrame:
        row = self.matrix(pd.DataFrame({"user": self.users_[0], "item": list(rated)}))[0]
        return self._frame(*self.als.recommend(0, row, recalculate_user=True))

    def similar_items(self, item: int) -> pd.DataFrame:
        return self._frame(*self.als.similar_items(np.searchsorted(self.items_, item), 11))

    def matrix(self, rows: pd.DataFrame) -> sparse.csr_matrix:
        places = (
            np.searchsorted(self.users_, rows["user"]),
            np.searchsorted(self.items_, rows["item"]),
        )
        return sparse.csr_matrix((np.ones(len(rows), np.float32), places), self.seen.shape)

    def _frame(self, items: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"item": self.items_[items], "score": scores})


def towers(name: str, ratings: pd.DataFrame, films: pd.DataFrame) -> Iterator[Row]:
    train, test = split(ratings)

    def ours() -> np.ndarray:
        model = TwoTower(random_state=0).fit(train[PAIR], train["rating"], item_features=films)
        return model.predict(test[PAIR])

    seconds, predicted = warm(ours, repeats=0)
    peer_seconds, theirs = warm(lambda: course_recipe(train, test, films), repeats=0)
    errors = [f"RMSE {rmse(test['rating'], each):.4f}" for each in (predicted, theirs)]
    yield Row(f"TwoTower, {name}", seconds, "Course's recipe, 3 epochs", peer_seconds, *errors)
    new = ~test["item"].isin(train["item"])
    own_mean = test["user"].map(train.groupby("user")["rating"].mean())
    errors = [f"RMSE {rmse(test['rating'][new], each[new]):.4f}" for each in (predicted, own_mean)]
    yield Row("The same, on films with no rating", seconds, "User's own mean", None, *errors)


def lists(name: str, ratings: pd.DataFrame) -> Iterator[Row]:
    train, test = split(ratings)
    seconds, model = warm(lambda: RetrieveAndRank(random_state=0).fit(train[PAIR], train["rating"]))
    peer_seconds, peer = warm(lambda: ALS().fit(train), repeats=3)
    scores = [evaluate_lists(m, test[PAIR], test["rating"], relevant_from=4) for m in (model, peer)]
    quality = [f"nDCG@10 {each['ndcg']:.4f}" for each in scores]
    yield Row(f"RetrieveAndRank fit, {name}", seconds, "ALS, tuned", peer_seconds, *quality)
    ours, theirs = (warm(lambda m=m: m.recommend(1, 10), repeats=100)[0] for m in (model, peer))
    yield Row(f"One user's top 10, {name}", ours, "ALS, tuned", theirs)


def run(data: Path | None) -> Iterator[Row]:
    for name, ratings, films in real_sets(data):
        yield from towers(name, ratings, films)
        yield from lists(name, ratings)
