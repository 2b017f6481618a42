"""``KMeans``: it chooses the starts, runs the lecture's loop from each, and keeps the best."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin

from tfml._base.chunked_estimator import ChunkedEstimator
from tfml._base.chunks import Chunks
from tfml._base.labels import aligned, row_weights
from tfml._base.lazy import is_lazy
from tfml._base.moments import merged, middle, moments
from tfml._base.threads import shared_work
from tfml._base.validation import (
    Seed,
    check_integer,
    check_number,
    check_option,
    generator,
)
from tfml.cluster.groups import check_cluster_count
from tfml.cluster.kmeans._fast.chunked import (
    labels,
    mean_error,
    run_in_chunks,
    sample_size,
    sample_to_start_from,
)
from tfml.cluster.kmeans._fast.distances import (
    RoughDistances,
    rough_squared_distances,
    spread_starts,
)
from tfml.cluster.kmeans._fast.halves import WORTH_HALVING, HalvedExamples
from tfml.cluster.kmeans._fast.margins import batch_sizes, best_by_margins
from tfml.cluster.kmeans._fast.repeats import merged_repeats
from tfml.cluster.kmeans.assignment import assigned
from tfml.cluster.kmeans.lecture import init_centroids
from tfml.cluster.kmeans.refinement import refine
from tfml.cluster.kmeans.runs import Clustering, Limits, Weights, better, run_lecture
from tfml.cluster.kmeans.sparse import SparseExamples
from tfml.similarity import pairwise_distances
from tfml.similarity.sparse import Points, as_points, dense, is_sparse
from tfml.similarity.tables import refuse_distance_table

Measure = Callable[[np.ndarray], np.ndarray]

_SMALL = 2**18  # Up to this much work in an iteration, the lecture's loop needs no help.


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, ChunkedEstimator):
    """Group examples around K centroids, so that J = (1/m) Σᵢ ‖x⁽ⁱ⁾ − μ_c⁽ⁱ⁾‖² is low.

    Parameters
    ----------
    n_clusters : int
        K, the number of clusters.
    init : {"k-means++", "random"} or array of shape (K, n)
        How to start. ``"random"`` is the notes' K random examples. An array gives the centroids.
    n_init : int or "auto"
        The number of starts, of which the lowest J is kept. ``"auto"`` is the notes' 100 for
        ``"random"``. For k-means++ it is 50,000 / (m·K), kept between 1 and 10.
    refine : bool or "auto"
        Whether to leave local optima by merging and splitting clusters. ``"auto"`` does so after
        k-means++ only, so that the other starts give the plain algorithm.
    max_iter : int
        The most iterations of one run.
    tol : float
        A run stops early once the centroids' squared movements sum to this share of the features'
        mean variance. At 0, it goes on until no example changes cluster.
    random_state : int, Generator or None
        The same number gives the same result.

    Attributes
    ----------
    cluster_centers_ : array of shape (K, n)
        The centroids.
    labels_ : array of shape (m,)
        The cluster of each training example. For a large Dask X it is lazy, and is not saved.
    distortion_, inertia_ : float
        J, and the sum m·J. With weights, J is a weighted mean and m is their total.
    n_iter_ : int
        The iterations of the run that was kept.
    converged_ : bool
        Whether that run ended within ``max_iter``.

    Examples
    --------
    >>> model = KMeans(2, init=[[0], [10]]).fit([[1], [3], [8]])
    >>> model.cluster_centers_.ravel(), model.predict([[4], [6]])
    (array([2., 8.]), array([0, 1]))
    """

    _n_examples: float = 0  # Files without it have ``labels_`` to count.

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        refine: bool | str = "auto",
        max_iter: int = 300,
        tol: float = 0.0,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.refine = refine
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
        self : KMeans
            The fitted model.
        """
        data = self._training_data(X)
        K = check_integer("n_clusters", self.n_clusters)
        check_option("refine", self.refine, ("auto", True, False))
        given, rng = self._given_centroids(X, K, data.shape[1]), generator(self.random_state)
        weights, total = self._training_weights(sample_weight, X, data)
        if isinstance(data, Chunks) and data.too_large:
            best = self._best_in_chunks(data, K, given, rng)
            self.labels_ = labels(data, best.centroids, np.int32)
        else:
            values = data.whole(keep_float32=True) if isinstance(data, Chunks) else data
            best = self._best_in_memory(values, weights, K, given, rng)
            self.labels_ = best.idx.astype(np.intp)
        self.cluster_centers_, self.distortion_ = best.centroids, best.distortion
        self.n_iter_, self.converged_, self._n_examples = best.n_iter, best.converged, total
        self._note_columns(X, data.shape[1])
        return self

    def predict(self, X: Any) -> np.ndarray:
        """c = the k that minimises ‖x − μₖ‖², as ``find_closest_centroids`` gives it.

        Parameters
        ----------
        X : array of shape (m, n)
            One example in each row. It may be sparse, memory-mapped, or a Dask array or frame.

        Returns
        -------
        idx : array of shape (m,)
            The cluster of each example. It is lazy if X is.
        """
        if is_sparse(X):
            return SparseExamples(self._new_points(X)).closest(self.cluster_centers_)[0]
        return labels(self._new_chunks(X), self.cluster_centers_)

    def transform(self, X: Any) -> np.ndarray:
        """‖x − μₖ‖, from each example to each centroid.

        Parameters
        ----------
        X : array of shape (m, n)
            One example in each row. It may be sparse, memory-mapped, or a Dask array or frame.

        Returns
        -------
        distances : array of shape (m, K)
            They are lazy if X is.
        """
        if is_sparse(X):
            return pairwise_distances(self._new_points(X), self.cluster_centers_)
        data = self._new_chunks(X)
        return data.map(partial(pairwise_distances, Y=self.cluster_centers_), self._n_features_out)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """−J, so that higher is better.

        Parameters
        ----------
        X : array of shape (m, n)
            One example in each row. It may be sparse, memory-mapped, or a Dask array or frame.
        y : None
            It is ignored.
        sample_weight : array of shape (m,), optional
            How much each row counts.

        Returns
        -------
        score : float
            Minus the mean squared distance from an example to its closest centroid.
        """
        if is_sparse(X):
            _, errors = SparseExamples(self._new_points(X)).closest(self.cluster_centers_)
        elif sample_weight is None:
            return -mean_error(self._new_chunks(X), self.cluster_centers_)
        else:
            errors = np.asarray(
                self._new_chunks(X).map(lambda x: assigned(x, self.cluster_centers_)[1])
            )
        return -float(np.average(errors, weights=row_weights(sample_weight, X, len(errors))))

    @property
    def inertia_(self) -> float:
        """m·J, the sum that scikit-learn reports."""
        return self.distortion_ * (self._n_examples or len(self.labels_))

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

    def _state(self) -> dict[str, Any]:
        return {name: value for name, value in super()._state().items() if not is_lazy(value)}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _training_data(self, X: Any) -> Chunks | Points:
        """X in chunks, or as a sparse matrix."""
        refuse_distance_table(X)
        if is_sparse(X):
            return as_points(X)
        data = self._training_chunks(X)
        if is_lazy(X) and not data.too_large:
            refuse_distance_table(data.whole())
        return data

    def _training_weights(self, given: Any, X: Any, data: Chunks | Points) -> tuple[Weights, float]:
        """The weights in units of the largest, or None if all are alike, and their total."""
        weights = row_weights(given, X, data.shape[0])
        if weights is None:
            return None, data.shape[0]
        if isinstance(data, Chunks) and data.too_large:
            raise ValueError(
                "sample_weight needs an X that is in memory, and this one is memory-mapped or "
                "lazy. If it fits, pass np.array(X)."
            )
        shares = weights / weights.max()
        shares[shares < 1e-100] = 0  # They change no digit, and their squares would vanish.
        return None if shares.min() == 1 else shares, float(weights.sum())

    def _new_points(self, X: Any) -> Points:
        values = as_points(self._in_fitted_order(X))
        self._check_width(values.shape[1])
        return values

    def _starts(
        self,
        X: Points,
        weights: Weights,
        K: int,
        given: np.ndarray | None,
        measure: Measure,
        rng: Generator,
    ) -> Iterator[np.ndarray]:
        """Batches of starts, each (runs, K, n). ``measure`` is as in ``spread_starts``."""
        m, n = X.shape
        for count in batch_sizes(m, n, self._n_starts(m, K)):
            if given is not None:
                yield given[None]
                continue
            if self._spreads():
                rows = spread_starts(measure, m, K, count, rng, weights)
            elif weights is None:
                numbers = np.arange(m)
                rows = np.array([init_centroids.unchecked(numbers, K, rng) for _ in range(count)])
            else:
                rows = np.array(
                    [rng.choice(m, K, False, weights / weights.sum()) for _ in range(count)]
                )
            yield dense(X[rows.ravel()]).reshape(count, K, n).astype(float, copy=False)

    def _best_in_memory(
        self, X: Points, weights: Weights, K: int, given: np.ndarray | None, rng: Generator
    ) -> Clustering:
        if weights is not None and not weights.all():  # Those rows get a label, and no say.
            counted = np.flatnonzero(weights)
            if len(counted) < K:
                raise ValueError(
                    f"n_clusters={K} is more than the number of examples whose sample_weight is "
                    f"above 0 ({len(counted)}). Ask for fewer clusters."
                )
            best = self._best_in_memory(X[counted], weights[counted], K, given, rng)
            return best._replace(idx=assigned(X, best.centroids)[0])
        check_cluster_count(X, K, "n_clusters")
        best_of = self._best_of_sparse if is_sparse(X) else self._best_of_dense
        return best_of(X, weights, K, given, rng)

    def _best_of_sparse(
        self, X: Points, weights: Weights, K: int, given: np.ndarray | None, rng: Generator
    ) -> Clustering:
        large = X.nnz * K > WORTH_HALVING and X.shape[0] > 1
        with shared_work(when=large) as share:
            examples = HalvedExamples(X, weights, share) if large else SparseExamples(X, weights)
            run = partial(examples.run, limits=self._limits(examples.variance))
            batches = self._starts(X, weights, K, given, examples.squared_distances, rng)
            return self._refined(reduce(better, map(run, chain.from_iterable(batches))), run)

    def _best_of_dense(
        self, X: np.ndarray, weights: Weights, K: int, given: np.ndarray | None, rng: Generator
    ) -> Clustering:
        m, n = X.shape
        work = self._n_starts(m, K) * K * (m * (n + 4) + 5000)  # NumPy's calls cost the 5,000.
        distinct, totals, copy_of = merged_repeats(X, weights)
        with shared_work(when=m * K > 2**16) as share:
            rough = RoughDistances(distinct, given, share)
            limits = self._limits(partial(rough.variance, totals))

            def best_of(batches: Iterable[np.ndarray]) -> Clustering:
                if work > _SMALL or totals is not None:  # The lecture has no weights.
                    return best_by_margins(rough, batches, limits, totals)
                examples = X.astype(float, copy=False)
                return reduce(better, (run_lecture(examples, s, limits) for s in chain(*batches)))

            # The notes' start picks among the examples themselves, copies and all.
            pool = (distinct, totals) if self._spreads() else (X, weights)
            best = best_of(
                self._starts(*pool, K, given, partial(rough_squared_distances, rough), rng)
            )
            best = self._refined(best, lambda start: best_of([start[None]]))
            if best.polish and best.converged and not limits.negligible:
                best = best.polish(best)
        return best if copy_of is None else best._replace(idx=best.idx.take(copy_of))

    def _best_in_chunks(
        self, data: Chunks, K: int, given: np.ndarray | None, rng: Generator
    ) -> Clustering:
        """The starts compete on a sample, and the best goes on over all the examples."""
        limits = self._limits(lambda: data.reduce(moments, merged).squares.mean() / data.shape[0])
        sample = sample_to_start_from(data, K, sample_size(K, data.shape[1]), rng)
        check_cluster_count(sample, K, "n_clusters")
        if given is None:
            given = self._best_of_dense(sample, None, K, None, rng).centroids
        run = partial(run_in_chunks, data, middle(sample), limits)
        del sample
        return self._refined(run(given), run)

    def _limits(self, variance: Callable[[], float]) -> Limits:
        max_iter, tol = check_integer("max_iter", self.max_iter), check_number("tol", self.tol)
        return Limits(max_iter, tol * variance() if tol else 0)

    def _refined(self, best: Clustering, run: Callable[[np.ndarray], Clustering]) -> Clustering:
        wanted = self._spreads() if self.refine == "auto" else self.refine
        return refine(best, run) if wanted else best

    def _spreads(self) -> bool:
        """Whether the start is k-means++. The others give the plain algorithm by default."""
        return isinstance(self.init, str) and self.init == "k-means++"

    def _given_centroids(self, X: Any, K: int, n: int) -> np.ndarray | None:
        if isinstance(self.init, str):
            check_option("init", self.init, ("k-means++", "random"))
            return None
        centroids = dense(as_points(aligned(self.init, X, "init", "X"), "init"))
        if centroids.shape != (K, n):
            raise ValueError(
                f"init has shape {centroids.shape}, but n_clusters={K} centroids of {n} features "
                "are needed."
            )
        if self.n_init != "auto" and check_integer("n_init", self.n_init) > 1:
            warnings.warn(
                f"n_init={self.n_init} adds nothing: every run from the centroids in init ends "
                "alike, so only one is made.",
                stacklevel=3,
            )
        return centroids

    def _n_starts(self, m: int, K: int) -> int:
        asked = None if self.n_init == "auto" else check_integer("n_init", self.n_init)
        if not isinstance(self.init, str):
            return 1
        # On small data, several starts cost next to nothing.
        return asked or (100 if self.init == "random" else min(max(50_000 // (m * K), 1), 10))
