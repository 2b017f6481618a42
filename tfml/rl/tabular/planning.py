"""Solving an MDP whose tables are known: value iteration, and the return of a policy."""

from collections import deque
from collections.abc import Generator, Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import Seed, as_vector, check_integer, check_number, generator
from tfml.rl.tabular._fast import StackedTransitions, next_state_search
from tfml.rl.tabular.checks import checked_start, expected_rewards, reachable
from tfml.rl.tabular.lecture import bellman_backup
from tfml.rl.tabular.mdp import MDP


def value_iteration_steps(mdp: MDP, gamma: float, *, tol: float = 1e-12) -> Iterator[np.ndarray]:
    """Start from Q = 0, and repeat ``bellman_backup`` until Q settles.

    At γ = 1, the last table breaks ties in favour of the quickest way, by a change in the last
    digits. If there are both gains and losses, the first sweeps then count only the losses.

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
    Q, R = np.zeros(mdp.P.shape[:2]), expected_rewards(mdp.P, mdp.R)
    if gamma == 1 and R.min() < 0 < R.max():
        # With no discount, a state that can wait for ever keeps any early, too hopeful guess. A
        # start that has counted only the losses is never too hopeful.
        Q = yield from _sweeps(Q, mdp.P, np.minimum(R, 0), gamma, mdp.terminal, tol)
    Q = yield from _sweeps(Q, mdp.P, R, gamma, mdp.terminal, tol)
    if gamma == 1:
        yield _with_ties_broken(Q, mdp)


def _sweeps(
    Q: np.ndarray, P: np.ndarray, R: np.ndarray, gamma: float, terminal: np.ndarray, tol: float
) -> Generator[np.ndarray, None, np.ndarray]:
    stacked, last_change = StackedTransitions(P), np.inf
    while True:
        previous, Q = Q, bellman_backup.unchecked(Q, stacked, R, gamma, terminal)
        yield Q
        # Entry by entry: far from any reward Q is tiny, and it still decides the way.
        change, size = np.abs(Q - previous), np.abs(Q)
        largest = change.max()
        if largest <= tol * size.max() and (last_change <= largest or (change <= tol * size).all()):
            return Q  # Only rounding still moves Q, or every entry has settled.
        last_change = largest


def _with_ties_broken(Q: np.ndarray, mdp: MDP) -> np.ndarray:
    """Q, changed only by rounding, so that of the best actions the quickest is the largest.

    With no discount a detour costs nothing, so a step away ties with a step towards the reward.
    """
    best, rounding = Q.max(axis=1, keepdims=True), 1e-10 * np.abs(Q).max()
    tied = best - rounding <= Q
    can_end = reachable(np.einsum("sa,sat->ts", tied, mdp.P), mdp.terminal)
    arrived = mdp.terminal | (~can_end & (np.abs(best[:, 0]) <= rounding))
    # A second problem, in which a tied action costs 1 and any other far more.
    cost = np.where(tied, -1.0, -1e6)
    sweeps = _sweeps(np.zeros_like(Q), mdp.P, cost, 1.0, arrived, tol=1e-9)
    [haste] = deque(islice(sweeps, 10_000 + len(Q)), maxlen=1)
    haste[~tied] = -np.inf
    quickest = haste == haste.max(axis=1, keepdims=True)
    return np.where(quickest, best, np.minimum(Q, np.nextafter(best, -np.inf)))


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
    actions = actions.astype(int)
    moves = np.arange(n_states)[:, None], actions[:, None], np.arange(n_states)
    chain = mdp.P[moves]  # (states, states), under the policy
    pays = (chain * mdp.rewards(*moves)).any(axis=1)
    finished = mdp.terminal | ~reachable(chain.T, pays)
    if gamma == 1 and reachable(chain.T, ~reachable(chain.T, finished))[start]:
        raise ValueError(
            f"From state {start} this policy can collect rewards for ever, so at gamma = 1 it has "
            "no finite return. Lower gamma."
        )
    next_states, discount = next_state_search(chain, rng), 1.0
    while len(running) and discount > 1e-12:
        going_on, after = ~finished[s], s.copy()
        after[going_on] = next_states(s[going_on])
        returns[running] += discount * mdp.rewards(s, actions[s], after) * pays[s]
        running, s, discount = running[going_on], after[going_on], discount * gamma
    return returns
