"""Samples, labels and costs for an X that is read a piece at a time."""

from functools import partial
from operator import add

import numpy as np

from tfml._base.chunks import Chunks
from tfml.cluster.kmeans._fast.close_calls import closest
from tfml.cluster.kmeans.checks import distinct_rows
from tfml.cluster.kmeans.lecture import distortion

HELD = 2**21  # Numbers held in memory at once, as a sample or as the examples near a border.


def sample_to_start_from(data: Chunks, K: int, size: int, rng: np.random.Generator) -> np.ndarray:
    """Random rows, among them K distinct ones if X has that many."""
    sample = data.sample(size, rng)
    if len(distinct_rows(sample, K)) == K:
        return sample
    rare = data.reduce(partial(distinct_rows, K=K), lambda *two: distinct_rows(np.vstack(two), K))
    return np.vstack([sample, rare])


def sample_size(K: int, n: int) -> int:
    return max(min(100_000, HELD // n), 30 * K)


def labels(data: Chunks, centroids: np.ndarray, dtype: type = np.intp) -> np.ndarray:
    return data.map(partial(closest, centroids=centroids), dtype=dtype)


def mean_error(data: Chunks, centroids: np.ndarray) -> float:
    """J, with each example at its closest centroid."""

    def total(X: np.ndarray) -> np.ndarray:
        return len(X) * np.array([distortion.unchecked(X, closest(X, centroids), centroids), 1])

    error, m = data.reduce(total, add)
    return float(error / m)
