"""Mini-batch k-means: the two steps of k-means, on a few random examples at a time."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.progress import progress_bar
from tfml._base.validation import Seed, as_matrix, as_vector, check_integer, check_number, generator
from tfml.cluster.kmeans.estimator import KMeans
from tfml.cluster.kmeans.seeding import check_cluster_count
from tfml.cluster.kmeans.steps import (
    cluster_means,
    cluster_sums,
    distortion,
    examples_and_centroids,
    find_closest_centroids,
    squared_distance,
)


def minibatch_step(
    batch: ArrayLike, centroids: ArrayLike, counts: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """Assign a batch (b, n), and make each centroid the mean of all that it has ever been given.

    ``counts`` (K,) is how many examples that was before. Returns the new centroids and counts.
    """
    batch, centroids = examples_and_centroids(batch, centroids)
    idx, K = find_closest_centroids(batch, centroids), len(centroids)
    counts = as_vector(counts, "counts", length=K) + np.bincount(idx, minlength=K)
    return centroids + cluster_means(cluster_sums(batch - centroids[idx], idx, K), counts), counts


def _sample(X: np.ndarray, K: int, rng: np.random.Generator) -> np.ndarray:
    """Enough rows of X for k-means to find about where its K centroids belong."""
    size = max(3000, 30 * K)
    if len(X) <= 2 * size:
        return X
    sample = X[rng.choice(len(X), size, replace=False)]
    try:
        check_cluster_count(sample, K)
    except ValueError:  # Nearly all the rows are repeats, and the sample missed the rest.
        return X
    return sample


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
        values, rng, tol = as_matrix(X), generator(self.random_state), check_number("tol", self.tol)
        size = min(check_integer("batch_size", self.batch_size), len(values))
        most_steps = check_integer("max_iter", self.max_iter) * len(values) // size
        centroids, counts, cost = self._start(X, values, rng)
        n_steps, converged = 0, False
        for _ in progress_bar(range(most_steps), description="Mini-batches"):
            batch = values[rng.choice(len(values), size, replace=False)]
            before, (centroids, counts) = centroids, minibatch_step(batch, centroids, counts)
            movement = squared_distance(centroids, before) @ counts / counts.sum()
            n_steps += 1
            if converged := bool(movement <= tol * cost):
                break
        self._keep(values, centroids, counts, n_steps, converged)
        self._note_columns(X, values.shape[1])
        return self

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Learn from one more piece. ``labels_`` and ``distortion_`` then describe that piece.

        The first piece places the centroids, so it should be a fair sample of the whole.
        """
        if self.__sklearn_is_fitted__():
            values = self._new_matrix(X)
            centroids, counts = minibatch_step(values, self.cluster_centers_, self.counts_)
            self._keep(values, centroids, counts, self.n_iter_ + 1, converged=False)
            return self
        values = as_matrix(X)
        centroids, counts, _ = self._start(X, values, generator(self.random_state))
        self._keep(values, *minibatch_step(values, centroids, 0 * counts), 1, converged=False)
        self._note_columns(X, values.shape[1])
        return self

    def _start(
        self, X: Any, values: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """The centroids, counts and distortion of k-means on a sample."""
        K = check_cluster_count(values, self.n_clusters, "n_clusters")
        given = self._given_centroids(X, K, values.shape[1])
        init = self.init if given is None else given
        start = KMeans(K, init=init, n_init=self.n_init, tol=1e-4, random_state=rng)
        start.fit(_sample(values, K, rng))
        counts = np.bincount(start.labels_, minlength=K).astype(float)
        return start.cluster_centers_, counts, start.distortion_

    def _keep(
        self,
        values: np.ndarray,
        centroids: np.ndarray,
        counts: np.ndarray,
        n_steps: int,
        converged: bool,
    ) -> None:
        labels = find_closest_centroids(values, centroids)
        self.distortion_ = distortion(values, labels, centroids)
        self.cluster_centers_, self.labels_, self.counts_ = centroids, labels, counts
        self.n_iter_, self.converged_ = n_steps, converged
