"""Solving an MDP whose tables are known: value iteration, and the return of a policy."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import Seed, as_vector, check_integer, check_number, generator
from tfml.rl.bellman import backup
from tfml.rl.mdp import MDP
from tfml.rl.tables import checked_q


def value_iteration_steps(mdp: MDP, gamma: float, *, tol: float = 1e-12) -> Iterator[np.ndarray]:
    """Q after each Bellman backup, from zeros, until no entry moves by ``tol`` of its own size."""
    if not isinstance(mdp, MDP):
        raise TypeError(
            f"Value iteration needs the tables of an MDP or a MarsRover; got {type(mdp).__name__}. "
            "For other environments, train a DQN."
        )
    gamma, tol = check_number("gamma", gamma, high=1), check_number("tol", tol)
    Q, last_change = np.zeros(mdp.P.shape[:2]), np.inf
    while True:
        previous, Q = Q, backup(Q, mdp.P, mdp.R, gamma, mdp.terminal)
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
    """The table Q(s, a) that satisfies the Bellman equation, as (states, actions)."""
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


def greedy_policy(Q: ArrayLike) -> np.ndarray:
    """π(s) = argmax Q(s, a), for every state. A tie goes to the first action."""
    return checked_q(Q).argmax(axis=1)


def simulate_returns(
    mdp: MDP,
    policy: ArrayLike,
    gamma: float,
    start: int,
    episodes: int = 1000,
    *,
    random_state: Seed = None,
) -> np.ndarray:
    """The return of each of many episodes from ``start``. Their mean is the expected return.

    ``policy[s]`` is the action to take in state s. An episode runs until it ends, or until the
    discount leaves nothing that counts.
    """
    gamma, rng = check_number("gamma", gamma, high=1), generator(random_state)
    actions, (n_states, n_actions, _) = as_vector(policy, "policy"), mdp.P.shape
    if actions.shape != (n_states,) or not np.isin(actions, range(n_actions)).all():
        raise ValueError(
            f"policy must hold an action from 0 to {n_actions - 1} for each of the {n_states} "
            f"states; got {policy!r:.80}."
        )
    returns = np.zeros(check_integer("episodes", episodes))
    running, s = np.arange(episodes), np.full(episodes, mdp._checked_state(start))
    chain = mdp.P[np.arange(n_states), actions.astype(int)]  # (states, states), under the policy
    finished = mdp.terminal | ~_can_reach(chain, mdp.R != 0)
    if gamma == 1 and _can_reach(chain, ~_can_reach(chain, finished))[start]:
        raise ValueError(
            f"From state {start} this policy can collect rewards for ever, so at gamma = 1 it has "
            "no finite return. Lower gamma."
        )
    # Row s rises from s to s + 1, so one search draws the next state of every episode.
    cumulative = chain.cumsum(axis=1)
    ladder = (cumulative / cumulative[:, -1:] + np.arange(n_states)[:, None]).ravel()
    discount = 1.0
    while len(running) and discount > 1e-12:
        returns[running] += discount * mdp.R[s]
        running, s = running[~finished[s]], s[~finished[s]]
        drawn = s + rng.uniform(0, 1 - 1e-9, len(s))  # It must never round up to s + 1.
        s, discount = ladder.searchsorted(drawn, "right") % n_states, discount * gamma
    return returns


def _can_reach(chain: np.ndarray, goals: np.ndarray) -> np.ndarray:
    """The states from which the policy may come to one of ``goals``."""
    reaches = frontier = goals
    while frontier.any():
        frontier = chain[:, frontier].any(axis=1) & ~reaches
        reaches = reaches | frontier
    return reaches
