"""Solving an MDP whose tables are known: value iteration, and the return of a policy."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import Seed, as_vector, check_integer, check_number, generator
from tfml.rl.tabular._fast import StackedTransitions, next_state_search
from tfml.rl.tabular.checks import checked_start
from tfml.rl.tabular.lecture import bellman_backup
from tfml.rl.tabular.mdp import MDP


def value_iteration_steps(mdp: MDP, gamma: float, *, tol: float = 1e-12) -> Iterator[np.ndarray]:
    """Start from Q = 0, and repeat ``bellman_backup`` until Q settles.

    Parameters
    ----------
    mdp : MDP
        The problem, such as a ``MarsRover``.
    gamma : float
        The discount factor γ, from 0 to 1.
    tol : float
        The sweeps stop when no entry of Q moves by more than this share of its own size.

    Yields
    ------
    Q : array of shape (states, actions)
        The table after each sweep.

    Examples
    --------
    News of each reward travels one state in each sweep.

    >>> from tfml.rl import MarsRover
    >>> first, second, *later = value_iteration_steps(MarsRover(), gamma=0.5)
    >>> second.max(axis=1)
    array([100.,  50.,   0.,   0.,  20.,  40.])
    """
    if not isinstance(mdp, MDP):
        raise TypeError(
            f"Value iteration needs the tables of an MDP or a MarsRover; got {type(mdp).__name__}. "
            "For other environments, train a DQN."
        )
    gamma, tol = check_number("gamma", gamma, high=1), check_number("tol", tol)
    P = StackedTransitions(mdp.P)
    Q, last_change = np.zeros(mdp.P.shape[:2]), np.inf
    while True:
        previous, Q = Q, bellman_backup.unchecked(Q, P, mdp.R, gamma, mdp.terminal)
        yield Q
        # Entry by entry: far from any reward Q is tiny, and it still decides the way.
        change, size = np.abs(Q - previous), np.abs(Q)
        largest = change.max()
        if largest <= tol * size.max() and (last_change <= largest or (change <= tol * size).all()):
            return  # Only rounding still moves Q, or every entry has settled.
        last_change = largest


def value_iteration(
    mdp: MDP, gamma: float, *, tol: float = 1e-12, max_iter: int = 100_000
) -> np.ndarray:
    """The table that satisfies the Bellman equation, Q(s, a) = R(s) + γ E[max Q(s', a')].

    Parameters
    ----------
    mdp : MDP
        The problem, such as a ``MarsRover``.
    gamma : float
        The discount factor γ, from 0 to 1.
    tol : float
        The sweeps stop when no entry of Q moves by more than this share of its own size.
    max_iter : int
        It is an error if Q is still changing after this many sweeps.

    Returns
    -------
    Q : array of shape (states, actions)
        The return of taking a in s, and behaving optimally after that.

    Examples
    --------
    >>> from tfml.rl import MarsRover
    >>> value_iteration(MarsRover(), gamma=0.5)[3]  # Left and right, from the lecture's state 4.
    array([12.5, 10. ])
    """
    max_iter = check_integer("max_iter", max_iter)
    steps = value_iteration_steps(mdp, gamma, tol=tol)
    for Q in islice(steps, max_iter):  # noqa: B007
        pass
    if next(steps, None) is not None:
        raise ValueError(
            f"Q is still changing after {max_iter:,} backups. At gamma = 1, a loop that pays a "
            "reward has no finite return. Lower gamma, or raise max_iter."
        )
    return Q


def simulate_returns(
    mdp: MDP,
    policy: ArrayLike,
    gamma: float,
    start: int,
    episodes: int = 1000,
    *,
    random_state: Seed = None,
) -> np.ndarray:
    """R₁ + γ R₂ + γ² R₃ + ... for each of many episodes. Their mean is the expected return.

    The episodes run side by side, so this adds up ``discounted_return``'s sum a step at a time.
    Each runs until it ends, or until the discount leaves nothing that counts.

    Parameters
    ----------
    mdp : MDP
        The problem, such as a ``MarsRover``.
    policy : array of shape (states,)
        The action to take in each state.
    gamma : float
        The discount factor γ, from 0 to 1.
    start : int
        The first state of every episode.
    episodes : int
        How many to simulate.
    random_state : int, Generator or None
        The same number gives the same episodes.

    Returns
    -------
    returns : array of shape (episodes,)
        The return of each episode.

    Examples
    --------
    >>> from tfml.rl import MarsRover
    >>> simulate_returns(MarsRover(), [MarsRover.LEFT] * 6, gamma=0.5, start=3, episodes=2)
    array([12.5, 12.5])
    """
    gamma, rng = check_number("gamma", gamma, high=1), generator(random_state)
    actions, (n_states, n_actions, _) = as_vector(policy, "policy"), mdp.P.shape
    if actions.shape != (n_states,) or not np.isin(actions, range(n_actions)).all():
        raise ValueError(
            f"policy must hold an action from 0 to {n_actions - 1} for each of the {n_states} "
            f"states; got {policy!r:.80}."
        )
    returns = np.zeros(check_integer("episodes", episodes))
    running, s = np.arange(episodes), np.full(episodes, checked_start(start, n_states))
    chain = mdp.P[np.arange(n_states), actions.astype(int)]  # (states, states), under the policy
    finished = mdp.terminal | ~_can_reach(chain, mdp.R != 0)
    if gamma == 1 and _can_reach(chain, ~_can_reach(chain, finished))[start]:
        raise ValueError(
            f"From state {start} this policy can collect rewards for ever, so at gamma = 1 it has "
            "no finite return. Lower gamma."
        )
    next_states, discount = next_state_search(chain, rng), 1.0
    while len(running) and discount > 1e-12:
        returns[running] += discount * mdp.R[s]
        running, s = running[~finished[s]], s[~finished[s]]
        s, discount = next_states(s), discount * gamma
    return returns


def _can_reach(chain: np.ndarray, goals: np.ndarray) -> np.ndarray:
    """The states from which the policy may come to one of ``goals``."""
    reaches = frontier = goals
    while frontier.any():
        frontier = chain[:, frontier].any(axis=1) & ~reaches
        reaches = reaches | frontier
    return reaches
