"""The collaborative filter beside Surprise's SVD, tuned, and the Bayesian myFM."""

import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
import pandas as pd
import surprise
from scipy import sparse

from benchmarks.inputs import PAIR, ratings_alone, split
from benchmarks.job import Job
from tfml.autodiff import descend
from tfml.backend import keras, tf
from tfml.recommend import (
    CollaborativeFilter,
    cofiCostFuncV,
    normalize_ratings,
    rmse,
    synthetic_ratings,
)


def jobs(data: Path | None) -> Iterator[Job]:
    sets = ratings_alone(data)
    films = sets["MovieLens"]
    sets["5,000 ratings"] = films.head(5000)
    sets["synthetic"] = synthetic_ratings(2000, 1000, 150_000, random_state=101)
    for name, ratings in sets.items():
        yield fit(name, *split(ratings))
    yield from serving(*split(films))
    yield notes_loop(films.pivot(index="item", columns="user", values="rating").to_numpy()[:2000])


def surprise_on(train: pd.DataFrame) -> Any:
    """``fit(seed)``. Surprise's own reading of the table is not timed; ours is."""
    reader = surprise.Reader(rating_scale=(train["rating"].min(), train["rating"].max()))
    known = surprise.Dataset.load_from_df(train[[*PAIR, "rating"]], reader).build_full_trainset()
    settings = {"n_epochs": 60, "lr_all": 0.01, "reg_all": 0.1}
    return lambda seed: surprise.SVD(**settings, random_state=seed).fit(known)


class MyFM:
    """A Bayesian factorisation machine that is told, on both sides, who rated what."""

    def __init__(self, train: pd.DataFrame) -> None:
        # myFM 0.4 looks up its own version in a module that setuptools no longer has.
        version = {"get_distribution": metadata.distribution, "DistributionNotFound": LookupError}
        sys.modules.setdefault("pkg_resources", SimpleNamespace(**version))
        import myfm

        self.myfm, self.train = myfm, train
        codes, self.ids = zip(*(pd.factorize(train[role]) for role in PAIR), strict=True)
        self.shape = [len(ids) + 1 for ids in self.ids]  # The last, empty row is for strangers.
        R = sparse.csr_array((np.ones(len(train)), codes), tuple(self.shape))
        self.tables = [
            sparse.hstack([sparse.eye(r.shape[0]), r / np.sqrt(r.sum(axis=1).clip(1))[:, None]])
            for r in (R, R.T)
        ]

    def blocks(self, rows: pd.DataFrame) -> list[Any]:
        return [
            self.myfm.RelationBlock(ids.get_indexer(rows[role]) % size, sparse.csr_matrix(table))
            for role, ids, size, table in zip(PAIR, self.ids, self.shape, self.tables, strict=True)
        ]

    def fit(self, seed: int) -> Self:
        self.model = self.myfm.MyFMRegressor(rank=16, random_seed=seed).fit(
            None,
            self.train["rating"].to_numpy(float),
            X_rel=self.blocks(self.train),
            group_shapes=self.shape + self.shape[::-1],
            n_iter=300,
            n_kept_samples=280,
        )
        return self

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        scale = self.train["rating"].agg(["min", "max"])
        return self.model.predict(None, self.blocks(rows)).clip(*scale)


def error(model: Any, test: pd.DataFrame) -> float:
    if isinstance(model, CollaborativeFilter | MyFM):
        return rmse(test["rating"], model.predict(test[PAIR]))
    pairs = test[PAIR].itertuples(index=False)
    return rmse(test["rating"], [model.predict(*pair).est for pair in pairs])


def fit(name: str, train: pd.DataFrame, test: pd.DataFrame) -> Job:
    return Job(
        "`CollaborativeFilter`",
        name,
        lambda seed: CollaborativeFilter(random_state=seed).fit(train[PAIR], train["rating"]),
        {"Surprise": surprise_on(train), "myFM": MyFM(train).fit},
        "RMSE",
        lambda model: error(model, test),
        runs=4,
        budget=10,
    )


def serving(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[Job]:
    X, y = train[PAIR], train["rating"]
    ours, theirs = CollaborativeFilter(random_state=0).fit(X, y), surprise_on(train)(0)
    items = ours.items_.tolist()
    peers = {"Surprise": lambda user: sorted(theirs.predict(user, item).est for item in items)}
    yield Job("`recommend`", "MovieLens", ours.recommend, peers)

    def lectured(seed: int) -> CollaborativeFilter:
        return CollaborativeFilter.as_lectured(random_state=seed).fit(X, y)

    yield Job("`as_lectured`", "MovieLens", lectured, {}, "RMSE", lambda model: error(model, test))


def notes_loop(Y: np.ndarray) -> Job:
    R = np.isfinite(Y).astype(float)
    Ynorm, (movies, users) = normalize_ratings(np.nan_to_num(Y), R)[0], Y.shape

    def run(seed: int) -> float:
        rng, sizes = np.random.default_rng(seed), [(movies, 10), (users, 10), (1, users)]
        X, W, b = (tf.Variable(rng.normal(size=size)) for size in sizes)

        def cost() -> tf.Tensor:
            return cofiCostFuncV(X, W, b, Ynorm, R, users, movies, 1.0)

        return min(descend(cost, [X, W, b], keras.optimizers.Adam(0.1), 200))

    return Job("`cofiCostFuncV`, 200 steps", f"{movies:,}×{users}", run, {}, "J", budget=5)
