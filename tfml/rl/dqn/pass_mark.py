"""The score that counts as solved. It belongs to one task, and not to an altered copy."""

import inspect
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import wrappers

from tfml.rl.environments import LONGEST_EPISODE

# Gymnasium's mark for the lander, 200, is met by a pilot who crashes one time in five.
STRICTER_MARKS = {"LunarLander-v3": 255.0}

# A score that is earned through these is a true score of the task inside them.
_HARMLESS = (
    *(gym.Wrapper, gym.ObservationWrapper, gym.ActionWrapper),
    *(wrappers.OrderEnforcing, wrappers.PassiveEnvChecker, wrappers.TimeLimit),
    *(wrappers.FrameStackObservation, wrappers.TimeAwareObservation),
    *(wrappers.RecordEpisodeStatistics, wrappers.RecordVideo),
    *(wrappers.RenderCollection, wrappers.HumanRendering),
)


def pass_mark(env: gym.Env) -> float | None:
    """The registered mark, unless the arguments, the time limit or a wrapper change the task."""
    spec = env.unwrapped.spec
    if spec is None or (registered := gym.registry.get(spec.id)) is None:
        return None
    layers = _wrappers(env)
    timers: list[Any] = [each for each in layers if isinstance(each, wrappers.TimeLimit)]
    limit = min((each.spec.max_episode_steps for each in timers), default=LONGEST_EPISODE)
    parameters = inspect.signature(type(env.unwrapped)).parameters
    usual = {name: each.default for name, each in parameters.items()} | registered.kwargs
    changed = {name for name, value in spec.kwargs.items() if not _same(value, usual.get(name))}
    if (
        changed <= {"render_mode"}
        and limit == (registered.max_episode_steps or LONGEST_EPISODE)
        and all(map(_is_harmless, layers))
    ):
        return STRICTER_MARKS.get(spec.id, registered.reward_threshold)
    return None


def _wrappers(env: gym.Env) -> list[gym.Wrapper]:
    return [env, *_wrappers(env.env)] if isinstance(env, gym.Wrapper) else []


def _same(value: object, usual: object) -> bool:
    return bool(np.array_equal(np.array(value, dtype=object), np.array(usual, dtype=object)))


def _is_harmless(wrapper: gym.Wrapper) -> bool:
    """A subclass counts too, so long as it leaves the starting and the stepping to its parent."""
    own = type(wrapper)
    return any(own.step is each.step and own.reset is each.reset for each in _HARMLESS)
