"""Agglomerative clustering for people with data."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from tfml._base.estimator import Estimator
from tfml._base.validation import check_number
from tfml.cluster.groups import check_cluster_count
from tfml.cluster.hierarchy.checks import linkage_name
from tfml.cluster.hierarchy.tree import cut_tree, tree_of_merges
from tfml.similarity.metrics import measurable, measure_of, with_metric_tags


class AgglomerativeClustering(ClusterMixin, Estimator):
    """Merge the closest clusters until ``n_clusters`` are left.

    Parameters
    ----------
    n_clusters : int or None
        How many clusters to leave. With None, ``distance_threshold`` decides.
    linkage : {"ward", "single", "complete", "average"}
        The distance between two clusters. The last two take up to 20,000 distinct rows.
    distance_threshold : float, optional
        Clusters this far apart, or farther, are not merged.
    metric : {"euclidean", "manhattan", "chebyshev", "cosine", "precomputed"}
        The distance between two points; Ward's linkage needs the Euclidean one. With the last, X is
        a table of distances, square or condensed.

    Attributes
    ----------
    labels_ : array of shape (m,)
    n_clusters_ : int
    linkage_matrix_ : array of shape (m - 1, 4)
        The whole tree, as ``linkage`` gives it.

    Examples
    --------
    >>> AgglomerativeClustering(2).fit_predict([[0], [1], [5]])
    array([0, 0, 1])
    """

    def __init__(
        self,
        n_clusters: int | None = 2,
        *,
        linkage: str = "ward",
        distance_threshold: float | None = None,
        metric: str = "euclidean",
    ) -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage
        self.distance_threshold = distance_threshold
        self.metric = metric

    def fit(self, X: Any, y: Any = None) -> Self:
        """Build the whole tree of merges, and cut it.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.
        y : ignored

        Returns
        -------
        self
        """
        linkage_name(self.linkage, "linkage")
        measure = measure_of(self.metric)
        values = measurable(X, measure)
        if (self.n_clusters is None) == (self.distance_threshold is None):
            raise ValueError(
                "Give one of n_clusters and distance_threshold, and set the other to None."
            )
        if self.n_clusters is None:
            check_number("distance_threshold", self.distance_threshold)
        else:
            check_cluster_count(values, self.n_clusters, "n_clusters")
        Z = tree_of_merges(values, self.linkage, measure)
        self.labels_ = cut_tree(Z, self.n_clusters, height=self.distance_threshold)
        self.linkage_matrix_, self.n_clusters_ = Z, int(self.labels_.max()) + 1
        self._note_columns(X, values.shape[1])
        return self

    def cut(self, n_clusters: int | None = None, *, height: float | None = None) -> np.ndarray:
        """The labels that another cut of the same tree gives, with no new fit.

        Parameters
        ----------
        n_clusters : int, optional
            Stop merging when this many clusters are left.
        height : float, optional
            Or else, stop before the first merge at this distance or more.

        Returns
        -------
        labels : array of shape (m,)
        """
        self._check_fitted()
        return cut_tree(self.linkage_matrix_, n_clusters, height=height)

    @property
    def children_(self) -> np.ndarray:
        """The two sides of each merge, under scikit-learn's name."""
        return self.linkage_matrix_[:, :2].astype(np.intp)

    @property
    def distances_(self) -> np.ndarray:
        """The height of each merge, under scikit-learn's name."""
        return self.linkage_matrix_[:, 2]

    def __sklearn_tags__(self) -> Any:
        return with_metric_tags(super().__sklearn_tags__(), self.metric)
