"""The return and the Bellman equation."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import check_number


def discounted_return(rewards: Iterable[float], gamma: float) -> float:
    """Return = R₁ + γ R₂ + γ² R₃ + ... The first reward counts in full."""
    gamma = check_number("gamma", gamma, high=1)
    return float(sum(gamma**t * float(reward) for t, reward in enumerate(rewards)))


def bellman_backup(
    Q: ArrayLike, P: ArrayLike, R: ArrayLike, gamma: float, terminal: ArrayLike
) -> np.ndarray:
    """One sweep of Q(s, a) = R(s) + γ E[max Q(s', a')]. In a terminal state, Q(s, a) = R(s).

    Q is (states, actions). P is (states, actions, states): P[s, a, s'] is the chance that action a
    leads from s to s'. R and ``terminal`` are (states,). The result is a new table, shaped like Q.
    """
    expected_best = np.asarray(P, dtype=float) @ np.asarray(Q).max(axis=1)
    ended = np.asarray(terminal, dtype=bool)[:, None]
    return np.asarray(R)[:, None] + gamma * np.where(ended, 0.0, expected_best)
