"""The recommenders beside Surprise, implicit and Keras's own fit; the functions beside others."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import surprise
from implicit.evaluation import ranking_metrics_at_k
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.neighbors import NearestNeighbors

import tfml.recommend.training  # noqa: F401 (the fit would import it)
from benchmarks.bench_content import ALS
from benchmarks.rating_sets import PAIR, split
from benchmarks.sweep.contest import Contest, Score, Shape, cases, saving
from tfml import recommend
from tfml.backend import keras, tf
from tfml.recommend import CollaborativeFilter, RetrieveAndRank, TwoTower
from tfml.recommend.data.ratings import read_ratings

STEPS = "Its 30 to 60 TensorFlow steps take 0.8 ms each, and a first fit traces for 0.35 s."
MORE = "It also trains a ranker, by rehearsal, and for ratings a CollaborativeFilter."
SOURCES = "It merges four sources and ranks by five signals, where ALS takes one matrix product."
FRAME = "Checking the id and building the answer's DataFrame take about 0.1 ms."
TWO_PASSES = "NumPy stores the differences and then sums them; the peer does both in one pass."
ONE_BY_ONE = (
    "It asks for one user's list at a time, where implicit scores all users in one product."
)


def made_up(shape: Shape) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training and test ratings, with about 60 for each user once there are enough."""
    users, items = max(shape.rows // 60, 20), max(shape.rows // 15, 40)
    table = recommend.synthetic_ratings(users, items, 3 * shape.rows, random_state=shape.rng)
    return split(table[: shape.rows * 5 // 4].astype({"rating": shape.dtype}))


def made_up_films(shape: Shape, *tables: pd.DataFrame) -> pd.DataFrame:
    size = max(table["item"].max() for table in tables) + 1
    genres = ["|".join(tags) for tags in shape.rng.choice(list("abcdefghijklmnopqr"), (size, 2))]
    return pd.DataFrame(
        {"year": shape.rng.integers(1950, 2020, size), "genres": genres}
    ).rename_axis("item")


def history(train: pd.DataFrame) -> dict[int, float]:
    return dict(zip(train["item"][:20], train["rating"][:20], strict=True))


@cases(usual=8000, widths=(10, 60), unit="ratings")
def collaborative(shape: Shape) -> Iterator[Contest]:
    train, test = made_up(shape)
    ours, name = CollaborativeFilter(shape.width, random_state=0), "recommend.CollaborativeFilter"
    theirs = surprise.SVD(shape.width, n_epochs=60, lr_all=0.01, reg_all=0.1, random_state=0)
    X, y, X_test, y_test = train[PAIR], train["rating"], test[PAIR], test["rating"]
    (user, item), items, rated = X.iloc[0], train["item"].unique().tolist(), history(train)
    seen, rows = set(train["item"][train["user"] == user]), X_test.to_numpy().tolist()

    def their_fit() -> Any:
        return theirs.fit(
            surprise.Dataset.load_from_df(train, surprise.Reader()).build_full_trainset()
        )

    def predict(model: Any = theirs) -> Any:
        return ours.predict(X_test) if model is ours else [theirs.predict(*row).est for row in rows]

    def their_list() -> list[tuple[float, int]]:
        return sorted((-theirs.predict(user, i).est, i) for i in items if i not in seen)[:10]

    error = Score("RMSE", lambda model: recommend.rmse(y_test, predict(model)))
    yield Contest(
        f"{name}.fit", lambda: ours.fit(X, y), {"Surprise": their_fit}, score=error, cause=STEPS
    )
    yield Contest(
        f"{name}.predict",
        lambda: predict(ours),
        {"Surprise": predict},
        same=None,
        cause="Finding the two columns of a frame and their ids takes 0.2 ms.",
    )
    yield Contest(
        f"{name}.recommend",
        lambda: ours.recommend(user),
        {"Surprise": their_list},
        same=None,
        cause=FRAME,
    )
    yield Contest(f"{name}.recommend_for", lambda: ours.recommend_for(rated))
    yield Contest(f"{name}.similar_items", lambda: ours.similar_items(item))
    yield Contest(f"{name}.score", lambda: ours.score(X_test, y_test))
    yield Contest(f"{name}.as_lectured", CollaborativeFilter.as_lectured)
    yield from saving(name, shape, ours)


class KerasTowers:
    """The same towers on the course's features, with a row for each rating and Keras's own fit."""

    def fit(self, train: pd.DataFrame, films: pd.DataFrame) -> "KerasTowers":
        users, items = recommend.course_features(train[PAIR], train["rating"], films)
        items = items.drop(columns="genres").join(items["genres"].str.get_dummies())
        self.tables = [
            ((t - t.mean()) / t.std()).fillna(0).astype("float32") for t in (users, items)
        ]
        towers = [recommend.build_tower(random_state=seed) for seed in (0, 1)]
        self.model = recommend.two_tower_model(
            *towers, users.shape[1], items.shape[1], scale=2, offset=3
        )
        self.model.compile(keras.optimizers.Adam(0.005), "mse")
        self.model.fit(self.inputs(train), train["rating"].to_numpy(), 256, epochs=3, verbose=0)
        return self

    def inputs(self, X: pd.DataFrame) -> list[np.ndarray]:
        return [
            t.reindex(X[role], fill_value=0).to_numpy()
            for t, role in zip(self.tables, PAIR, strict=True)
        ]

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.model.predict_on_batch(self.inputs(X)).ravel()


@cases(usual=8000, dtypes=("float32",), unit="ratings")
def two_towers(shape: Shape) -> Iterator[Contest]:
    train, test = made_up(shape)
    films, name = made_up_films(shape, train, test), "recommend.TwoTower"
    ours, theirs, X_test = TwoTower(random_state=0), KerasTowers(), test[PAIR]
    (user, item), rated = train[PAIR].iloc[0], history(train)

    def from_stream() -> TwoTower:
        stream = tf.data.Dataset.from_tensor_slices(dict(train)).batch(4096)
        return ours.fit(stream, item_features=films)

    error = Score("RMSE", lambda model: recommend.rmse(test["rating"], model.predict(X_test)))
    yield Contest(
        f"{name}.fit",
        lambda: ours.fit(train[PAIR], train["rating"], item_features=films),
        {"Keras": lambda: theirs.fit(train, films)},
        score=error,
    )
    yield Contest(f"{name}.fit (stream)", from_stream, score=error)
    yield Contest(
        f"{name}.predict",
        lambda: ours.predict(X_test),
        {"Keras": lambda: theirs.predict(X_test)},
        same=None,
    )
    yield Contest(f"{name}.model_inputs", lambda: ours.model_inputs(X_test))
    yield Contest(f"{name}.recommend", lambda: ours.recommend(user))
    yield Contest(f"{name}.recommend_for", lambda: ours.recommend_for(rated))
    yield Contest(f"{name}.similar_items", lambda: ours.similar_items(item))
    yield Contest(f"{name}.update_vectors", ours.update_vectors)
    yield from saving(name, shape, ours)
    yield Contest(
        "recommend.course_features",
        lambda: recommend.course_features(train[PAIR], train["rating"], films),
    )


@cases()
def networks(shape: Shape) -> Iterator[Contest]:
    tower = recommend.build_tower
    yield Contest("recommend.build_tower", tower)
    yield Contest(
        "recommend.two_tower_model", lambda: recommend.two_tower_model(tower(), tower(), 20, 20)
    )


@cases(usual=15_000, dtypes=("float32",), unit="ratings")
def lists(shape: Shape) -> Iterator[Contest]:
    train, test = made_up(shape)
    liked = test[
        test["user"].isin(train["user"]) & test["item"].isin(train["item"]) & (test["rating"] >= 4)
    ][PAIR]
    ours, theirs, name = RetrieveAndRank(random_state=0), ALS(), "recommend.RetrieveAndRank"
    (user, item), rated, X_test = train[PAIR].iloc[0], history(train), test[PAIR]
    ndcg = Score("nDCG@10", lambda model: recommend.evaluate_lists(model, liked)["ndcg"], True)

    def their_measures() -> dict[str, float]:
        return ranking_metrics_at_k(
            theirs.als, theirs.seen, theirs.matrix(liked), show_progress=False
        )

    their_fit = {"implicit": lambda: theirs.fit(train)}
    likes = train.loc[train["rating"] >= 4, PAIR]
    yield Contest(f"{name}.fit (likes)", lambda: ours.fit(likes), their_fit, score=ndcg, cause=MORE)
    yield Contest(
        f"{name}.fit",
        lambda: ours.fit(train[PAIR], train["rating"]),
        their_fit,
        score=ndcg,
        cause=MORE,
    )
    for method, given, cause in (
        ("recommend", user, SOURCES),
        ("recommend_for", rated, SOURCES),
        ("similar_items", item, FRAME),
    ):
        mine, peer = (partial(getattr(model, method), given) for model in (ours, theirs))
        yield Contest(f"{name}.{method}", mine, {"implicit": peer}, same=None, cause=cause)
    yield Contest(
        "recommend.evaluate_lists",
        lambda: recommend.evaluate_lists(ours, liked),
        {"implicit": their_measures},
        same=None,
        cause=ONE_BY_ONE,
    )
    yield Contest(f"{name}.score", lambda: ours.score(liked[:200]))
    yield Contest(f"{name}.candidates", lambda: ours.candidates(user))
    yield Contest(f"{name}.predict", lambda: ours.predict(X_test))
    yield from saving(name, shape, ours)


@cases(usual=15_000, dtypes=("float32",), unit="ratings")
def catalogue(shape: Shape) -> Iterator[Contest]:
    """What a source of one's own can ask of its ``Visit``."""
    ratings, _ = read_ratings(made_up(shape)[0][PAIR], None)
    weights, items = ratings.y, ratings.item[:10]
    genres, regions = (
        sparse.csr_array(np.eye(5, dtype=np.float32)[np.arange(len(ids)) % 5])
        for ids in (ratings.items, ratings.users)
    )
    learn = partial(recommend.Catalogue.learn, ratings, weights, 80, shape.rng)
    yield Contest("recommend.Catalogue.learn", learn)
    known = learn()
    visit = recommend.Visit(None, None, items, weights[:10], known.typical_user, known)
    yield Contest("recommend.Visit.unseen", lambda: visit.unseen(known.by_popularity))
    for method, arguments in {
        "note_genres": (genres, known.votes),
        "note_regions": (regions, list("abcde"), ratings, weights),
        "appeal": ("a", items),
        "vectors_of": (items,),
        "matches": (visit.vector, items),
        "user_vector": (items, visit.ratings, "a"),
        "best_matches": (visit.vector, 200),
        "most_alike": (items, 10, items),
        "nearest": (items[0], 10),
        "commonest_genres": (items,),
    }.items():
        yield Contest(f"recommend.Catalogue.{method}", partial(getattr(known, method), *arguments))


@cases(usual=20_000, widths=(10, 100), unit="cells")
def dense_formulas(shape: Shape) -> Iterator[Contest]:
    rng, users = shape.rng, int(shape.rows**0.5) // 2
    films = shape.rows // users
    sizes = (films, shape.width), (users, shape.width), (1, users), (films, users)
    X, W, b, Y = (rng.normal(size=size).astype(shape.dtype) for size in sizes)
    R = (rng.random(Y.shape) < 0.3).astype(shape.dtype)
    R[0] = R[:, 0] = 1
    y, r, gaps, zeros = Y[:, 1], R[:, 1], pd.DataFrame(np.where(R, Y, np.nan)), np.zeros(films)

    def ridge() -> tuple[np.ndarray, float]:
        model = Ridge(1.0).fit(X[r > 0], y[r > 0])
        return model.coef_, model.intercept_

    def pandas_means() -> tuple[pd.DataFrame, pd.Series]:
        means = gaps.mean(axis=1)
        return gaps.sub(means, axis=0).fillna(0), means

    yield Contest(
        "recommend.normalize_ratings",
        lambda: recommend.normalize_ratings(Y, R),
        {"pandas": pandas_means},
        same=lambda both: both[0],
    )
    yield Contest(
        "recommend.fold_in_user",
        lambda: recommend.fold_in_user(X, y, r, zeros, 1.0),
        {"scikit-learn": ridge},
        same=lambda both: np.append(*both),
    )
    for name, arguments in {
        "cofi_cost_func": (X, W, b, Y, R, 1.0),
        "cofiCostFuncV": (X, W, b, Y, R, users, films, 1.0),
        "binary_cofi_cost": (X, W, b, Y > 0, R, 1.0),
        "user_cost": (W[1], 0.0, X, y, r, 1.0),
        "predict_ratings": (X, W, b, zeros),
    }.items():
        yield Contest(f"recommend.{name}", partial(getattr(recommend, name), *arguments))


@cases(usual=20_000, widths=(4, 64))
def vectors(shape: Shape) -> Iterator[Contest]:
    V = shape.table()
    y, scores = V[:, 0].copy(), V[:, 1].copy()

    def neighbours() -> np.ndarray:
        return NearestNeighbors(algorithm="brute").fit(V).kneighbors(V[:1], 11, False)[0, 1:]

    def partitioned() -> np.ndarray:
        best = np.argpartition(scores, -10)[-10:]
        return best[np.argsort(-scores[best])]

    yield Contest(
        "recommend.sq_dist",
        lambda: recommend.sq_dist(V, V[0]),
        {"SciPy": lambda: cdist(V[:1], V, "sqeuclidean")},
        cause=TWO_PASSES,
    )
    yield Contest(
        "recommend.most_similar",
        lambda: recommend.most_similar(V, 0, 10),
        {"scikit-learn": neighbours},
        cause=TWO_PASSES,
    )
    yield Contest(
        "recommend.top_k",
        lambda: recommend.top_k(scores, 10),
        {"NumPy": partitioned},
        cause="It also checks for NaN and settles ties, a few microseconds each.",
    )
    yield Contest(
        "recommend.rmse",
        lambda: recommend.rmse(y, scores),
        {"scikit-learn": lambda: metrics.root_mean_squared_error(y, scores)},
    )


@cases(usual=20_000, dtypes=("float64",))
def tables_and_lists(shape: Shape) -> Iterator[Contest]:
    m, rng = shape.rows, shape.rng
    side = 2 * int(m**0.5)
    user, item = np.divmod(rng.choice(side**2, m, replace=False), side)
    table = pd.DataFrame(
        {
            "user": user,
            "item": item,
            "rating": rng.integers(1, 6, m),
            "timestamp": rng.permutation(m),
        }
    )
    ranked, relevant = list(range(m)), rng.choice(m, m // 4, replace=False).tolist()
    marks, falling = np.isin(ranked, relevant)[None], -np.arange(m)[None]

    def pivot() -> tuple[pd.DataFrame, pd.DataFrame]:
        Y = table.pivot(index="item", columns="user", values="rating")
        return Y.fillna(0), Y.notna()

    def sizes(parts: Any) -> list[int]:
        return list(map(len, parts))

    yield Contest(
        "recommend.rating_matrix",
        lambda: recommend.rating_matrix(table[PAIR], table["rating"]),
        {"pandas": pivot},
        same=lambda matrices: matrices[0],
        cause="Half sorts the rows to merge repeated pairs, which pivot refuses.",
    )
    yield Contest(
        "recommend.random_split",
        lambda: recommend.random_split(table, random_state=0),
        {"scikit-learn": lambda: train_test_split(table, test_size=0.2, random_state=0)},
        same=sizes,
    )
    yield Contest(
        "recommend.time_split",
        lambda: recommend.time_split(table),
        {
            "scikit-learn": lambda: train_test_split(
                table.sort_values("timestamp"), test_size=0.2, shuffle=False
            )
        },
        same=sizes,
    )
    yield Contest(
        "recommend.ndcg_at_k",
        lambda: recommend.ndcg_at_k(ranked, relevant),
        {"scikit-learn": lambda: metrics.ndcg_score(marks, falling, k=10, ignore_ties=True)},
    )
    for name, arguments in {
        "precision_at_k": (ranked, relevant),
        "recall_at_k": (ranked, relevant),
        "coverage": ([relevant], ranked),
        "retrieve_and_rank": ([ranked, relevant], relevant[:50], float, 10),
        "synthetic_ratings": (side, side, m),
    }.items():
        yield Contest(f"recommend.{name}", partial(getattr(recommend, name), *arguments))
