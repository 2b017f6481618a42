"""Two towers beside the course's recipe."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from benchmarks.inputs import PAIR, rating_sets, split
from benchmarks.job import Job
from tfml import recommend
from tfml.backend import keras
from tfml.recommend import TwoTower, evaluate_lists, rmse


def jobs(data: Path | None) -> Iterator[Job]:
    name, ratings, films = next(rating_sets(data))
    yield towers("5,000 ratings", *split(ratings.head(5000)), films)
    yield towers(name, *split(ratings), films)
    for name, ratings, _ in rating_sets(data):
        yield from ids_alone(name, *split(ratings))
    yield many_features(50_000, 32)


def ids_alone(name: str, train: pd.DataFrame, test: pd.DataFrame) -> Iterator[Job]:
    def stars(seed: int) -> np.ndarray:
        return TwoTower(random_state=seed).fit(train[PAIR], train["rating"]).predict(test[PAIR])

    def likes(seed: int) -> TwoTower:
        return TwoTower(random_state=seed).fit(train.query("rating >= 4")[PAIR])

    def lead(model: TwoTower) -> float:
        quality = evaluate_lists(model, test.query("rating >= 4")[PAIR])
        return quality["ndcg"] / quality["best_seller_ndcg"]

    yield Job("`TwoTower`, ids", name, stars, {}, "RMSE", lambda z: rmse(test["rating"], z), 3, 8)
    yield Job("`TwoTower`, likes", name, likes, {}, "nDCG@10 over best-sellers'", lead, 3, 8)


def many_features(items: int, columns: int) -> Job:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(items, columns)))
    X = np.column_stack([rng.integers(2000, size=2 * items), np.arange(2 * items) % items])
    y = table.to_numpy()[X[:, 1], 0] + rng.normal(size=len(X))

    def ours(seed: int) -> TwoTower:
        return TwoTower(random_state=seed).fit(X, y, item_features=table)

    return Job("`TwoTower`", f"{items:,} items, {columns} features", ours, runs=3, budget=8)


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
