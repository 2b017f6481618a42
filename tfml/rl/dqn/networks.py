"""The tuned agent's Keras network: the lecture's, between two changes of unit."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from tfml.backend import keras, tf
from tfml.rl.dqn import lecture
from tfml.rl.dqn.config import DQNConfig
from tfml.rl.dqn.spaces import Spaces


class Units:
    """A network learns best on numbers near 1. It sees (s - mean) / scale, and gives Q / unit."""

    def __init__(self, state_size: int) -> None:
        self.mean = tf.Variable(tf.zeros(state_size), trainable=False)
        self.scale = tf.Variable(tf.ones(state_size), trainable=False)
        self.unit = tf.Variable(1.0, trainable=False)

    def standardize(self, mean: np.ndarray, scale: np.ndarray) -> None:
        self.mean.assign(mean)
        self.scale.assign(scale)


def build_network(config: DQNConfig, spaces: Spaces, seed: int, units: Units) -> keras.Model:
    """The configured network, from states to the Q of every action, both in the user's units."""
    n, actions = spaces.state_size, spaces.num_actions
    with _in_float32():
        if config.architecture == "state_action":
            network = lecture.build_state_action_network(
                n, actions, config.hidden, random_state=seed
            )
        else:
            outputs = actions + 1 if config.dueling else actions
            network = lecture.build_q_network(n, outputs, config.hidden, random_state=seed)
        if config.layer_norm:
            network = _with_layer_norm(network)
        if config.architecture == "state_action":
            network = lecture.for_every_action(network, actions)

        states = keras.Input((n,), dtype="float32")
        outputs = network((states - units.mean) / units.scale)
        if config.dueling and config.architecture == "all_actions":
            outputs = lecture.dueling_q(outputs[:, :1], outputs[:, 1:])
        return keras.Model(states, outputs * units.unit)


def _with_layer_norm(network: keras.Sequential) -> keras.Sequential:
    """The same layers, with each hidden one's values standardised before their ReLU."""
    *hidden, last = network.layers
    layers = [keras.Input(network.input_shape[1:])]
    for dense in hidden:
        dense.activation = keras.activations.linear
        normalize = keras.layers.LayerNormalization(center=False, scale=False)
        layers += [dense, normalize, keras.layers.ReLU()]
    return keras.Sequential([*layers, last])


@contextmanager
def _in_float32() -> Iterator[None]:
    """Whatever Keras is set to. Sixteen bits cannot tell two actions' Q apart."""
    theirs = keras.config.dtype_policy()
    keras.config.set_dtype_policy("float32")
    try:
        yield
    finally:
        keras.config.set_dtype_policy(theirs)
