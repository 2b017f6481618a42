"""Mini-batch k-means: the two steps of k-means, on a few random examples at a time."""

from typing import Any, Self

import numpy as np

from tfml._base.chunks import Chunks
from tfml._base.progress import progress_bar
from tfml._base.validation import Seed, as_matrix, check_integer, check_number, generator
from tfml.cluster.kmeans._fast.chunked import labels, mean_error, sample_size, sample_to_start_from
from tfml.cluster.kmeans._fast.distances import closest
from tfml.cluster.kmeans.estimator import KMeans
from tfml.cluster.kmeans.lecture import distortion, minibatch_step
from tfml.similarity.tables import refuse_distance_table


def _step(
    batch: np.ndarray, centroids: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    return minibatch_step.unchecked(batch, centroids, counts, idx=closest(batch, centroids))


class MiniBatchKMeans(KMeans):
    """K-means by ``minibatch_step``, for data that is very large or that arrives in pieces.

    It starts from ``KMeans`` on a sample, so a cluster that is too small to be sampled is missed.

    Parameters
    ----------
    n_clusters : int
        K, the number of clusters.
    init : {"k-means++", "random"} or array of shape (K, n)
        As in ``KMeans``, for the start.
    n_init : int or "auto"
        As in ``KMeans``, for the start.
    batch_size : int
        The number of random examples in a step.
    max_iter : int
        The most passes over X.
    tol : float
        It stops when a step's mean squared movement is below ``tol`` times the distortion.
    random_state : int, Generator or None
        The same number gives the same result.

    Attributes
    ----------
    cluster_centers_, labels_, distortion_, inertia_, converged_ : as in ``KMeans``
    counts_ : array of shape (K,)
        How many examples each centroid has been given.
    n_iter_ : int
        The number of batches.

    Examples
    --------
    >>> model = MiniBatchKMeans(2, init=[[0], [10]]).partial_fit([[1], [9]])
    >>> model.partial_fit([[3]]).cluster_centers_.ravel()
    array([2., 9.])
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
        """Cluster the rows of X.

        Parameters
        ----------
        X : array of shape (m, n)
            One example in each row. It may be memory-mapped, or a Dask array or frame.
        y : None
            It is ignored.

        Returns
        -------
        self : MiniBatchKMeans
            The fitted model.
        """
        refuse_distance_table(X)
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
            movement = ((centroids - before) ** 2).sum(axis=1) @ counts / counts.sum()
            n_steps += 1
            if converged := bool(movement <= tol * cost):
                break
        self._keep(data if data.too_large else pool, centroids, counts, n_steps, converged)
        self._note_columns(X, data.shape[1])
        return self

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Learn from one more piece. ``labels_`` and ``distortion_`` then describe that piece.

        The first piece places the centroids, so it should be a fair sample of the whole.

        Parameters
        ----------
        X : array of shape (m, n)
            One example in each row.
        y : None
            It is ignored.

        Returns
        -------
        self : MiniBatchKMeans
            The model, after one more step.
        """
        if self.__sklearn_is_fitted__():
            values = self._new_matrix(X)
            centroids, counts = _step(values, self.cluster_centers_, self.counts_)
            self._keep(values, centroids, counts, self.n_iter_ + 1, converged=False)
            return self
        refuse_distance_table(X)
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
        init = self.init if given is None else given
        start = KMeans(K, init=init, n_init=self.n_init, tol=1e-4, random_state=rng).fit(values)
        counts = np.bincount(start.labels_, minlength=K).astype(float)
        return start.cluster_centers_, counts, start.distortion_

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
            idx = closest(X, centroids)
            cost = distortion.unchecked(X, idx, centroids)
        self.cluster_centers_, self.labels_, self.distortion_ = centroids, idx, cost
        self.counts_, self.n_iter_, self.converged_ = counts, n_steps, converged
        self._n_examples = X.shape[0]
