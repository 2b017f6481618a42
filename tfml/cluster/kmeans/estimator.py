"""K-means for people with data."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin

from tfml._base.estimator import Estimator
from tfml._base.labels import aligned
from tfml._base.validation import (
    Seed,
    as_matrix,
    check_integer,
    check_number,
    check_option,
    generator,
)
from tfml.cluster.kmeans.refinement import refine
from tfml.cluster.kmeans.runs import Clustering, restarts
from tfml.cluster.kmeans.screen import Screen
from tfml.cluster.kmeans.seeding import check_cluster_count, random_starts, spread_starts
from tfml.cluster.kmeans.steps import all_distances, distortion, find_closest_centroids


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, Estimator):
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
    labels_ : the cluster of each training example, (m,).
    distortion_ : J, the mean squared distance from an example to its centroid.
    n_iter_, converged_ : the kept run's iterations, and whether it ended within ``max_iter``.
    """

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
        values = as_matrix(X)
        K = check_cluster_count(values, self.n_clusters, "n_clusters")
        check_option("refine", self.refine, ("auto", True, False))
        limits = check_integer("max_iter", self.max_iter), check_number("tol", self.tol)
        given = self._given_centroids(X, K, values.shape[1])
        n_init, rng = self._n_starts(len(values), K), generator(self.random_state)
        screen = Screen(values, given)
        spread = given is None and self.init == "k-means++"

        def starts(count: int) -> np.ndarray:
            if spread:
                return spread_starts(screen, K, count, rng)
            return random_starts(values, K, count, rng) if given is None else given[None]

        def run(centroids: np.ndarray) -> Clustering:
            [end] = restarts(screen, lambda _: centroids[None], 1, *limits)
            return end

        best = min(restarts(screen, starts, n_init, *limits), key=lambda end: end.distortion)
        if spread if self.refine == "auto" else self.refine:
            best = refine(screen.X, best, run)
        self.cluster_centers_, self.labels_ = best.centroids, best.idx
        self.distortion_, self.n_iter_ = best.distortion, best.n_iter
        self.converged_ = best.converged
        self._note_columns(X, values.shape[1])
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The number of each example's closest centroid, (m,)."""
        return find_closest_centroids(self._new_matrix(X), self.cluster_centers_)

    def transform(self, X: Any) -> np.ndarray:
        """The distance from each example to each centroid, (m, K)."""
        screen = Screen(self._new_matrix(X), self.cluster_centers_, precision=np.float64)
        distances = all_distances(screen, self.cluster_centers_, error=1e-9).T
        np.sqrt(distances, out=distances)
        distances /= screen.scale
        return distances

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the distortion of X, so that higher is better."""
        values = self._new_matrix(X)
        idx = find_closest_centroids(values, self.cluster_centers_)
        return -distortion(values, idx, self.cluster_centers_)

    @property
    def inertia_(self) -> float:
        """m·J, the sum that scikit-learn reports."""
        return self.distortion_ * len(self.labels_)

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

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
