"""The tuned agent's two networks and Adam, and the update that it makes from a mini-batch."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tfml.autodiff.lecture import optimizer_step
from tfml.backend import keras, tf
from tfml.rl.dqn import lecture
from tfml.rl.dqn._fast.compiled_round import compiled_round
from tfml.rl.dqn.config import DQNConfig
from tfml.rl.dqn.lecture import Experience, Network, compute_loss, double_q, soft_update
from tfml.rl.dqn.spaces import Spaces

Loss = Callable[..., Any]


def build_network(
    config: DQNConfig, spaces: Spaces, seed: int, mean: np.ndarray, scale: np.ndarray
) -> keras.Model:
    """The configured network, as a function from states to the Q of every action."""
    shape = spaces.state_size, spaces.num_actions, config.hidden
    if config.architecture == "all_actions":
        network = lecture.build_q_network(*shape, random_state=seed)
    else:
        network = lecture.build_state_action_network(*shape, random_state=seed)
        network = lecture.for_every_action(network, spaces.num_actions)
    standardize = keras.layers.Normalization(mean=mean, variance=scale.astype(float) ** 2)
    return keras.Sequential([keras.Input((spaces.state_size,)), standardize, network])


class Learner:
    """All of an agent that lives in TensorFlow."""

    def __init__(
        self, config: DQNConfig, spaces: Spaces, seed: int, mean: np.ndarray, scale: np.ndarray
    ) -> None:
        self.config = config
        self.q_network = build_network(config, spaces, seed, mean, scale)
        self.target_q_network = build_network(config, spaces, seed, mean, scale)
        self.optimizer = keras.optimizers.Adam(
            config.learning_rate, global_clipnorm=config.max_gradient_norm
        )
        self.optimizer.build(self.q_network.trainable_variables)
        self._mean_loss = 0.0
        self._loss: Loss = compute_loss
        self._round: Callable[..., Any] | None = None

    def update(self, *mini_batch: tf.Tensor) -> tf.Tensor:
        """One step of Adam on the loss, and then the soft update."""
        *experiences, extra_discount = mini_batch
        q_network, config = self.q_network, self.config

        def discounted(states: tf.Tensor, **options: Any) -> tf.Tensor:
            return extra_discount[:, None] * self.target_q_network(states, **options)

        target = _Target(double_q(q_network, discounted) if config.double_q else discounted)
        loss = partial(self._loss_tensor, Experience(*experiences), config.gamma, q_network, target)
        value = optimizer_step(loss, q_network.trainable_variables, self.optimizer)
        soft_update(q_network, self.target_q_network, config.tau)
        return tf.cast(tf.reduce_mean(value), tf.float32)

    def learn(self, batches: Experience, k: np.ndarray, loss: Loss | None = None) -> None:
        """A round: ``update`` once for each mini-batch. Each experience spans k steps."""
        # The loss discounts Q̂ once. An experience that spans k steps owes k - 1 discounts more.
        arrays = (*batches, (self.config.gamma ** (k - 1)).astype(np.float32))
        loss = loss or compute_loss
        if self._round is None or loss is not self._loss:
            self._round, self._loss = None, loss
            self._round = self._compile(arrays)
        self._mean_loss = float(self._round(*map(tf.constant, arrays)))

    def outcome(self) -> tuple[float, list[np.ndarray]]:
        """The last round's mean loss, and the weights that it left the Q-network with."""
        return self._mean_loss, self.q_network.get_weights()

    def state(self) -> list[Any]:
        """What a saved agent needs in order to go on learning."""
        return [*(each.numpy() for each in self._variables()), np.float32(self._mean_loss)]

    def restore(self, state: list[np.ndarray]) -> None:
        for variable, value in zip(self._variables(), state[:-1], strict=True):
            variable.assign(value)
        self._mean_loss = float(state[-1])

    def _variables(self) -> list[Any]:
        return [*self.q_network.weights, *self.target_q_network.weights, *self.optimizer.variables]

    def _loss_tensor(self, *arguments: Any) -> tf.Tensor:
        if not tf.is_tensor(value := self._loss(*arguments)):
            raise ValueError(
                "The loss has no gradient: it must return a tensor that is computed from "
                "q_network(states) by TensorFlow operations alone."
            )
        return value

    def _compile(self, arrays: tuple[np.ndarray, ...]) -> Callable[..., Any]:
        try:
            return compiled_round(self.update, arrays)
        except (AttributeError, NotImplementedError, TypeError) as error:
            if self._loss is compute_loss:
                raise
            # A right answer may call .numpy() or loop over rows. A wrong one fails again, eagerly.
            warnings.warn(
                f"Your loss cannot be compiled ({type(error).__name__}), so it runs step by step, "
                "many times more slowly. Use only TensorFlow operations to make it fast.",
                stacklevel=2,
            )
            return lambda *tensors: np.mean(list(map(self.update, *tensors)))


class _Target:
    """Q̂ as the loss receives it. A loss may also ask it to ``predict``, as a Keras model would."""

    def __init__(self, values: Network) -> None:
        self._values = values

    def __call__(self, states: Any, **options: Any) -> tf.Tensor:
        return self._values(states, **options)

    def predict(self, states: Any, *_: Any, **__: Any) -> Any:
        values = tf.stop_gradient(self(states))
        return values.numpy() if tf.executing_eagerly() else values

    predict_on_batch = predict
