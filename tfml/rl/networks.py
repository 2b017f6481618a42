"""The lecture's two Q-networks, in Keras."""

from collections.abc import Sequence

import numpy as np

from tfml._base.validation import Seed, check_integer, generator
from tfml.backend import keras


def build_q_network(
    state_size: int,
    num_actions: int,
    hidden: Sequence[int] = (64, 64),
    *,
    random_state: Seed = None,
) -> keras.Sequential:
    """The improved network: s goes in, and Q(s, a) comes out for every action at once.

    The output layer is linear, because a return can be any number.
    """
    rng = generator(random_state)

    def dense(units: int, activation: str) -> keras.layers.Dense:
        start = keras.initializers.GlorotUniform(seed=int(rng.integers(2**31)))
        return keras.layers.Dense(units, activation, kernel_initializer=start)

    return keras.Sequential(
        [
            keras.Input((check_integer("state_size", state_size),)),
            *(dense(check_integer("A hidden layer's width", units), "relu") for units in hidden),
            dense(check_integer("num_actions", num_actions), "linear"),
        ]
    )


def build_state_action_network(
    state_size: int,
    num_actions: int,
    hidden: Sequence[int] = (64, 64),
    *,
    random_state: Seed = None,
) -> keras.Sequential:
    """The first network: x = (s, one-hot a) goes in, 12 numbers for the lander, and one Q out."""
    return build_q_network(state_size + num_actions, 1, hidden, random_state=random_state)


def for_every_action(network: keras.Model, num_actions: int) -> keras.Model:
    """Give a state-action network the improved one's outputs, by running it once per action."""
    states = keras.Input((network.input_shape[1] - num_actions,))
    q_values = []
    for one_hot in np.eye(num_actions, dtype=np.float32):
        actions = keras.ops.ones_like(states[:, :1]) * one_hot
        q_values.append(network(keras.ops.concatenate([states, actions], axis=1)))
    return keras.Model(states, keras.ops.concatenate(q_values, axis=1))
