"""DBSCAN and OPTICS for people with data."""

import math
from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from tfml._base.estimator import Estimator
from tfml._base.validation import as_matrix, check_integer, check_number, check_option
from tfml.cluster.density.ordering import Walk, reachability_walk
from tfml.cluster.density.regions import dense_regions
from tfml.cluster.density.valleys import cut_valleys, stable_valleys


class DBSCAN(ClusterMixin, Estimator):
    """Clusters of any shape, wherever ``min_samples`` points lie within ``eps`` of a point.

    ``eps`` is in the units of X. After ``fit``: ``labels_`` (-1 is noise) and
    ``core_sample_indices_``. Memory is linear in the number of points, whatever ``eps`` is.
    """

    def __init__(self, eps: float = 0.5, *, min_samples: int = 5) -> None:
        self.eps = eps
        self.min_samples = min_samples

    def fit(self, X: Any, y: Any = None) -> Self:
        eps = check_number("eps", self.eps, above_low=True)
        min_samples, values = check_integer("min_samples", self.min_samples), as_matrix(X)
        self.labels_, is_core = dense_regions(values, eps, min_samples)
        self.core_sample_indices_ = np.flatnonzero(is_core)
        self._note_columns(X, values.shape[1])
        return self


class OPTICS(ClusterMixin, Estimator):
    """DBSCAN for every radius up to ``max_eps`` at once, as an ordering of the points.

    ``labels_`` comes from the reachability plot. ``cluster_method="dbscan"`` cuts it at ``eps``.
    ``"stability"`` takes its most lasting valleys of at least ``min_cluster_size`` points (by
    default √m). ``"auto"`` cuts if ``eps`` is given. Either size may be a share, such as 0.05.

    After ``fit``: ``ordering_``, and for each point ``reachability_``, ``core_distances_``,
    ``predecessor_`` and ``labels_``. The plot is ``reachability_[ordering_]``.
    """

    def __init__(
        self,
        min_samples: float = 5,
        *,
        max_eps: float = math.inf,
        eps: float | None = None,
        cluster_method: str = "auto",
        min_cluster_size: float | None = None,
    ) -> None:
        self.min_samples = min_samples
        self.max_eps = max_eps
        self.eps = eps
        self.cluster_method = cluster_method
        self.min_cluster_size = min_cluster_size

    def fit(self, X: Any, y: Any = None) -> Self:
        values = as_matrix(X)
        min_samples = _as_count("min_samples", self.min_samples, len(values), minimum=1)
        if min_samples > len(values):
            raise ValueError(
                f"min_samples={min_samples} is more than the number of examples "
                f"(n_samples={len(values)}). Lower it."
            )
        if self.max_eps != math.inf:
            check_number("max_eps", self.max_eps, above_low=True)
        eps = self._level()
        min_size = max(2, min_samples, math.isqrt(len(values)))
        if self.min_cluster_size is not None:
            min_size = _as_count("min_cluster_size", self.min_cluster_size, len(values), minimum=2)

        walk = reachability_walk(values, min_samples, self.max_eps)
        self.labels_ = stable_valleys(walk, min_size) if eps is None else cut_valleys(walk, eps)
        self.ordering_, self.reachability_, self.predecessor_, self.core_distances_ = walk
        self._note_columns(X, values.shape[1])
        return self

    def cut(self, eps: float) -> np.ndarray:
        """The labels that a cut at ``eps`` gives, with no new fit."""
        self._check_fitted()
        walk = Walk(self.ordering_, self.reachability_, self.predecessor_, self.core_distances_)
        return cut_valleys(walk, self._checked_eps(eps))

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


def _as_count(name: str, value: Any, m: int, minimum: int) -> int:
    """A number of points, given as one or as a share of the m."""
    if isinstance(value, float) and 0 < value <= 1:
        return max(2, int(value * m))
    return check_integer(name, value, minimum)
