"""Solving an MDP whose tables are known: value iteration, and the return of a policy."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import Seed, check_integer, check_number, generator
from tfml.rl.bellman import bellman_backup
from tfml.rl.mdp import MDP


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
        previous, Q = Q, bellman_backup(Q, mdp.P, mdp.R, gamma, mdp.terminal)
        yield Q
        # Entry by entry: far from any reward Q is tiny, and it still decides the way.
        change, allowed = np.abs(Q - previous), tol * np.abs(Q)
        only_rounding = last_change <= change.max() <= allowed.max()
        if (change <= allowed).all() or only_rounding:
            return
        last_change = change.max()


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
    return np.argmax(Q, axis=1)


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
    actions, (n_states, n_actions, _) = np.asarray(policy), mdp.P.shape
    if actions.shape != (n_states,) or not np.isin(actions, range(n_actions)).all():
        raise ValueError(
            f"policy must hold an action from 0 to {n_actions - 1} for each of the {n_states} "
            f"states; got {policy!r:.80}."
        )
    returns = np.zeros(check_integer("episodes", episodes))
    running, s = np.arange(episodes), np.full(episodes, mdp._checked_state(start))
    actions = actions.astype(int)
    finished = _nothing_ahead(mdp, actions)
    if gamma == 1:
        _refuse_endless_rewards(mdp, actions, finished, start)
    discount = 1.0
    while len(running) and discount > 1e-12:
        returns[running] += discount * mdp.R[s]
        running, s = running[~finished[s]], s[~finished[s]]
        s, discount = mdp.next_states(s, actions[s], rng), discount * gamma
    return returns


def _can_reach(mdp: MDP, actions: np.ndarray, goals: np.ndarray) -> np.ndarray:
    """The states from which the policy may come to one of ``goals``."""
    leads_to = mdp.P[np.arange(len(actions)), actions] > 0
    reaches = frontier = goals
    while frontier.any():
        frontier = leads_to[:, frontier].any(axis=1) & ~reaches
        reaches = reaches | frontier
    return reaches


def _nothing_ahead(mdp: MDP, actions: np.ndarray) -> np.ndarray:
    return mdp.terminal | ~_can_reach(mdp, actions, mdp.R != 0)


def _refuse_endless_rewards(
    mdp: MDP, actions: np.ndarray, finished: np.ndarray, start: int
) -> None:
    trapped = ~_can_reach(mdp, actions, finished)
    if _can_reach(mdp, actions, trapped)[start]:
        raise ValueError(
            f"From state {start} this policy can collect rewards for ever, so at gamma = 1 it has "
            "no finite return. Lower gamma."
        )
