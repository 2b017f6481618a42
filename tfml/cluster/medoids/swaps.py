"""The search for medoids. D (m, m) holds the distances: D[i, j] from example i to candidate j."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from tfml._base.blocks import blocks
from tfml.similarity.tables import square_table


def medoid(D: ArrayLike, members: ArrayLike) -> int:
    """The one of ``members`` (row numbers of D) with the least total distance from the others."""
    D, members = square_table(D), np.asarray(members)
    rows = members.dtype.kind in "iu" and members.ndim == 1 and len(members) > 0
    if not rows or members.min() < 0 or members.max() >= len(D):
        raise ValueError(
            f"members must list one or more row numbers of D, from 0 to {len(D) - 1}. "
            "For a mask, pass np.flatnonzero(mask)."
        )
    return _most_central(D.T, members)


def _most_central(costs: np.ndarray, members: np.ndarray) -> int:
    totals = [
        costs[members[part, None], members].sum(axis=1)
        for part in blocks(len(members), len(members))
    ]
    return int(members[np.concatenate(totals).argmin()])


def spread_medoids(costs: np.ndarray, K: int, rng: np.random.Generator) -> np.ndarray:
    """A start in the manner of k-means++, with each pick then moved to the middle of its cluster.

    ``costs`` is Dᵀ here and below, so that a candidate's distances lie together in one row.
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
    return np.array([_most_central(costs, np.flatnonzero(labels == k)) for k in range(K)])


def swap_steps(costs: np.ndarray, medoids: np.ndarray, max_iter: int) -> Iterator[np.ndarray]:
    """Swap a medoid for another example while that lowers the total distance; yield each result.

    Candidates come in blocks, and the best swap of a block is made at once. It ends after a whole
    pass with no swap, when no single swap helps (PAM's guarantee), or after ``max_iter`` passes.
    """
    groups = list(blocks(len(costs), len(costs), at_least=16))
    state, since_swap = _Assignment(costs, medoids.copy()), 0
    for _, block in zip(range(max_iter * max(len(groups), len(medoids))), cycle(groups)):
        changes = state.changes(costs[block])
        candidate, k = np.unravel_index(changes.argmin(), changes.shape)
        if changes[candidate, k] < -1e-12 * state.nearest.sum():
            state.swap(int(k), block.start + int(candidate))
            since_swap = 0
            yield state.medoids.copy()
        elif (since_swap := since_swap + 1) == len(groups):
            return


class _Assignment:
    """Each example's medoid, its distance from it, and its distance from the next best."""

    def __init__(self, costs: np.ndarray, medoids: np.ndarray) -> None:
        self.costs, self.medoids, m = costs, medoids, len(costs)
        self.labels, self.nearest, self.second = np.empty(m, np.intp), np.empty(m), np.empty(m)
        self._update(np.arange(m))

    def swap(self, k: int, new: int) -> None:
        old, self.medoids[k] = self.medoids[k], new
        self._update(np.flatnonzero(np.minimum(self.costs[old], self.costs[new]) <= self.second))

    def _update(self, examples: np.ndarray) -> None:
        distances = self.costs[self.medoids[:, None], examples]
        best = distances.argmin(axis=0), np.arange(len(examples))
        self.labels[examples], self.nearest[examples] = best[0], distances[best]
        distances[best] = np.inf
        self.second[examples] = distances.min(axis=0)
        m, K = len(self.labels), len(self.medoids)
        if K <= 40:  # Dense is faster for a small K.
            self.members = np.eye(K).take(self.labels, axis=0)
        else:
            self.members = csr_array((np.ones(m), self.labels, np.arange(m + 1)), shape=(m, K))

    def changes(self, rows: np.ndarray) -> np.ndarray:
        """How the total changes if each candidate replaces each medoid: (candidates, K).

        Adding a candidate wins over the examples that it is nearer to. Removing a medoid then
        sends the rest of its own to the candidate or to their next best, whichever is nearer.
        """
        with_candidate = np.minimum(rows, self.nearest)
        added = np.einsum("ij->i", with_candidate) - self.nearest.sum()
        extra = np.minimum(rows, self.second)
        extra -= with_candidate
        return added[:, None] + extra @ self.members
