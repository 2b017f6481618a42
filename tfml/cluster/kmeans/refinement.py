"""A way out of local optima: merge two clusters that should be one, and split one that is two.

The two steps only move centroids a little way, so a spare centroid in one crowd never reaches a
distant pair of crowds that share theirs. With many clusters, nearly every start has such a fault.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import issparse
from scipy.spatial.distance import cdist

from tfml._base.blocks import blocks
from tfml.cluster.groups import members_of
from tfml.cluster.kmeans.runs import Clustering
from tfml.cluster.kmeans.sparse import SparseDeviations
from tfml.similarity.sparse import Points, dense_rows, rows_of

_TIE = 1e-9  # Numbers that differ by less than this share are equal, however they were rounded.


class _Split(NamedTuple):
    """What a cut takes off m·J, the two new means, and the far side's total weight."""

    gain: float
    near: np.ndarray
    far: np.ndarray
    size: float


def refine(best: Clustering, run: Callable[[np.ndarray], Clustering]) -> Clustering:
    """Relocate centroids, and ``run`` k-means again from there, for as long as J falls."""
    for _ in range(len(best.centroids)):
        start = _relocated(best)
        if start is None or (trial := run(start)).distortion >= best.distortion:
            break
        best = trial
    return best


def _relocated(end: Clustering) -> np.ndarray | None:
    """The centroids after every merge that a split elsewhere pays for; None if there is none."""
    centroids, counts, K = end.centroids, end.counts, len(end.centroids)
    if K < 2 or not counts.all():
        return None
    weights = np.ones(len(end.idx)) if end.weights is None else end.weights
    splits = [
        _best_split(rows_of(end.X, rows), weights.take(rows), centroids[k], float(counts[k]))
        for k, rows in enumerate(members_of(end.idx, K))
    ]
    by_gain = sorted(range(K), key=lambda k: -splits[k].gain)

    moved, used = centroids.copy(), set[int]()
    for cost, a, b in cheapest_merges(centroids, counts):
        if a in used or b in used:
            continue
        c = next((k for k in by_gain if k not in used and k not in (a, b)), None)
        if c is None or splits[c].gain <= cost:
            break
        moved[a] += (centroids[b] - centroids[a]) * counts[b] / (counts[a] + counts[b])
        moved[b], moved[c] = splits[c].near, splits[c].far
        used |= {a, b, c}
    return moved if used else _split_then_merge(centroids, counts, by_gain[0], splits[by_gain[0]])


def _split_then_merge(
    centroids: np.ndarray, counts: np.ndarray, c: int, split: _Split
) -> np.ndarray | None:
    """The same, where one half of the cluster c that is split may take part in the merge."""
    centroids, counts = np.vstack([centroids, split.far]), np.append(counts, split.size)
    centroids[c], counts[c] = split.near, counts[c] - split.size
    cost, a, b = cheapest_merges(centroids, counts)[0]
    if cost >= split.gain * (1 - 1e-6):  # Merging the two halves again costs just what was gained.
        return None
    centroids[a] += (centroids[b] - centroids[a]) * counts[b] / (counts[a] + counts[b])
    return np.delete(centroids, b, axis=0)


def cheapest_merges(centroids: np.ndarray, counts: np.ndarray) -> list[tuple[float, int, int]]:
    """``(cost, a, b)`` for each a, sorted. m·J rises by mₐ m_b / (mₐ + m_b) · ‖μₐ − μ_b‖²."""
    merges: list[tuple[float, int, int]] = []
    for a in blocks(len(counts), len(counts)):
        weights = counts[a, None] * (counts / np.maximum(counts[a, None] + counts, 1e-300))
        costs = weights * cdist(centroids[a], centroids, "sqeuclidean")
        np.fill_diagonal(costs[:, a], np.inf)
        cheapest = costs.min(axis=1).tolist(), range(a.start, a.stop), costs.argmin(axis=1).tolist()
        merges += zip(*cheapest, strict=True)
    return sorted(merges)


def _best_split(points: Points, weights: np.ndarray, centroid: np.ndarray, m: float) -> _Split:
    """The best cut across a cluster's long axis.

    The cluster's total weight is m. ``points`` need only hold those on the far side of the cut.
    """
    x: Points = SparseDeviations(points, centroid) if issparse(points) else points - centroid
    lengths = x.lengths() if issparse(points) else np.einsum("ij,ij->i", x, x)
    if (
        weights.min(initial=m) >= m * (1 - _TIE) or lengths.sum() <= 1e-280
    ):  # There is nothing to cut.
        return _Split(0.0, centroid, centroid, 0)
    farthest = (lengths >= lengths.max() * (1 - _TIE)).argmax()
    along = x @ (dense_rows(points, np.array([farthest]))[0] - centroid)
    for _ in range(2):  # Power iteration, from the farthest point towards the principal axis.
        along = x @ _scaled(_scaled(along * weights) @ x)
    order = (-along).argsort()
    sizes, totals = weights[order].cumsum(), (along * weights)[order].cumsum()
    rest = np.where(sizes < m * (1 - _TIE), m - sizes, np.inf)  # A cut must leave some behind.
    last = along[order[(totals / sizes * totals / rest).argmax()]]
    side = weights * (along >= last - _TIE * abs(last))
    if (size := float(side.sum())) >= m * (1 - _TIE):
        return _Split(0.0, centroid, centroid, 0)
    total = side @ x  # The others' deviations add up to minus this.
    gain = float(total @ total) / size * m / (m - size)
    return _Split(gain, centroid - total / (m - size), centroid + total / size, size)


def _scaled(vector: np.ndarray) -> np.ndarray:
    return vector / (np.abs(vector).max() or 1)
