"""K-means for people with data."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin

from tfml._base.chunked_estimator import ChunkedEstimator
from tfml._base.chunks import Chunks
from tfml._base.labels import aligned
from tfml._base.lazy import is_lazy
from tfml._base.moments import middle
from tfml._base.validation import (
    Seed,
    as_matrix,
    check_integer,
    check_number,
    check_option,
    generator,
)
from tfml.cluster.kmeans.chunked import (
    ChunkedRun,
    labels,
    mean_error,
    sample_size,
    sample_to_start_from,
)
from tfml.cluster.kmeans.refinement import refine
from tfml.cluster.kmeans.restarts import best_end, restarts
from tfml.cluster.kmeans.runs import Clustering
from tfml.cluster.kmeans.screen import Screen
from tfml.cluster.kmeans.seeding import check_cluster_count, random_starts, spread_starts
from tfml.cluster.kmeans.steps import distances_to

_Limits = tuple[int, float]  # max_iter and tol.


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, ChunkedEstimator):
    """Group examples around ``n_clusters`` centroids, so that the distortion J is low.

    Parameters
    ----------
    n_clusters : K.
    init : ``"k-means++"``; ``"random"``, the notes' K random examples; or the centroids (K, n).
    n_init : the number of starts, of which the lowest J is kept. ``"auto"`` is the notes' 100 for
        ``"random"``, and for k-means++ from 10 on small data down to 1 on large.
    refine : whether to leave local optima by merging and splitting clusters. ``"auto"`` does so
        after k-means++ only, so that the other starts give the plain algorithm.
    max_iter : the most iterations of one run.
    tol : stop early, once the centroids' squared movements sum to this share of the features'
        mean variance. At 0, a run goes on until no example changes cluster.
    random_state : a seed, for the same result each time.

    Attributes
    ----------
    cluster_centers_ : the centroids, (K, n).
    labels_ : the cluster of each training example, (m,). Lazy, and not saved, for a large Dask X.
    distortion_ : J, the mean squared distance from an example to its centroid.
    n_iter_, converged_ : the kept run's iterations, and whether it ended within ``max_iter``.
    """

    _n_examples = 0  # Files without it have ``labels_`` to count.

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

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of X (m, n). ``y`` is ignored."""
        data, K = self._training_chunks(X), check_integer("n_clusters", self.n_clusters)
        check_option("refine", self.refine, ("auto", True, False))
        limits = check_integer("max_iter", self.max_iter), check_number("tol", self.tol)
        given, rng = self._given_centroids(X, K, data.shape[1]), generator(self.random_state)
        if data.too_large:
            best = self._best_in_chunks(data, K, given, rng, limits)
            self.labels_ = labels(data, best.centroids, np.int32)
        else:
            best = self._best_in_memory(data.whole(), K, given, rng, limits)
            self.labels_ = best.idx.astype(np.intp)
        self.cluster_centers_, self.distortion_ = best.centroids, best.distortion
        self.n_iter_, self.converged_, self._n_examples = best.n_iter, best.converged, data.shape[0]
        self._note_columns(X, data.shape[1])
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The number of each example's closest centroid, (m,). Lazy for a Dask array."""
        return labels(self._new_chunks(X), self.cluster_centers_)

    def transform(self, X: Any) -> np.ndarray:
        """The distance from each example to each centroid, (m, K). Lazy for a Dask array."""
        data = self._new_chunks(X)
        return data.map(partial(distances_to, self.cluster_centers_), self._n_features_out)

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the distortion of X, so that higher is better."""
        return -mean_error(self._new_chunks(X), self.cluster_centers_)

    @property
    def inertia_(self) -> float:
        """m·J, the sum that scikit-learn reports."""
        return self.distortion_ * (self._n_examples or len(self.labels_))

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

    def _state(self) -> dict[str, Any]:
        return {name: value for name, value in super()._state().items() if not is_lazy(value)}

    def _best_in_memory(
        self, X: np.ndarray, K: int, given: np.ndarray | None, rng: Generator, limits: _Limits
    ) -> Clustering:
        check_cluster_count(X, K, "n_clusters")
        screen = Screen(X, given)

        def starts(count: int) -> np.ndarray:
            if given is not None:
                return given[None]
            if self.init == "random":
                return random_starts(X, K, count, rng)
            return spread_starts(screen, K, count, rng)

        best = restarts(screen, starts, self._n_starts(len(X), K), *limits)
        return self._refined(
            best, lambda start: restarts(screen, lambda _: start[None], 1, *limits)
        )

    def _best_in_chunks(
        self, data: Chunks, K: int, given: np.ndarray | None, rng: Generator, limits: _Limits
    ) -> Clustering:
        """The starts compete on a sample, and the best goes on over all the examples."""

        def run(start: np.ndarray) -> Clustering:
            return best_end([ChunkedRun(data, origin, start)], *limits)

        sample = sample_to_start_from(data, K, sample_size(K, data.shape[1]), rng)
        if given is None:
            given = self._best_in_memory(sample, K, None, rng, limits).centroids
        else:
            check_cluster_count(sample, K, "n_clusters")
        origin = middle(sample)
        del sample
        return self._refined(run(given), run)

    def _refined(self, best: Clustering, run: Callable[[np.ndarray], Clustering]) -> Clustering:
        spread = isinstance(self.init, str) and self.init == "k-means++"
        return refine(best, run) if (spread if self.refine == "auto" else self.refine) else best

    def _given_centroids(self, X: Any, K: int, n: int) -> np.ndarray | None:
        if isinstance(self.init, str):
            check_option("init", self.init, ("k-means++", "random"))
            return None
        centroids = as_matrix(aligned(self.init, X, "init", "X"), "init")
        if centroids.shape != (K, n):
            raise ValueError(
                f"init has shape {centroids.shape}, but n_clusters={K} centroids of {n} features "
                "are needed."
            )
        return centroids

    def _n_starts(self, m: int, K: int) -> int:
        asked = None if self.n_init == "auto" else check_integer("n_init", self.n_init)
        if not isinstance(self.init, str):
            return 1
        # Starts run side by side, so on small data several cost little more than one.
        return asked or (100 if self.init == "random" else min(max(50_000 // (m * K), 1), 10))
