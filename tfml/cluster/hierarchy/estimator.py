"""Agglomerative clustering for people with data."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from tfml._base.estimator import Estimator
from tfml._base.validation import as_matrix, check_number, check_option
from tfml.cluster.groups import check_cluster_count
from tfml.cluster.hierarchy.criteria import METHODS
from tfml.cluster.hierarchy.merging import cut_tree, linkage


class AgglomerativeClustering(ClusterMixin, Estimator):
    """Merge the closest clusters until ``n_clusters`` are left.

    ``linkage`` is "ward", "single", "complete" or "average"; the last two take up to 20,000
    distinct rows. With ``n_clusters=None``, merging stops at ``distance_threshold`` instead.

    After ``fit``: ``labels_``, ``n_clusters_``, and the whole tree as ``linkage_matrix_``.
    """

    def __init__(
        self,
        n_clusters: int | None = 2,
        *,
        linkage: str = "ward",
        distance_threshold: float | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage
        self.distance_threshold = distance_threshold

    def fit(self, X: Any, y: Any = None) -> Self:
        check_option("linkage", self.linkage, METHODS)
        values = as_matrix(X)
        if (self.n_clusters is None) == (self.distance_threshold is None):
            raise ValueError(
                "Give one of n_clusters and distance_threshold, and set the other to None."
            )
        if self.n_clusters is None:
            check_number("distance_threshold", self.distance_threshold)
        else:
            check_cluster_count(values, self.n_clusters, "n_clusters")
        Z = linkage(values, self.linkage)
        self.labels_ = cut_tree(Z, self.n_clusters, height=self.distance_threshold)
        self.linkage_matrix_, self.n_clusters_ = Z, int(self.labels_.max()) + 1
        self._note_columns(X, values.shape[1])
        return self

    def cut(self, n_clusters: int | None = None, *, height: float | None = None) -> np.ndarray:
        """The labels that another cut of the same tree gives, with no new fit."""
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
