"""Shortcuts for an MDP with hundreds of states."""

from collections.abc import Callable

import numpy as np
import scipy


class StackedTransitions:
    """P with a row for each (s, a), to hand to ``bellman_backup`` in place of P.

    It makes value iteration quicker. ``P @ best`` is then one large product, where NumPy would make
    a small one for each state. Where a step reaches only a few states, as in a maze, the zeros are
    left out. The arithmetic is the same, in another layout.
    """

    def __init__(self, P: np.ndarray) -> None:
        rows = P.reshape(-1, len(P))
        # A sparse product costs about ten times as much for each entry, and more to start.
        worth_it = 10 * np.count_nonzero(rows) + 20_000 < rows.size
        self._rows = scipy.sparse.csr_array(rows) if worth_it else rows

    def __matmul__(self, best: np.ndarray) -> np.ndarray:
        # NumPy is slow along short rows, so the table is laid out column by column.
        return np.asfortranarray((self._rows @ best).reshape(len(best), -1))


def next_state_search(chain: np.ndarray, rng: np.random.Generator) -> Callable:
    """A function that draws s' from ``chain[s]``, for an array of states s.

    It makes ``simulate_returns`` quicker. It is another algorithm for ``MDP.next_states``: a binary
    search, in place of adding up a row of chances for every episode at every step.
    """
    # Row s rises from s to s + 1, so one search draws the next state of every episode.
    cumulative = chain.cumsum(axis=1)
    bounds = (cumulative / cumulative[:, -1:] + np.arange(len(chain))[:, None]).ravel()

    def next_states(s: np.ndarray) -> np.ndarray:
        drawn = s + rng.uniform(0, 1 - 1e-9, len(s))  # It must never round up to s + 1.
        return bounds.searchsorted(drawn, "right") % len(chain)

    return next_states
