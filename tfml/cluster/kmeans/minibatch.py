"""Mini-batch k-means: the two steps of k-means, on a few random examples at a time."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from tfml._base.chunks import Chunks
from tfml._base.labels import row_weights
from tfml._base.progress import progress_bar
from tfml._base.validation import Seed, check_integer, check_number, generator
from tfml.cluster.groups import first_distinct_rows, first_distinct_sparse
from tfml.cluster.kmeans._fast.chunked import (
    labels,
    sample_size,
    sample_to_start_from,
    worst_served,
)
from tfml.cluster.kmeans._fast.distances import closest
from tfml.cluster.kmeans.assignment import assigned
from tfml.cluster.kmeans.estimator import KMeans
from tfml.cluster.kmeans.lecture import cluster_sums, draw_by_weight, minibatch_step
from tfml.cluster.kmeans.refinement import cheapest_merges, refine
from tfml.cluster.kmeans.runs import Clustering, Weights, divisors
from tfml.cluster.kmeans.sparse import SparseExamples
from tfml.similarity.sparse import Points, as_points, dense_rows, is_sparse, rows_of
from tfml.similarity.tables import refuse_distance_table

_WORST = 2000  # So many of the worst-served examples are searched for a cluster that was missed.


def _step(
    batch: Points, centroids: np.ndarray, counts: np.ndarray, weights: Weights = None
) -> tuple[np.ndarray, np.ndarray]:
    """``minibatch_step``, which is restated here for a sparse or a weighted batch."""
    K = len(centroids)
    if is_sparse(batch):
        examples = SparseExamples(batch, weights)
        idx = examples.closest(centroids)[0]
        pulls = examples.sums(idx, K) - np.bincount(idx, weights, K)[:, None] * centroids
    elif weights is not None:
        idx = closest(batch, centroids)
        pulls = cluster_sums.unchecked(weights[:, None] * (batch - centroids[idx]), idx, K)
    else:
        return minibatch_step.unchecked(batch, centroids, counts, idx=closest(batch, centroids))
    counts = counts + np.bincount(idx, weights, K)
    return centroids + pulls / divisors(counts), counts


def _batches(m: int, size: int, weights: Weights, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """The rows of each batch. A heavy row comes up more often, and so needs no weight in a step."""
    while True:
        if weights is None:
            yield rng.choice(m, size, replace=False, shuffle=False)
        else:  # A draw reads all the weights, so a whole pass is drawn at once.
            yield from draw_by_weight.unchecked(weights, m // size * size, rng).reshape(-1, size)


def _make_room(
    piece: Points, centroids: np.ndarray, counts: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Merge two clusters to free a centroid for a new crowd in this piece, while that lowers J."""
    centroids, counts = centroids.copy(), counts.copy()
    for _ in range(len(centroids) - 1):
        idx, errors = assigned(piece, centroids)
        # A centroid that was just freed has no past, and must not be merged away again.
        sizes = np.where(counts, counts, np.bincount(idx, weights, len(counts)))
        cost, a, b = cheapest_merges(centroids, sizes)[0]
        if cost >= weights @ errors:
            break
        # The crowd lies towards the worst-served example. A few steps find its middle.
        worst = (errors * (weights > 0)).argmax(axis=0, keepdims=True)
        new = (dense_rows(piece, worst) + centroids[idx[worst]]) / 2
        for _ in range(3):
            if (crowd := weights * (assigned(piece, new)[1] < errors)).any():
                new = (crowd @ piece)[None] / crowd.sum()
        if cost >= weights @ np.maximum(errors - assigned(piece, new)[1], 0):
            break
        counts[a] += counts[b]
        centroids[a] += (centroids[b] - centroids[a]) * counts[b] / (counts[a] or 1)
        centroids[b], counts[b] = new[0], 0
    return centroids, counts


class MiniBatchKMeans(KMeans):
    """K-means by ``minibatch_step``, for data that is very large or that arrives in pieces.

    It starts from ``KMeans`` on a sample. After k-means++, a cluster that the sample missed is
    found among the worst-served examples, by merging and splitting as in ``KMeans``.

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
        How many examples each centroid has been given, or their total weight.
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

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X.

        Parameters
        ----------
        X : array of shape (m, n)
            One example in each row. It may be sparse, memory-mapped, or a Dask array or frame.
        y : None
            It is ignored.
        sample_weight : array of shape (m,), optional
            How much each row counts: a weight of 3 is like three copies. X must then fit in memory.

        Returns
        -------
        self : MiniBatchKMeans
            The fitted model.
        """
        data = self._training_data(X)
        K, rng = check_integer("n_clusters", self.n_clusters), generator(self.random_state)
        size, tol = check_integer("batch_size", self.batch_size), check_number("tol", self.tol)
        max_iter = check_integer("max_iter", self.max_iter)
        weights, total_weight = self._training_weights(sample_weight, X, data)
        on_disk = isinstance(data, Chunks) and data.too_large
        if on_disk:  # One random row at a time is the slowest way to read a disk.
            pool = sample_to_start_from(data, K, max(sample_size(K, data.shape[1]), size), rng)
        else:
            pool = data.whole() if isinstance(data, Chunks) else data
        start, sample = self._start(X, pool, weights, rng)
        m, size = pool.shape[0], min(size, pool.shape[0])
        ends = {}  # The labels and the counts that go with each J.

        def run(centroids: np.ndarray) -> Clustering:
            counts = np.bincount(assigned(sample, centroids)[0], minlength=K).clip(min=1.0)
            n_steps, converged, batches = 0, False, _batches(m, size, weights, rng)
            for _ in progress_bar(range(max_iter * m // size), description="Mini-batches"):
                batch = rows_of(pool, next(batches))
                before, (centroids, counts) = centroids, _step(batch, centroids, counts)
                movement = ((centroids - before) ** 2).sum(axis=1) @ counts / counts.sum()
                n_steps += 1
                if converged := bool(movement <= tol * start.distortion_):
                    break
            if on_disk:
                total, _, worst = worst_served(data, centroids, centroids, _WORST)
                idx, J, shares = None, total / data.shape[0], None
            else:
                idx, errors = assigned(pool, centroids)
                J = float(np.average(errors, weights=weights))
                rows = (errors if weights is None else errors * (weights > 0)).argpartition(
                    -min(m, _WORST)
                )[-_WORST:]
                rows = rows if weights is None else rows[weights[rows] > 0]
                worst, shares = pool[rows], None if weights is None else weights[rows]
            ends[J], worst_idx = (idx, counts), assigned(worst, centroids)[0]
            whole = data.shape[0] if weights is None else weights.sum()
            sizes = np.maximum(counts * whole / counts.sum(), np.bincount(worst_idx, shares, K))
            return Clustering(centroids, sizes, J, worst, worst_idx, n_steps, converged, shares)

        best = run(start.cluster_centers_)
        best = refine(best, run) if self._spreads() else best
        idx, counts = ends[best.distortion]
        self.counts_ = counts * (total_weight / data.shape[0])  # A draw is worth the mean weight.
        self.labels_ = labels(data, best.centroids, np.int32) if idx is None else idx
        self.cluster_centers_, self.distortion_ = best.centroids, best.distortion
        self.n_iter_, self.converged_, self._n_examples = best.n_iter, best.converged, total_weight
        self._note_columns(X, data.shape[1])
        return self

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from one more piece. ``labels_`` and ``distortion_`` then describe that piece.

        The whole piece makes one step. The pieces may come in any order: after k-means++, two
        clusters merge to make room for a crowd that comes late.

        Parameters
        ----------
        X : array of shape (m, n)
            One example in each row.
        y : None
            It is ignored.
        sample_weight : array of shape (m,), optional
            How much each row counts: a weight of 3 is like three copies.

        Returns
        -------
        self : MiniBatchKMeans
            The model, after one more step.
        """
        K = check_integer("n_clusters", self.n_clusters)
        if fitted := self.__sklearn_is_fitted__():
            values, centroids, counts = self._new_points(X), self.cluster_centers_, self.counts_
            if len(centroids) != K:
                raise ValueError(
                    f"n_clusters is now {K}, but the model has {len(centroids)} centroids. "
                    "Call fit to start again."
                )
        else:
            refuse_distance_table(X)
            values, counts = as_points(X), np.zeros(K)
        weights = row_weights(sample_weight, X, values.shape[0])
        shares = np.ones(values.shape[0]) if weights is None else weights
        if not fitted:
            start, _ = self._start(X, values, weights, generator(self.random_state))
            centroids = start.cluster_centers_
        elif self._spreads():
            centroids, counts = _make_room(values, centroids, counts, shares)
        centroids, counts = _step(values, centroids, counts, weights)
        self.labels_, errors = assigned(values, centroids)
        self.cluster_centers_, self.counts_ = centroids, counts
        self.distortion_ = float(np.average(errors, weights=weights))
        self._n_examples = float(shares.sum())
        self.n_iter_, self.converged_ = self.n_iter_ + 1 if fitted else 1, False
        if not fitted:
            self._note_columns(X, values.shape[1])
        return self

    def _start(
        self, X: Any, values: Points, weights: Weights, rng: np.random.Generator
    ) -> tuple[KMeans, Points]:
        """K-means on enough rows to place the centroids roughly, and those rows."""
        K = check_integer("n_clusters", self.n_clusters)
        given, size = self._given_centroids(X, K, values.shape[1]), max(3000, 30 * K)
        options = {"init": self.init, "n_init": self.n_init} if given is None else {"init": given}
        model, m = KMeans(K, **options, tol=1e-4, random_state=rng), values.shape[0]
        if weights is not None:
            sample = values[draw_by_weight.unchecked(weights, min(m, size), rng)]
            find = first_distinct_sparse if is_sparse(values) else first_distinct_rows
            if m <= 2 * size or len(find(sample, K)) < K:
                return model.fit(values, sample_weight=weights), sample
            values = sample
        elif m > 2 * size and is_sparse(values):
            rows = np.sort(rng.choice(m, size, replace=False))
            if len(first_distinct_sparse(values[rows], K)) < K:
                rows = np.append(rows, first_distinct_sparse(values, K))
            values = values[rows]
        elif m > 2 * size:
            values = sample_to_start_from(Chunks(values), K, size, rng)
        return model.fit(values), values
