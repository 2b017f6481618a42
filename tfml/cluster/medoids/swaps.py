"""The search for medoids: a start, and then swaps."""

from collections.abc import Iterator
from itertools import cycle, islice

import numpy as np
from scipy.sparse import csr_array

from tfml._base.blocks import blocks
from tfml.cluster.medoids.lecture import medoid, swap_changes


def spread_medoids(costs: np.ndarray, K: int, rng: np.random.Generator) -> np.ndarray:
    """A start in the manner of k-means++, with each pick then moved to the middle of its cluster.

    ``costs`` is the table of distances, transposed so that a candidate's lie together in one row.
    """
    medoids = [int(rng.integers(len(costs)))]
    nearest, n_draws = costs[medoids[0]], 2 + int(np.log(K))
    for _ in range(K - 1):
        if not nearest.any():
            raise ValueError(
                f"n_clusters={K} is more than the number of distinct examples ({len(medoids)}). "
                "Ask for fewer clusters."
            )
        totals = nearest.cumsum()
        candidates = (totals / totals[-1]).searchsorted(rng.random(n_draws), side="right")
        outcomes = np.minimum(costs[candidates], nearest)
        winner = outcomes.sum(axis=1).argmin()
        medoids.append(int(candidates[winner]))
        nearest = outcomes[winner]
    labels = costs[medoids].argmin(axis=0)
    labels[medoids] = range(K)
    return np.array([medoid.unchecked(costs.T, np.flatnonzero(labels == k)) for k in range(K)])


def swap_steps(costs: np.ndarray, medoids: np.ndarray, max_iter: int) -> Iterator[np.ndarray]:
    """Swap a medoid for another example while that lowers the total distance; yield each result.

    Candidates come in blocks, and the best swap of a block is made at once. It ends after a whole
    pass with no swap, when no single swap helps (PAM's guarantee), or after ``max_iter`` passes.
    """
    groups, since_swap = list(blocks(len(costs), len(costs), at_least=16)), 0
    nearest, second, members = _assign(costs[medoids])
    for block in islice(cycle(groups), max_iter * max(len(groups), len(medoids))):
        changes = swap_changes.unchecked(costs[block], nearest, second, members)
        candidate, k = np.unravel_index(changes.argmin(), changes.shape)
        if changes[candidate, k] < -1e-12 * nearest.sum():
            medoids, since_swap = medoids.copy(), 0
            medoids[k] = block.start + candidate
            nearest, second, members = _assign(costs[medoids])
            yield medoids
        elif (since_swap := since_swap + 1) == len(groups):
            return


def _assign(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray | csr_array]:
    """What ``swap_changes`` needs, from a copy of the distances (K, m) to the medoids.

    The table of members is sparse only where K is large enough to make that the quicker kind.
    """
    (K, m), labels, nearest = distances.shape, distances.argmin(axis=0), distances.min(axis=0)
    distances[labels, np.arange(m)] = np.inf
    members = csr_array((np.ones(m), labels, np.arange(m + 1)), shape=(m, K))
    return nearest, distances.min(axis=0), members.toarray() if K <= 40 else members
