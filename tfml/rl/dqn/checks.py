"""Checks of what the steps of deep Q-learning are given."""

from collections.abc import Generator, Iterator
from typing import Any

import gymnasium as gym
import numpy as np

from tfml._base.steps import warns_if_unused
from tfml._deferred import tf
from tfml.rl.dqn.spaces import Spaces
from tfml.rl.environments import time_limited


def one_state(q_values: Any, name: str) -> np.ndarray:
    values = np.asarray(q_values, dtype=float)
    if values.shape[-1:] != (values.size,):
        raise ValueError(
            f"{name} must hold one state's numbers, one for each action; got {values!r:.80}."
        )
    return values.ravel()


def float32_batch(experiences: Any, q_network: Any, target_q_network: Any) -> dict[str, Any]:
    """The experiences, and what the networks give, as float32 tensors that fit one another."""
    states, actions, rewards, next_states, done = (tf.cast(x, tf.float32) for x in experiences)
    # As columns, these would broadcast against the formula's rows into a wrong loss.
    actions, rewards, done = (tf.reshape(x, [-1]) for x in (actions, rewards, done))

    def q_values(states: Any) -> Any:
        values = tf.cast(q_network(states), tf.float32)
        n = values.shape[1]
        # The Q of an action that does not exist would count as 0.
        if tf.executing_eagerly() and not np.isin(actions, range(n)).all():
            raise ValueError(f"Actions count from 0 to {n - 1}; got {actions.numpy()}.")
        return values

    return {
        "experiences": (states, actions, rewards, next_states, done),
        "q_network": q_values,
        "target_q_network": lambda states: tf.cast(target_q_network(states), tf.float32),
    }


def fitting_parts(env: Any, q_network: Any, buffer: Any, batch_size: int) -> dict[str, Any]:
    """The environment, made to end its episodes and to give each state as a new, checked vector."""
    if not isinstance(env, gym.Env):
        raise TypeError(f"env must be an environment, such as make_env makes; got {env!r:.80}.")
    spaces, shapes = Spaces.of(env), (q_network.input_shape[1], q_network.output_shape[1])
    if spaces.first_action or shapes != (spaces.state_size, spaces.num_actions):
        raise ValueError(
            f"q_network has {shapes[0]} inputs and {shapes[1]} outputs, for actions from 0, but "
            f"the environment has {spaces}."
        )
    if getattr(buffer, "capacity", 0) < batch_size:
        raise ValueError(f"buffer must be a ReplayBuffer that holds batch_size = {batch_size:,}.")

    def vector(state: Any) -> np.ndarray:
        return spaces.inputs(spaces.checked(state))

    return {"env": gym.wrappers.TransformObservation(time_limited(env), vector, None)}


@warns_if_unused
def stopping_if_diverged(scores: Iterator[float], q_network: Any) -> Generator[float, None, None]:
    for score in scores:
        if not all(np.isfinite(each).all() for each in [score, *q_network.get_weights()]):
            raise FloatingPointError("Learning diverged. Lower alpha, or check the rewards.")
        yield score
