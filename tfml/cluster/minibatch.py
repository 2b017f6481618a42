"""Mini-batch k-means: the two steps of k-means, on a few random examples at a time."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.chunks import Chunks
from tfml._base.progress import progress_bar
from tfml._base.validation import Seed, as_matrix, as_vector, check_integer, check_number, generator
from tfml.cluster.kmeans.chunked import labels, mean_error, sample_size, sample_to_start_from
from tfml.cluster.kmeans.estimator import KMeans
from tfml.cluster.kmeans.steps import (
    closest,
    cluster_means,
    cluster_sums,
    examples_and_centroids,
    squared_distance,
    squared_errors,
)


def minibatch_step(
    batch: ArrayLike, centroids: ArrayLike, counts: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """Assign a batch (b, n), and make each centroid the mean of all that it has ever been given.

    ``counts`` (K,) is how many examples that was before. Returns the new centroids and counts.
    """
    batch, centroids = examples_and_centroids(batch, centroids)
    return _step(batch, centroids, as_vector(counts, "counts", length=len(centroids)))


def _step(
    batch: np.ndarray, centroids: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    idx, K = closest(batch, centroids), len(centroids)
    counts = counts + np.bincount(idx, minlength=K)
    pulls = cluster_sums(batch - centroids.take(idx, axis=0), idx, K)
    return centroids + cluster_means(pulls, counts), counts


class MiniBatchKMeans(KMeans):
    """K-means for data that is very large, or that arrives in pieces (``partial_fit``).

    It starts from ``KMeans`` on a sample, with ``init`` and ``n_init``. Then it takes batches of
    ``batch_size`` until a step's mean squared movement is below ``tol`` times the distortion, or
    for at most ``max_iter`` passes over X.

    Beside the attributes of ``KMeans`` it has ``counts_``, the examples that each centroid has
    seen. ``n_iter_`` counts batches.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        batch_size: int = 1024,
        max_iter: int = 100,
        tol: float = 3e-6,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of X (m, n). ``y`` is ignored."""
        data, K = self._training_chunks(X), check_integer("n_clusters", self.n_clusters)
        size, tol = check_integer("batch_size", self.batch_size), check_number("tol", self.tol)
        max_iter, rng = check_integer("max_iter", self.max_iter), generator(self.random_state)
        if data.too_large:  # One random row at a time is the slowest way to read a disk.
            pool = sample_to_start_from(data, K, max(sample_size(K, data.shape[1]), size), rng)
        else:
            pool = data.whole()
        centroids, counts, cost = self._start(X, pool, rng)
        size, n_steps, converged = min(size, len(pool)), 0, False
        for _ in progress_bar(range(max_iter * len(pool) // size), description="Mini-batches"):
            batch = pool.take(rng.choice(len(pool), size, replace=False, shuffle=False), axis=0)
            before, (centroids, counts) = centroids, _step(batch, centroids, counts)
            movement = squared_distance(centroids, before) @ counts / counts.sum()
            n_steps += 1
            if converged := bool(movement <= tol * cost):
                break
        self._keep(data if data.too_large else pool, centroids, counts, n_steps, converged)
        self._note_columns(X, data.shape[1])
        return self

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Learn from one more piece. ``labels_`` and ``distortion_`` then describe that piece.

        The first piece places the centroids, so it should be a fair sample of the whole.
        """
        if self.__sklearn_is_fitted__():
            values = self._new_matrix(X)
            centroids, counts = _step(values, self.cluster_centers_, self.counts_)
            self._keep(values, centroids, counts, self.n_iter_ + 1, converged=False)
            return self
        values = as_matrix(X)
        centroids, counts, _ = self._start(X, values, generator(self.random_state))
        self._keep(values, *_step(values, centroids, 0 * counts), 1, converged=False)
        self._note_columns(X, values.shape[1])
        return self

    def _start(
        self, X: Any, values: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """The centroids, counts and distortion of k-means on enough rows to place them roughly."""
        K = check_integer("n_clusters", self.n_clusters)
        given, size = self._given_centroids(X, K, values.shape[1]), max(3000, 30 * K)
        if len(values) > 2 * size:
            values = sample_to_start_from(Chunks(values), K, size, rng)
        start = KMeans(K, init=self.init if given is None else given, n_init=self.n_init)
        best = start._best_in_memory(values, K, given, rng, (start.max_iter, 1e-4))
        return best.centroids, best.counts, best.distortion

    def _keep(
        self,
        X: np.ndarray | Chunks,
        centroids: np.ndarray,
        counts: np.ndarray,
        n_steps: int,
        converged: bool,
    ) -> None:
        if isinstance(X, Chunks):
            cost, idx = mean_error(X, centroids), labels(X, centroids, np.int32)
        else:
            idx = closest(X, centroids).astype(np.intp)
            cost = float(squared_errors(X, idx, centroids).mean())
        self.cluster_centers_, self.labels_, self.distortion_ = centroids, idx, cost
        self.counts_, self.n_iter_, self.converged_ = counts, n_steps, converged
        self._n_examples = X.shape[0]
