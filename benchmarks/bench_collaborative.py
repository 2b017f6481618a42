"""CollaborativeFilter beside Surprise's SVD, tuned."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import surprise

import tfml.backend  # noqa: F401 (loaded before any clock starts, as Surprise is)
from benchmarks.harness import Row, cold, warm
from benchmarks.rating_sets import PAIR, real_sets, split
from tfml.recommend import CollaborativeFilter, rmse, synthetic_ratings

PEER = "Surprise, tuned"
SETUP = """
from benchmarks.rating_sets import PAIR, load_ratings, split
from tfml.backend import tf
from tfml.recommend import CollaborativeFilter
train, _ = split(load_ratings())
"""


def compare(name: str, ratings: pd.DataFrame, in_depth: bool = False) -> Iterator[Row]:
    train, test = split(ratings)
    reader = surprise.Reader(rating_scale=(train["rating"].min(), train["rating"].max()))
    # Surprise's own reading of the table is not timed; ours is.
    known = surprise.Dataset.load_from_df(train[[*PAIR, "rating"]], reader).build_full_trainset()
    peer = surprise.SVD(n_epochs=60, lr_all=0.01, reg_all=0.1, random_state=0)
    model, rows = CollaborativeFilter(random_state=0), list(test[PAIR].itertuples(index=False))

    fit, _ = warm(lambda: model.fit(train[PAIR], train["rating"]), repeats=3)
    peer_fit, _ = warm(lambda: peer.fit(known), repeats=3)
    predict, ours = warm(lambda: model.predict(test[PAIR]))
    peer_predict, theirs = warm(lambda: [peer.predict(*row).est for row in rows], repeats=1)
    errors = [f"RMSE {rmse(test['rating'], each):.4f}" for each in (ours, theirs)]
    yield Row(f"Fit, {name}", fit, PEER, peer_fit, *errors)
    if in_depth:
        first = cold(SETUP, "CollaborativeFilter().fit(train[PAIR], train['rating'])")
        yield Row("First fit in a process, tracing included", first, PEER, peer_fit)
        yield Row(f"Predict {len(test):,} ratings", predict, PEER, peer_predict)
        one, _ = warm(lambda: model.recommend(1), repeats=50)
        peer_one, _ = warm(lambda: sorted(peer.predict(1, i).est for i in model.items_.tolist()))
        yield Row("One user's top 10", one, PEER, peer_one)
        lectured = CollaborativeFilter.as_lectured(random_state=0)
        seconds, _ = warm(lambda: lectured.fit(train[PAIR], train["rating"]), repeats=0)
        error = rmse(test["rating"], lectured.predict(test[PAIR]))
        yield Row("Fit, `as_lectured()`", seconds, quality=f"RMSE {error:.4f}")


def run(data: Path | None) -> Iterator[Row]:
    for name, ratings, _ in real_sets(data):
        yield from compare(name, ratings, in_depth=name == "shipped")
        if name != "shipped":
            sparse = ratings.sample(frac=0.15, random_state=0)
            yield from compare(
                f"15% of {name}, 1 to 10", sparse.assign(rating=2 * sparse["rating"])
            )
    made_up = synthetic_ratings(20_000, 10_000, 120_000, scale=(-10, 10), random_state=100)
    yield from compare("synthetic, 6 ratings a user, -10 to 10", made_up)
    made_up = synthetic_ratings(2000, 1000, 150_000, scale=(0, 100), noise=0.3, random_state=101)
    yield from compare("synthetic, little noise, 0 to 100", made_up)
