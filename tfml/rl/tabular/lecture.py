"""The return, the Bellman equation and the best policy."""

import numpy as np

from tfml._base.checked import Array, Indices, checked, number
from tfml.rl.tabular.checks import matching_tables, q_table, reward_sequence, tables_in_one_order


@checked(gamma=number(high=1), rewards=reward_sequence)
def discounted_return(rewards: Array, gamma: float) -> float:
    """Return = R₁ + γ R₂ + γ² R₃ + ... The first reward counts in full.

    Parameters
    ----------
    rewards : sequence of numbers
        The reward of each step, with R₁ first.
    gamma : float
        The discount factor γ, from 0 to 1.

    Returns
    -------
    float
        The discounted sum.

    Examples
    --------
    A reward of 100 that is three steps away is halved three times.

    >>> discounted_return([0, 0, 0, 100], gamma=0.5)
    12.5
    """
    t = np.arange(len(rewards))  # How many steps away each reward is.
    return float(np.sum(gamma**t * rewards))


@checked(tables_in_one_order, Q=q_table, gamma=number(high=1), then=matching_tables)
def bellman_backup(Q: Array, P: Array, R: Array, gamma: float, terminal: Array) -> Array:
    """One sweep of Q(s, a) = R(s) + γ E[max Q(s', a')]. In a terminal state, Q(s, a) = R(s).

    Parameters
    ----------
    Q : array of shape (states, actions)
        The current guess.
    P : array of shape (states, actions, states)
        P[s, a, s'] is the chance that action a leads from s to s'.
    R : array of shape (states,)
        The reward of each state. Tables of R(s, a) and of R(s, a, s') are taken too.
    gamma : float
        The discount factor γ, from 0 to 1.
    terminal : array of shape (states,)
        True for each state that ends the episode.

    Returns
    -------
    Q : array of shape (states, actions)
        The next guess, as a new table.

    Examples
    --------
    The only action leads to the last state, which is worth 10. So the first is worth 1 + 0.5 × 10.

    >>> P = [[[0, 1]], [[0, 1]]]
    >>> bellman_backup([[0], [10]], P, R=[1, 10], gamma=0.5, terminal=[False, True])
    array([[ 6.],
           [10.]])
    """
    best = np.max(Q, axis=1)  # What each state is worth, (states,).
    future = P @ best  # Its average over where each action leads, (states, actions).
    future[terminal] = 0
    reward = R.reshape(len(R), -1)  # R(s) as a column, which all of a state's actions share.
    return reward + gamma * future


@checked(Q=q_table)
def greedy_policy(Q: Array) -> Indices:
    """π(s) = the action a that maximises Q(s, a).

    Parameters
    ----------
    Q : array of shape (states, actions)
        An entry of minus infinity rules that action out.

    Returns
    -------
    policy : array of shape (states,)
        The best action in each state. A tie goes to the first.

    Examples
    --------
    >>> greedy_policy([[50, 12.5], [6.25, 20]])
    array([0, 1])
    """
    return np.argmax(Q, axis=1)
