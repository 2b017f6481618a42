"""The recommenders on ten million ratings, and on a million items."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import tfml.backend  # noqa: F401 (loaded before any clock starts)
from benchmarks.harness import Row, in_new_process, warm
from benchmarks.rating_sets import PAIR
from tfml.recommend import RetrieveAndRank, synthetic_ratings

# In a process of its own, so that the peak is this fit's: libraries and the table included.
FIT = """
import resource, sys, time
from tfml.backend import tf
from tfml.recommend import CollaborativeFilter, rmse, synthetic_ratings
table = synthetic_ratings({m} // 100, {m} // 200, int({m} * 1.5), random_state=0)
train, test = table[:{m}], table[{m}:][:100_000]
assert len(train) == {m} and len(test) > 0
start = time.perf_counter()
model = CollaborativeFilter(random_state=0).fit(train[["user", "item"]], train["rating"])
seconds = time.perf_counter() - start
unit = 1 if sys.platform == "darwin" else 1024
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
print(seconds, peak / 1e9, rmse(test["rating"], model.predict(test[["user", "item"]])))
"""

# The ratings come sorted by user, and are made as they are read.
TOWERS = """
import resource, sys, time
import numpy as np, pandas as pd
from tfml.backend import tf
from tfml.recommend import TwoTower, rmse
rng, n_users, n_items = np.random.default_rng(0), 100_000, 20_000
genre, quality = rng.integers(10, size=n_items), rng.normal(3, 0.4, n_items)
taste = rng.normal(0, 0.5, (n_users, 10))
def rate(user):
    item = rng.integers(n_items, size=len(user))
    return user, item, quality[item] + taste[user, genre[item]] + rng.normal(0, 0.7, len(user))
def batches():
    return (rate(np.arange(j, j + 500).repeat({m} // n_users)) for j in range(0, n_users, 500))
types = tuple(tf.TensorSpec([None], dtype) for dtype in (tf.int64, tf.int64, tf.float64))
data = [tf.data.Dataset.from_generator(batches, output_signature=types)]
if not {streamed}:
    user, item, y = map(np.concatenate, zip(*batches()))
    data = pd.DataFrame(dict(user=user, item=item), copy=False), y
films, start = pd.DataFrame(dict(genre=pd.Categorical(genre))), time.perf_counter()
model = TwoTower(epochs=1, random_state=0).fit(*data, item_features=films)
seconds, (*pairs, y) = time.perf_counter() - start, rate(np.arange(n_users))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (sys.platform == "darwin" or 1024)
print(seconds, peak / 1e9, rmse(y, model.predict(np.column_stack(pairs))))
"""


def timed_lists(model: RetrieveAndRank, users: np.ndarray) -> tuple[np.ndarray, list[set[int]]]:
    model.recommend(users[0])
    times, lists = [], []
    for user in users:
        start = time.perf_counter()
        found = model.recommend(user, 10)
        times.append(time.perf_counter() - start)
        lists.append(set(found["item"]))
    return np.array(times), lists


def run(data: Path | None) -> Iterator[Row]:
    for m, streamed in (1_000_000, True), (3_000_000, True), (3_000_000, False):
        seconds, peak, error = in_new_process(TOWERS.format(m=m, streamed=streamed))
        task = f"TwoTower, one epoch, {m:,} ratings {'streamed' if streamed else 'in memory'}"
        yield Row(task, seconds, quality=f"RMSE {error:.3f}; peak {peak:.2f} GB")
    for m in 1_000_000, 10_000_000:
        seconds, peak, error = in_new_process(FIT.format(m=m))
        quality = f"RMSE {error:.3f}; peak {peak:.1f} GB"
        yield Row(f"CollaborativeFilter fit, {m:,} ratings", seconds, quality=quality)

    table = synthetic_ratings(50_000, 1_000_000, 3_000_000, random_state=0)
    model = RetrieveAndRank(random_state=0)
    seconds, _ = warm(lambda: model.fit(table[PAIR], table["rating"]), repeats=0)
    yield Row(f"RetrieveAndRank fit, 1,000,000 items, {len(table):,} ratings", seconds)
    users = model.users_[:: len(model.users_) // 100]
    times, found = timed_lists(model, users)
    full_times, best = timed_lists(model.set_params(n_candidates=None), users)
    kept = np.mean([len(a & b) / 10 for a, b in zip(found, best, strict=True)])
    quality = f"keeps {kept:.1%} of the top 10; slowest {times.max() * 1000:.1f} ms"
    medians = float(np.median(times)), float(np.median(full_times))
    yield Row("One user's top 10 of them", medians[0], "Ranking them all", medians[1], quality)
