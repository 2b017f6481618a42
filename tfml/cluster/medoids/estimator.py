"""K-medoids for people with data."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin

from tfml._base.estimator import Estimator
from tfml._base.frames import as_pandas
from tfml._base.labels import row_weights
from tfml._base.progress import progress_bar
from tfml._base.validation import Seed, check_integer, generator
from tfml.cluster.groups import check_cluster_count
from tfml.cluster.medoids.swaps import spread_medoids, swap_steps
from tfml.similarity.checks import check_table_size
from tfml.similarity.metrics import measure_of, points_for, with_metric_tags
from tfml.similarity.pairwise import whole_table
from tfml.similarity.sparse import Points, as_points, dense
from tfml.similarity.tables import (
    columns_as_rows,
    distance_table,
    not_negative,
    refuse_distance_table,
)


class KMedoids(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, Estimator):
    """Choose the ``n_clusters`` examples with the least total distance from the rest.

    It swaps medoids until no single swap helps. X may have up to 20,000 rows.

    Parameters
    ----------
    n_clusters : int
        The number of medoids, K.
    metric : {"euclidean", "manhattan", "chebyshev", "cosine", "precomputed"}
        With the last, X holds the distances from each row to each training example.
    n_init : int or "auto"
        The best of this many searches is kept. "auto" is ten, falling to one at 4,000 rows.
    max_iter : int
        The most passes over the candidates, in each search.
    random_state : int, Generator or None
        The same number gives the same fit.

    Attributes
    ----------
    medoid_indices_ : array of shape (K,)
        The medoids' row numbers, in ascending order.
    cluster_centers_ : array of shape (K, n)
        Those rows of X.
    labels_ : array of shape (m,)
    inertia_ : float
        The total distance from the examples to their medoids.
    n_iter_ : int
        The number of swaps, plus 1.

    Examples
    --------
    >>> KMedoids(1).fit([[0], [1], [2], [3], [100]]).cluster_centers_
    array([[2.]])
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: str = "euclidean",
        n_init: int | str = "auto",
        max_iter: int = 100,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Search for the medoids.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row. For the Euclidean and cosine distances, it may be sparse.
        y : ignored

        Returns
        -------
        self
        """
        if measure_of(self.metric) == "precomputed":
            values = distance_table(X := columns_as_rows(as_pandas(X)), symmetric=False)
        else:
            refuse_distance_table(X)
            values = as_points(X)
        rng = generator(self.random_state)
        K = check_cluster_count(values, self.n_clusters, "n_clusters")
        max_iter = check_integer("max_iter", self.max_iter)
        automatic = min(10, max(1, 30_000_000 // values.shape[0] ** 2))
        n_init = automatic if self.n_init == "auto" else check_integer("n_init", self.n_init)
        costs = self._costs(values)

        ends = []
        for _ in progress_bar(range(n_init), description="K-medoids", unit="start"):
            start = spread_medoids(costs, K, rng)
            steps = [start, *swap_steps(costs, start, max_iter)]
            ends.append((costs[steps[-1]].min(axis=0).sum(), np.sort(steps[-1]), len(steps)))
        total, medoids, n_iter = min(ends, key=lambda end: end[0])

        self.medoid_indices_, self.cluster_centers_ = medoids, dense(values[medoids])
        self.labels_ = self._distances(values).argmin(axis=1)
        self.inertia_, self.n_iter_ = float(total), n_iter
        self._note_columns(X, values.shape[1])
        return self

    def transform(self, X: Any) -> np.ndarray:
        """The distance from each example to each medoid.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        distances : array of shape (m, K)
        """
        return self._distances(self._new_points(X))

    def predict(self, X: Any) -> np.ndarray:
        """The number of each example's closest medoid.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.

        Returns
        -------
        labels : array of shape (m,)
        """
        return self._distances(self._new_points(X)).argmin(axis=1)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the total distance to the closest medoids, so that higher is better.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.
        y : ignored
        sample_weight : array of shape (m,), optional
            How much each row counts.

        Returns
        -------
        score : float
        """
        nearest = self._distances(self._new_points(X)).min(axis=1)
        weights = row_weights(sample_weight, X, len(nearest))
        return -float(nearest.sum() if weights is None else weights @ nearest)

    def _new_points(self, X: Any) -> Points:
        X = self._in_fitted_order(X)
        if self.metric == "precomputed":
            return not_negative(self._new_matrix(X))
        values = as_points(X)
        self._check_width(values.shape[1])
        return values

    def _distances(self, values: Points) -> np.ndarray:
        if (measure := measure_of(self.metric)) == "precomputed":
            return values[:, self.medoid_indices_]
        points, medoids = (points_for(each, measure) for each in (values, self.cluster_centers_))
        return whole_table(points, medoids, measure, "Work in pieces.")

    def _costs(self, values: Points) -> np.ndarray:
        """The distances, with one row for each candidate medoid."""
        advice = "Fit on a sample and predict the rest, or use KMeans."
        check_table_size(values.shape[0], values.shape[0], advice)
        if (measure := measure_of(self.metric)) == "precomputed":
            return values.T.copy()
        return whole_table(points := points_for(values, measure), points, measure)

    @property
    def _n_features_out(self) -> int:
        return len(self.medoid_indices_)

    def __sklearn_tags__(self) -> Any:
        return with_metric_tags(super().__sklearn_tags__(), self.metric)
