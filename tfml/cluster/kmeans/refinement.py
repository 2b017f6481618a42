"""A way out of local optima: merge two clusters that should be one, and split one that is two.

The two steps only move centroids a little way, so a spare centroid in one crowd never reaches a
distant pair of crowds that share theirs. With many clusters, nearly every start has such a fault.
"""

from collections.abc import Callable

import numpy as np

from tfml.cluster.kmeans.runs import Clustering
from tfml.cluster.kmeans.steps import squared_distance


def refine(X: np.ndarray, best: Clustering, run: Callable[[np.ndarray], Clustering]) -> Clustering:
    """Relocate centroids, and ``run`` k-means again from there, for as long as J falls."""
    for _ in range(len(best.centroids)):
        start = _relocated(X, best.idx, best.centroids)
        if start is None or (trial := run(start)).distortion >= best.distortion:
            break
        best = trial
    return best


def _relocated(X: np.ndarray, idx: np.ndarray, centroids: np.ndarray) -> np.ndarray | None:
    """The centroids after every merge that a split elsewhere pays for; None if there is none."""
    K = len(centroids)
    counts = np.bincount(idx, minlength=K)
    if K < 3 or not counts.all():
        return None
    members = np.split(idx.astype(np.min_scalar_type(K)).argsort(kind="stable"), counts.cumsum())
    splits = [_best_split(X.take(members[k], axis=0), centroids[k]) for k in range(K)]
    by_gain = sorted(range(K), key=lambda k: -splits[k][0])

    moved, used = centroids.copy(), set[int]()
    for cost, a, b in sorted(_cheapest_merge(k, centroids, counts) for k in range(K)):
        if a in used or b in used:
            continue
        c = next((k for k in by_gain if k not in used and k not in (a, b)), None)
        if c is None or splits[c][0] <= cost:
            break
        moved[a] += (centroids[b] - centroids[a]) * counts[b] / (counts[a] + counts[b])
        _, moved[b], moved[c] = splits[c]
        used |= {a, b, c}
    return moved if used else None


def _cheapest_merge(a: int, centroids: np.ndarray, counts: np.ndarray) -> tuple[float, int, int]:
    """``(cost, a, b)``: joining a with b raises m·J by mₐ m_b / (mₐ + m_b) · ‖μₐ − μ_b‖²."""
    costs = counts[a] * counts / (counts[a] + counts) * squared_distance(centroids, centroids[a])
    costs[a] = np.inf
    return float(costs.min()), a, int(costs.argmin())


def _best_split(points: np.ndarray, centroid: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """The best cut across a cluster's long axis: what it takes off m·J, and the two new means."""
    m, x = len(points), points - centroid
    lengths = np.einsum("ij,ij->i", x, x)
    if m < 2 or lengths.max() < 1e-290:
        return 0.0, centroid, centroid
    axis = x[lengths.argmax()]
    for _ in range(3):  # Power iteration, from the farthest point towards the principal axis.
        along = x @ (axis / np.abs(axis).max())
        axis = along @ x
    ordered, left = np.sort(along), np.arange(1, m)
    cut = (ordered.cumsum()[:-1] ** 2 / (left * (m - left))).argmax()
    side = along <= ordered[cut]
    size = int(side.sum())
    if size == m:
        return 0.0, centroid, centroid
    first, second = side @ x / size, ~side @ x / (m - size)
    gain = size * (m - size) / m * float(squared_distance(first, second))
    return gain, centroid + first, centroid + second
