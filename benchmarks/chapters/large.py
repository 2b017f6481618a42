"""Large jobs, with their peak memory. It writes 2.6 GB to a temporary file, and needs Linux."""

import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import dask.array as da
import dask.bag
import dask_ml.cluster
import dask_ml.decomposition
import numpy as np
from distributed import Client
from sklearn.decomposition import IncrementalPCA

from benchmarks.job import Job, python
from tests.workers import local_cluster
from tfml.anomaly import GaussianAnomalyDetector
from tfml.cluster import KMeans
from tfml.itemsets import fp_growth, pfp
from tfml.pca import PCA

CHUNK, CHUNKS, WIDTH, K = 50_000, 200, 32, 8
MODELS = [KMeans(K, random_state=0), GaussianAnomalyDetector(), PCA(4)]

# In a process of its own, so that the peak is this fit's, with the libraries and the table.
RECOMMENDER = """
from tfml.backend import tf
from tfml.recommend import *
table = synthetic_ratings({users}, {items}, {ratings}, random_state=0)
X, y = table[["user", "item"]], table["rating"]
stream = lambda: tf.data.Dataset.from_tensor_slices((X["user"], X["item"], y)).batch(50_000)
{fit}
print(next(int(line.split()[1]) // 1000 for line in open("/proc/self/status") if "VmHWM" in line))
"""


def jobs(data: Path | None) -> Iterator[Job]:
    with tempfile.TemporaryDirectory() as folder:
        write_blobs(path := Path(folder, "X.bin"))
        mapped = np.memmap(path, float, "r", shape=(CHUNK * CHUNKS, WIDTH))
        for model in MODELS:
            yield once(model, "memmap, 2.6 GB", lambda m=model: allocated(m, mapped), "MB")
        yield beside(
            PCA(4), "memmap", mapped[:300_000], sklearn=IncrementalPCA(4, batch_size=CHUNK)
        )
        with local_cluster(memory_limit=400e6) as client:
            lazy = from_disk(path, CHUNKS)
            for model in MODELS:
                yield once(
                    model, "Dask, 2.6 GB", lambda m=model: worker_peak(client, m, lazy), "MB"
                )
        with local_cluster(memory_limit=3200e6):  # dask-ml needs the room.
            few, peer = from_disk(path, 6), dask_ml.cluster.KMeans(K, random_state=0)
            yield beside(MODELS[0], "Dask", few, **{"dask-ml": peer})
            yield beside(PCA(4), "Dask", few, **{"dask-ml": dask_ml.decomposition.PCA(4)})
            yield parallel_itemsets(Path(folder))
    yield recommender("CollaborativeFilter", "(random_state=0).fit(X, y)", 100_000, 50_000, 10**7)
    yield recommender("RetrieveAndRank", "(random_state=0).fit(X, y)", 50_000, 10**6, 3 * 10**6)
    yield recommender("TwoTower", "(epochs=1, random_state=0).fit(stream())", 10**5, 20_000, 10**6)


def once(model: Any, given: str, run: Callable[[], float], quality: str) -> Job:
    return Job(f"`{type(model).__name__}`", given, lambda _: run(), quality=quality, runs=1)


def beside(ours: Any, kind: str, X: Any, **peers: Any) -> Job:
    runs = {name: lambda _, peer=peer: peer.fit(X) for name, peer in peers.items()}
    given = f"{kind}, {X.nbytes / 1e6:.0f} MB"
    return Job(f"`{type(ours).__name__}`", given, lambda _: ours.fit(X), runs, runs=3, budget=8)


def recommender(name: str, fit: str, users: int, items: int, ratings: int) -> Job:
    code = RECOMMENDER.format(fit=name + fit, users=users, items=items, ratings=ratings)
    given = f"{ratings:,} ratings, {items:,} items"
    return Job(f"`{name}`", given, lambda _: python("-c", code), quality="MB", runs=1)


def write_blobs(path: Path) -> None:
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(K, WIDTH))
    with path.open("wb") as handle:
        for _ in range(CHUNKS):
            (centres[rng.integers(K, size=CHUNK)] + 3 * rng.random((CHUNK, WIDTH))).tofile(handle)


def from_disk(path: Path, chunks: int) -> da.Array:
    def read(block_id: tuple[int, int]) -> np.ndarray:
        count = CHUNK * WIDTH
        return np.fromfile(path, count=count, offset=8 * count * block_id[0]).reshape(CHUNK, WIDTH)

    return da.map_blocks(read, chunks=((CHUNK,) * chunks, (WIDTH,)), meta=np.empty((0, 0)))


def allocated(model: Any, X: np.ndarray) -> float:
    """The most megabytes that the fit holds. The file's cached pages do not count."""
    tracemalloc.start()
    model.fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6, 1)


def worker_peak(client: Client, model: Any, X: da.Array) -> float:
    """The most megabytes that a worker holds during the fit, with its libraries."""

    def since_last_call() -> int:
        with open("/proc/self/status") as status, open("/proc/self/clear_refs", "w") as reset:
            kilobytes = next(int(line.split()[1]) for line in status if "VmHWM" in line)
            reset.write("5")
        return kilobytes // 1000

    client.run(since_last_call)
    model.fit(X)
    return max(client.run(since_last_call).values())


def parallel_itemsets(folder: Path) -> Job:
    """Ten items a basket on average, of 5,000 with a long tail. Both read the same text files."""
    rng, paths = np.random.default_rng(0), [folder / f"{k}.txt" for k in range(4)]
    for path in paths:
        ends = rng.geometric(0.1, 100_000).cumsum()
        baskets = np.split((5000 * rng.random(ends[-1]) ** 4).astype(int), ends[:-1])
        path.write_text("".join(" ".join(map(str, basket.tolist())) + "\n" for basket in baskets))

    def in_one_process(_: int) -> Any:
        return fp_growth((row.split() for p in paths for row in p.read_text().splitlines()), 0.001)

    bag, peers = dask.bag.read_text(paths).map(str.split), {"`fp_growth`": in_one_process}
    return Job("`pfp`", "400,000 baskets", lambda _: pfp(bag, 0.001), peers, "sets", len, 2, 10)
