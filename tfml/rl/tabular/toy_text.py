"""Reading the table that Gymnasium's toy-text environments (FrozenLake, Taxi and others) keep."""

from typing import Any

import gymnasium as gym
import numpy as np

from tfml.rl.tabular.checks import reachable

_REWRITERS = gym.RewardWrapper, gym.ObservationWrapper, gym.ActionWrapper


def read_table(env: gym.Env) -> dict[str, Any]:
    """``MDP``'s arguments, from ``P[s][a]``: a list of (chance, s', reward, whether it ends)."""
    game: Any = env.unwrapped
    if not isinstance(getattr(game, "P", None), dict):
        raise TypeError(
            f"{type(game).__name__} has no table P of its moves, as FrozenLake, Taxi and "
            "CliffWalking have. Train a DQN on it."
        )
    _refuse_rewriting(env)
    n = game.observation_space.n
    P, paid, ending, going_on = np.zeros((4, n, game.action_space.n, n))
    for s, actions in game.P.items():
        for a, outcomes in actions.items():
            for chance, next_state, reward, ends in outcomes:
                P[s, a, next_state] += chance
                paid[s, a, next_state] += chance * reward
                (ending if ends else going_on)[s, a, next_state] += chance

    start = getattr(game, "initial_state_distrib", None)
    first = np.ones(n, bool) if start is None else np.asarray(start) > 0
    terminal = ending.any(axis=(0, 1))
    live = reachable(going_on.any(axis=1), first & ~terminal)
    if (unclear := live & terminal).any():
        raise ValueError(
            f"Some moves into state {unclear.argmax()} end the episode and others do not. An MDP "
            "needs each state to be terminal or not."
        )
    R = np.divide(paid, P, out=paid, where=P > 0)  # The mean, if a move has several rewards.
    R[terminal] = 0  # Gymnasium pays on arrival, and nothing afterwards.
    limit = env.spec and env.spec.max_episode_steps
    return {"P": P, "R": R, "terminal": terminal, "start": start, "max_steps": limit or 10_000}


def _refuse_rewriting(env: gym.Env) -> None:
    while isinstance(env, gym.Wrapper):
        if isinstance(env, _REWRITERS):
            raise ValueError(
                f"The table knows nothing of the wrapper {type(env).__name__}, so it describes "
                "another task. Pass the environment without it."
            )
        env = env.env
