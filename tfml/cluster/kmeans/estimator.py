"""K-means for people with data."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin

from tfml._base.estimator import Estimator
from tfml._base.validation import Seed, as_matrix, generator
from tfml.cluster.kmeans.runs import restarts
from tfml.cluster.kmeans.screen import Screen
from tfml.cluster.kmeans.seeding import check_cluster_count, random_starts, spread_starts
from tfml.cluster.kmeans.steps import find_closest_centroids


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, Estimator):
    """Group examples around ``n_clusters`` centroids."""

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 0.0,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        values = np.ascontiguousarray(as_matrix(X))
        K = check_cluster_count(values, self.n_clusters, "n_clusters")
        rng = generator(self.random_state)
        given = None if isinstance(self.init, str) else as_matrix(self.init, "init")
        screen = Screen(values, given)

        def starts(count: int) -> np.ndarray:
            if given is not None:
                return given[None]
            if self.init == "random":
                return random_starts(values, K, count, rng)
            return spread_starts(values, screen, K, count, rng)

        n_init = 1 if given is not None else 10 if self.n_init == "auto" else int(self.n_init)
        ends = restarts(values, screen, starts, n_init, self.max_iter, self.tol)
        best = min(ends, key=lambda end: end.distortion)
        self.cluster_centers_, self.labels_ = best.centroids.copy(), best.idx.copy()
        self.distortion_, self.n_iter_ = best.distortion, best.n_iter
        self._note_columns(X, values.shape[1])
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The number of each example's closest centroid."""
        return find_closest_centroids(self._new_matrix(X), self.cluster_centers_)
