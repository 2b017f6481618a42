"""Time each feature at a usual size and at ten times that: python -m benchmarks.growth [WORD ...].

The inputs are unlike those that the shortcuts were tuned on: heavy tails, correlated columns in
mixed units, repeated rows, and text for ids.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import tfml
from tfml import anomaly, cluster, itemsets, pca, probability, recommend, regression, rl, similarity

Call = Callable[[], Any]
Case = tuple[str, int, Callable[[int], Call]]  # A name, its usual size, and what prepares the call.


@cache
def table(m: int, n: int = 12) -> pd.DataFrame:
    rng = np.random.default_rng(11)
    centres, mixing = 4 * rng.normal(size=(6, n)), np.eye(n) + rng.normal(size=(n, n)) / n**0.5
    X = centres[rng.integers(6, size=m)] + rng.standard_t(4, (m, n)) @ mixing
    return pd.DataFrame(X * rng.uniform(50, 200, n) + 1000).add_prefix("x")


def codes(m: int) -> pd.DataFrame:
    return table(m, 3) // 400


def mixed(m: int) -> pd.DataFrame:
    X = table(m)
    town = "town " + (X["x0"] // 200).astype(str)
    return X.assign(x0=town, x1=X["x1"].where(X["x2"] % 10 > 1), x2=X["x2"].abs() // 500)


def target(m: int, n: int = 12) -> pd.Series:
    return np.sin(table(m, n)["x0"] / 500) + table(m, n)["x1"] / 900 + table(m, 1)["x0"] % 0.3


def labels(m: int) -> np.ndarray:
    return np.digitize(target(m), [0.5, 1, 2])


@cache
def baskets(m: int) -> list[list[str]]:
    rng = np.random.default_rng(11)
    goods = [rng.integers(20) * 7 + rng.zipf(1.4, size) % 900 for size in 1 + rng.poisson(9, m)]
    return [[f"good {good}" for good in basket] for basket in goods]


@cache
def ratings(m: int) -> tuple[pd.DataFrame, pd.Series]:
    rows = recommend.synthetic_ratings(m // 40, int(12 * m**0.5), m, random_state=11)
    return rows[["user", "item"]].map("id {}".format), rows["rating"]


def corridor(states: int) -> rl.MDP:
    steps = np.clip(np.arange(states)[:, None] + [-1, 1], 0, states - 1)
    P = np.eye(states)[steps]
    return rl.MDP(0.8 * P + 0.2 * P[:, ::-1], np.sin(np.arange(states)))


def fit(model: Any, *inputs: Callable[[int], Any]) -> Callable[[int], Call]:
    return call(model.fit, *inputs)


def call(function: Any, *inputs: Callable[[int], Any], **options: Any) -> Callable[[int], Call]:
    return lambda m: partial(function, *(each(m) for each in inputs), **options)


def reopened(model: Any) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model.tfml"))
        return tfml.load(Path(folder, "model.tfml"))


def tables() -> Iterator[Case]:
    seeded, flat, wide = {"random_state": 1}, partial(table, n=2), partial(table, n=200)
    detector = anomaly.GaussianAnomalyDetector
    yield "`KMeans`", 50_000, fit(cluster.KMeans(10, **seeded), table)
    yield "`MiniBatchKMeans`", 50_000, fit(cluster.MiniBatchKMeans(10, **seeded), table)
    yield "`compare_k`", 5_000, call(cluster.compare_k, table, ks=range(2, 9), **seeded)
    yield "`describe_clusters`", 50_000, call(cluster.describe_clusters, mixed, labels)
    yield "`silhouette_score`, all pairs", 2_000, call(cluster.silhouette_score, table, labels)
    yield "`KMedoids`, all pairs", 1_000, fit(cluster.KMedoids(6, **seeded), table)
    for method in "ward", "single", "average":
        yield f"`linkage`, {method}, all pairs", 1_000, call(cluster.linkage, table, method=method)
    yield "`DBSCAN`", 20_000, fit(cluster.DBSCAN(20), flat)
    yield "`DBSCAN`, repeated rows", 20_000, fit(cluster.DBSCAN(1), codes)
    yield "`OPTICS`, all pairs", 2_000, fit(cluster.OPTICS(10), flat)
    yield "`GaussianMixture`", 10_000, fit(cluster.GaussianMixture(6, **seeded), table)
    yield "`GaussianAnomalyDetector`", 50_000, fit(detector(), mixed)
    yield "its `explain`", 50_000, lambda m: partial(detector().fit(mixed(m)).explain, mixed(m))
    yield 'with `n_components="auto"`', 5_000, fit(detector(n_components="auto"), table)
    yield "`PCA`", 10_000, call(pca.PCA(10).fit_transform, wide)
    yield "`nearest_neighbors`", 20_000, call(similarity.nearest_neighbors, flat, flat, k=5)
    yield "`ZScoreScaler`", 100_000, call(similarity.ZScoreScaler().fit_transform, table)
    yield "`NaiveBayes`", 50_000, fit(probability.NaiveBayes(), mixed, labels)
    for model in regression.Ridge(), regression.Lasso(), regression.BayesianLinearRegression():
        yield f"`{type(model).__name__}`", 10_000, fit(model, wide, partial(target, n=200))
    gp = regression.GaussianProcess()
    yield "`GaussianProcess`, all pairs", 150, fit(gp, flat, partial(target, n=2))


def others() -> Iterator[Case]:
    for miner in itemsets.fp_growth, itemsets.apriori:
        yield f"`{miner.__name__}`", 20_000, call(miner, baskets, min_support=0.002)
    frequent = call(itemsets.fp_growth, baskets, min_support=0.002)
    yield "`association_rules`", 20_000, call(itemsets.association_rules, lambda m: frequent(m)())
    yield "`value_iteration`, all pairs", 200, call(rl.value_iteration, corridor, gamma=0.99)
    yield "`DQN`, by steps", 2_000, lambda m: lambda: rl.DQN(random_state=1).train("Acrobot-v1", m)
    for kind in recommend.CollaborativeFilter, recommend.RetrieveAndRank, recommend.TwoTower:
        yield from recommender(kind)


def recommender(kind: Any) -> Iterator[Case]:
    models: dict[int, Any] = {}

    def train(m: int) -> Call:
        X, y = ratings(m)
        return lambda: models.update({m: kind(random_state=1).fit(X, y)})

    def newcomer(m: int) -> dict[str, float]:
        return dict.fromkeys(ratings(m)[0]["item"].head(20), 5.0)

    yield f"`{kind.__name__}`", 50_000, train
    yield "its `predict`", 50_000, lambda m: partial(models[m].predict, ratings(m)[0])
    yield "its `recommend_all`, all pairs", 50_000, lambda m: models[m].recommend_all
    yield "its `recommend_for`", 50_000, lambda m: partial(models[m].recommend_for, newcomer(m))
    yield "its `save` and `load`", 50_000, call(reopened, models.get)


def milliseconds(run: Call) -> float:
    start = time.perf_counter()
    run()
    return 1000 * (time.perf_counter() - start)


def main(words: list[str]) -> None:
    print("| Call | Size | First | Warm | Ten times the size | Growth |\n" + "| --- " * 6 + "|")
    wanted = True
    for name, m, prepare in [*tables(), *others()]:
        if name.startswith("`"):  # The other rows belong to the one above.
            wanted = not words or any(word in name for word in words)
        if wanted:
            first, warm, large = (milliseconds(prepare(size)) for size in (m, m, 10 * m))
            times = " | ".join(f"{each:,.0f}" for each in (m, first, warm, large))
            print(f"| {name} | {times} | {large / warm:.1f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
