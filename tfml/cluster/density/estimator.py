"""DBSCAN and OPTICS for people with data."""

import math
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import ClusterMixin

from tfml._base.estimator import Estimator
from tfml._base.validation import check_integer, check_number, check_option
from tfml.cluster.density._fast.regions import dense_regions
from tfml.cluster.density.any_metric import regions_by_distances
from tfml.cluster.density.checks import radius_or_infinity
from tfml.cluster.density.lecture import dbscan, has_neighbors
from tfml.cluster.density.ordering import Walk, reachability_walk
from tfml.cluster.density.valleys import cut_valleys, stable_valleys
from tfml.similarity.metrics import measurable, measure_of, with_metric_tags

_FEW_ROWS = 200  # Up to here, the lecture's own loop is quick.


class DBSCAN(ClusterMixin, Estimator):
    """Clusters of any shape, wherever ``min_samples`` points lie within ``eps`` of a point.

    Memory is linear in the number of points, whatever ``eps`` is.

    Parameters
    ----------
    eps : float
        The radius, in the units of X. A point at exactly this distance is a neighbour.
    min_samples : int
        How many neighbours make a core point. A point is its own neighbour.
    metric : {"euclidean", "manhattan", "chebyshev", "cosine", "precomputed"}
        The distance between two points. With the last, X is a table of them, square or condensed.

    Attributes
    ----------
    labels_ : array of shape (m,)
        Clusters count from 0, and noise is -1.
    core_sample_indices_ : array
        The row numbers of the core points.

    Examples
    --------
    >>> DBSCAN(eps=1, min_samples=3).fit_predict([[0], [1], [2], [3], [9]])
    array([ 0,  0,  0,  0, -1])
    """

    def __init__(
        self, eps: float = 0.5, *, min_samples: int = 5, metric: str = "euclidean"
    ) -> None:
        self.eps = eps
        self.min_samples = min_samples
        self.metric = metric

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the core points and their clusters.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.
        y : ignored

        Returns
        -------
        self
        """
        eps = check_number("eps", self.eps, above_low=True)
        min_samples = check_integer("min_samples", self.min_samples)
        values = measurable(X, measure := measure_of(self.metric))
        if measure == "cosine":
            eps *= 1 + 1e-10  # Word counts often lie at exactly 0.5, which rounding must not hide.
        if issparse(values) or measure not in (2, "cosine"):
            labels, is_core = regions_by_distances(values, eps, min_samples, measure)
        elif measure == "cosine":  # Between rows of length 1, it is half the squared distance.
            labels, is_core = dense_regions(values, math.sqrt(2 * eps), min_samples)
        elif len(values) <= _FEW_ROWS:
            labels = dbscan(values, eps, min_samples)
            is_core = has_neighbors(values, values, eps, min_samples)
        else:
            labels, is_core = dense_regions(values, eps, min_samples)
        self.labels_, self.core_sample_indices_ = labels, np.flatnonzero(is_core)
        self._note_columns(X, values.shape[1])
        return self

    def __sklearn_tags__(self) -> Any:
        return with_metric_tags(super().__sklearn_tags__(), self.metric)


class OPTICS(ClusterMixin, Estimator):
    """DBSCAN for every radius up to ``max_eps`` at once, as an ordering of the points.

    Parameters
    ----------
    min_samples : int or float
        How many neighbours make a core point, or their share of the rows, such as 0.05.
    max_eps : float
        The largest radius to consider.
    eps : float, optional
        The level at which to cut the reachability plot.
    cluster_method : {"auto", "dbscan", "stability"}
        "dbscan" cuts the plot at ``eps``. "stability" takes its most lasting valleys. "auto" cuts
        if ``eps`` is given.
    min_cluster_size : int or float, optional
        The fewest points in a lasting valley, or their share of the rows. By default it is √m.
        If it is given, it holds for a level cut too.
    metric : {"euclidean", "manhattan", "chebyshev", "cosine", "precomputed"}
        The distance between two points. With the last, X is a table of them, square or condensed.

    Attributes
    ----------
    ordering_ : array of shape (m,)
        The points in the order of the visits. The plot is ``reachability_[ordering_]``.
    reachability_, core_distances_, predecessor_ : arrays of shape (m,)
        One entry for each point, in the order of X.
    labels_ : array of shape (m,)
        Clusters count from 0, and noise is -1.

    Examples
    --------
    >>> model = OPTICS(min_samples=2).fit([[0], [1], [2], [20], [21], [22]])
    >>> model.reachability_, model.labels_
    (array([inf,  1.,  1., 18.,  1.,  1.]), array([0, 0, 0, 1, 1, 1]))
    """

    _least_cut_size = 1  # In files without it, a level cut keeps every cluster.

    def __init__(
        self,
        min_samples: float = 5,
        *,
        max_eps: float = math.inf,
        eps: float | None = None,
        cluster_method: str = "auto",
        min_cluster_size: float | None = None,
        metric: str = "euclidean",
    ) -> None:
        self.min_samples = min_samples
        self.max_eps = max_eps
        self.eps = eps
        self.cluster_method = cluster_method
        self.min_cluster_size = min_cluster_size
        self.metric = metric

    def fit(self, X: Any, y: Any = None) -> Self:
        """Order the points, and read the clusters off their reachability plot.

        Parameters
        ----------
        X : array or frame of shape (m, n)
            One example in each row.
        y : ignored

        Returns
        -------
        self
        """
        values = measurable(X, measure := measure_of(self.metric))
        m = values.shape[0]
        min_samples = _as_count("min_samples", self.min_samples, m, minimum=1)
        if min_samples > m:
            raise ValueError(
                f"min_samples={min_samples} is more than the number of examples "
                f"(n_samples={m}). Lower it."
            )
        radius_or_infinity(self.max_eps, "max_eps")
        eps, min_size = self._level(), None
        if self.min_cluster_size is not None:
            min_size = _as_count("min_cluster_size", self.min_cluster_size, m, minimum=2)

        walk = reachability_walk(values, min_samples, self.max_eps, measure)
        if eps is None:
            self.labels_ = stable_valleys(walk, min_size or max(2, min_samples, math.isqrt(m)))
        else:
            self.labels_ = cut_valleys(walk, eps, min_size or 1)
        self.ordering_, self.reachability_, self.predecessor_, self.core_distances_ = walk
        self._least_cut_size = min_size or 1
        self._note_columns(X, values.shape[1])
        return self

    def cut(self, eps: float) -> np.ndarray:
        """The labels that a level cut of the plot gives, with no new fit.

        Parameters
        ----------
        eps : float
            The level, which may be up to ``max_eps``.

        Returns
        -------
        labels : array of shape (m,)
        """
        self._check_fitted()
        walk = Walk(self.ordering_, self.reachability_, self.predecessor_, self.core_distances_)
        return cut_valleys(walk, self._checked_eps(eps), self._least_cut_size)

    def _level(self) -> float | None:
        """Where to cut, or None to look for stable valleys."""
        check_option("cluster_method", self.cluster_method, ("auto", "dbscan", "stability"))
        if self.cluster_method == "dbscan" and self.eps is None:
            return self._checked_eps(self.max_eps)
        if self.cluster_method == "stability" and self.eps is not None:
            raise ValueError("cluster_method='stability' makes no level cut: leave eps out.")
        return None if self.eps is None else self._checked_eps(self.eps)

    def _checked_eps(self, eps: float) -> float:
        if check_number("eps", eps, above_low=True) > self.max_eps:
            raise ValueError(f"eps={eps} is above max_eps={self.max_eps}. Fit with a larger one.")
        return eps

    def __sklearn_tags__(self) -> Any:
        return with_metric_tags(super().__sklearn_tags__(), self.metric)


def _as_count(name: str, value: Any, m: int, minimum: int) -> int:
    """A number of points, given as one or as a share of the m."""
    if isinstance(value, float) and 0 < value <= 1:
        return max(2, int(value * m))
    return check_integer(name, value, minimum)
