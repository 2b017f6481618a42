"""Opening a Gymnasium environment."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import gymnasium as gym
import numpy as np

from tfml._base.validation import check_integer
from tfml.rl.tabular.mdp import MDP

Environment = str | Callable[[], gym.Env] | gym.Env

# A poor policy can walk in circles for ever where nothing else ends the episode.
LONGEST_EPISODE = 10_000


def make_env(env_id: str, **options: Any) -> gym.Env:
    """``gymnasium.make``, with advice that fits where the lander's physics engine is missing.

    Parameters
    ----------
    env_id : str
        A Gymnasium id, such as ``"LunarLander-v3"``.
    **options : any
        They are passed on to ``gymnasium.make``.

    Returns
    -------
    env : gymnasium.Env
        A new environment.

    Examples
    --------
    >>> make_env("CartPole-v1").action_space
    Discrete(2)
    """
    if "LunarLander" in env_id and find_spec("Box2D") is None:
        raise ModuleNotFoundError(
            "The lunar lander needs Box2D, which has no ready-made package for this platform or "
            "Python. With a C++ compiler installed, activate your environment, and run "
            "`pip install swig setuptools` and then `pip install --no-build-isolation box2d-py`. "
            "CartPole-v1 and Acrobot-v1 work without it.",
            name="Box2D",
        )
    with warnings.catch_warnings():
        # Box2D's wrapper warns as it loads, and crashes Python if warnings are errors.
        warnings.filterwarnings("ignore", "builtin type", DeprecationWarning)
        return gym.make(env_id, **options)


@contextmanager
def opened(env: Environment, max_steps: int | None = None, **options: Any) -> Iterator[gym.Env]:
    """An environment whose episodes end. It is closed afterwards, unless the caller made it."""
    made = make_env(env, **options) if isinstance(env, str) else env() if callable(env) else env
    if not isinstance(made, gym.Env):
        raise TypeError(
            "env must be an id such as 'LunarLander-v3', a single Gymnasium environment, or a "
            f"function that returns one; got {type(made).__name__}."
        )
    try:
        yield time_limited(made, max_steps)
    finally:
        if made is not env:
            made.close()


def time_limited(env: gym.Env, max_steps: int | None = None) -> gym.Env:
    if max_steps is not None:
        return gym.wrappers.TimeLimit(env, check_integer("max_steps", max_steps))
    return env if _has_time_limit(env) else gym.wrappers.TimeLimit(env, LONGEST_EPISODE)


def _has_time_limit(env: gym.Env) -> bool:
    if isinstance(env, gym.wrappers.TimeLimit | MDP):
        return True
    return isinstance(env, gym.Wrapper) and _has_time_limit(env.env)


def draw_seed(rng: np.random.Generator) -> int:
    """A seed for training or validation: above a billion, so that small ones stay unseen."""
    return int(rng.integers(2**30, 2**31))
