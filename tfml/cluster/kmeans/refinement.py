"""A way out of local optima: merge two clusters that should be one, and split one that is two.

The two steps only move centroids a little way, so a spare centroid in one crowd never reaches a
distant pair of crowds that share theirs. With many clusters, nearly every start has such a fault.
"""

from collections.abc import Callable

import numpy as np

from tfml._base.blocks import blocks
from tfml.cluster.kmeans.runs import Clustering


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
    if K < 3 or not counts.all():
        return None
    members = np.split(end.idx.argsort(kind="stable"), np.bincount(end.idx, minlength=K).cumsum())
    splits = [
        _best_split(end.X.take(members[k], axis=0), centroids[k], int(counts[k])) for k in range(K)
    ]
    by_gain = sorted(range(K), key=lambda k: -splits[k][0])

    moved, used = centroids.copy(), set[int]()
    for cost, a, b in _cheapest_merges(centroids, counts):
        if a in used or b in used:
            continue
        c = next((k for k in by_gain if k not in used and k not in (a, b)), None)
        if c is None or splits[c][0] <= cost:
            break
        moved[a] += (centroids[b] - centroids[a]) * counts[b] / (counts[a] + counts[b])
        _, moved[b], moved[c] = splits[c]
        used |= {a, b, c}
    return moved if used else None


def _cheapest_merges(centroids: np.ndarray, counts: np.ndarray) -> list[tuple[float, int, int]]:
    """``(cost, a, b)`` for each a, sorted. m·J rises by mₐ m_b / (mₐ + m_b) · ‖μₐ − μ_b‖²."""
    merges: list[tuple[float, int, int]] = []
    for a in blocks(len(counts), centroids.size):
        weights = counts[a, None] * counts / (counts[a, None] + counts)
        costs = weights * ((centroids[a, None] - centroids) ** 2).sum(axis=2)
        np.fill_diagonal(costs[:, a], np.inf)
        cheapest = costs.min(axis=1).tolist(), range(a.start, a.stop), costs.argmin(axis=1).tolist()
        merges += zip(*cheapest, strict=True)
    return sorted(merges)


def _best_split(
    points: np.ndarray, centroid: np.ndarray, m: int
) -> tuple[float, np.ndarray, np.ndarray]:
    """The best cut across a cluster's long axis: what it takes off m·J, and the two new means.

    The cluster has m members. ``points`` need only hold those on the far side of the cut.
    """
    x = points - centroid
    lengths = np.einsum("ij,ij->i", x, x)
    if m < 2 or lengths.sum() <= 1e-280:  # There is nothing to cut.
        return 0.0, centroid, centroid
    along = x @ x[lengths.argmax()]
    for _ in range(2):  # Power iteration, from the farthest point towards the principal axis.
        axis = along / np.abs(along).max() @ x
        along = x @ (axis / np.abs(axis).max())
    ordered = np.sort(along)[::-1][: m - 1]
    sizes = np.arange(1.0, len(ordered) + 1)
    side = along >= ordered[(ordered.cumsum() ** 2 / (sizes * (m - sizes))).argmax()]
    size = np.count_nonzero(side)
    if size == m:
        return 0.0, centroid, centroid
    total = side @ x  # The others' deviations add up to minus this.
    gain = float(total @ total) * m / (size * float(m - size))
    return gain, centroid - total / (m - size), centroid + total / size
