"""Fits on more data than the workers may hold, and on a memory-mapped file, with their peak memory.

It writes a temporary file of 2.6 GB, and reads the workers' peaks from Linux's /proc.
"""

import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import dask.array as da
import dask_ml.cluster
import dask_ml.decomposition
import numpy as np
from distributed import Client, LocalCluster
from sklearn.decomposition import IncrementalPCA

from benchmarks.harness import Row
from tfml.anomaly import GaussianAnomalyDetector
from tfml.cluster import KMeans, distortion, find_closest_centroids
from tfml.pca import PCA

CHUNK, CHUNKS, FEW_CHUNKS, WIDTH, K = 50_000, 200, 6, 32, 8
LIMIT = 400e6  # Bytes for each of the two workers.
MODELS = {
    "KMeans": lambda: KMeans(K, random_state=0),
    "Detector": GaussianAnomalyDetector,
    "PCA": lambda: PCA(4),
}


def run(data: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "X.bin")
        write_blobs(path)
        mapped = np.memmap(path, float, "r", shape=(CHUNK * CHUNKS, WIDTH))
        few = mapped[: CHUNK * FEW_CHUNKS]
        with two_workers(LIMIT) as cluster, Client(cluster) as client:
            yield from on_workers(client, from_disk(path, CHUNKS))
        with two_workers(8 * LIMIT) as cluster, Client(cluster):  # dask-ml needs the room.
            yield from beside_dask_ml(from_disk(path, FEW_CHUNKS), np.array(few))
        for name, model in MODELS.items():
            seconds, peak = traced(partial(model().fit, mapped))
            yield Row(
                f"{name}, memmap, {size(mapped)}", seconds, quality=f"peak {peak / 1e6:.1f} MB"
            )
        yield versus(
            "PCA, memmap", PCA(4), "IncrementalPCA", IncrementalPCA(4, batch_size=CHUNK), few
        )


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


def two_workers(limit: float) -> LocalCluster:
    return LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        memory_limit=limit,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


def on_workers(client: Client, X: da.Array) -> Iterator[Row]:
    def peak() -> int:
        """This process's highest resident memory since the last call, in bytes."""
        with open("/proc/self/status") as status, open("/proc/self/clear_refs", "w") as reset:
            highest = next(int(line.split()[1]) for line in status if "VmHWM" in line)
            reset.write("5")
        return 1024 * highest

    seconds = timed(X.sum().compute)
    yield Row(f"Dask's own sum, {size(X)}", seconds, quality=megabytes(client.run(peak)))
    for name, model in MODELS.items():
        seconds = timed(partial(model().fit, X))
        yield Row(f"{name}, Dask, {size(X)}", seconds, quality=megabytes(client.run(peak)))


def megabytes(peaks: dict[str, int]) -> str:
    return f"peak {max(peaks.values()) / 1e6:.0f} MB a worker"


def beside_dask_ml(X: da.Array, values: np.ndarray) -> Iterator[Row]:
    for model in PCA(1), dask_ml.decomposition.PCA(1):  # The workers import both libraries.
        model.fit(X)
    peer = dask_ml.cluster.KMeans(K, random_state=0)
    yield versus("KMeans, Dask", MODELS["KMeans"](), "dask-ml", peer, X, values)
    peer = dask_ml.decomposition.PCA(4, random_state=0)
    yield versus("PCA, Dask", MODELS["PCA"](), "dask-ml", peer, X, values)
    for name, model in MODELS.items():
        seconds, in_memory = (timed(partial(model().fit, each)) for each in (X, values))
        yield Row(f"{name}, Dask, {size(X)}", seconds, "tfml in memory", in_memory)


def versus(task: str, ours: Any, name: str, theirs: Any, X: Any, values: Any = None) -> Row:
    values = X if values is None else values
    seconds, peer_seconds = (timed(partial(model.fit, X)) for model in (ours, theirs))
    qualities = quality(ours, values), quality(theirs, values)
    return Row(f"{task}, {size(X)}", seconds, name, peer_seconds, *qualities)


def quality(model: Any, X: np.ndarray) -> str:
    if hasattr(model, "components_"):
        return f"keeps {(X @ model.components_.T).var(axis=0).sum() / X.var(axis=0).sum():.3%}"
    centroids = model.cluster_centers_
    return f"J {distortion(X, find_closest_centroids(X, centroids), centroids):.5g}"


def size(X: Any) -> str:
    return f"{X.shape[0]:,} × {X.shape[1]} ({X.nbytes / 1e9:.2g} GB)"


def timed(call: Callable[[], Any]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def traced(call: Callable[[], Any]) -> tuple[float, int]:
    """Its time, and the most memory that it allocated. The file's cached pages do not count."""
    tracemalloc.start()
    seconds, peak = timed(call), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak
