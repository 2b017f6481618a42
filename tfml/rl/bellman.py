"""The return and the Bellman equation."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import as_vector, check_number
from tfml.rl.tables import check_one_order, check_shape_of_transitions, checked_q, checked_terminal


def discounted_return(rewards: Iterable[float], gamma: float) -> float:
    """Return = R₁ + γ R₂ + γ² R₃ + ... The first reward counts in full."""
    gamma = check_number("gamma", gamma, high=1)
    R = as_vector(rewards if hasattr(rewards, "shape") else list(rewards), "rewards")
    return float(np.sum(gamma ** np.arange(len(R)) * R))


def bellman_backup(
    Q: ArrayLike, P: ArrayLike, R: ArrayLike, gamma: float, terminal: ArrayLike
) -> np.ndarray:
    """One sweep of Q(s, a) = R(s) + γ E[max Q(s', a')]. In a terminal state, Q(s, a) = R(s).

    Q is (states, actions). P is (states, actions, states): P[s, a, s'] is the chance that action a
    leads from s to s'. R and ``terminal`` are (states,). The result is a new table, shaped like Q.
    """
    check_one_order(Q=Q, R=R, terminal=terminal)
    Q, P, gamma = checked_q(Q), np.asarray(P), check_number("gamma", gamma, high=1)
    R = as_vector(R, "R", length=len(Q))
    check_shape_of_transitions(P, len(R))
    return backup(Q, P, R, gamma, checked_terminal(terminal, len(R)))


def backup(
    Q: np.ndarray, P: np.ndarray, R: np.ndarray, gamma: float, terminal: np.ndarray
) -> np.ndarray:
    """``bellman_backup``, for tables that are already checked."""
    # With a row for each (s, a), this is one product, where P @ best is one for each state.
    expected_best = (P.reshape(-1, len(R)) @ Q.max(axis=1)).reshape(len(R), -1)
    # NumPy is slow along short rows, so the table is laid out column by column.
    expected_best = np.asfortranarray(expected_best)
    expected_best[terminal] = 0
    return (R + gamma * expected_best.T).T
