"""The two networks and Adam, and a whole round of updates as one compiled call."""

import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from tfml.backend import compiled, keras, tf
from tfml.rl.config import DQNConfig
from tfml.rl.learning import Network, compute_loss, double_q, soft_update
from tfml.rl.networks import build_q_network, build_state_action_network, for_every_action
from tfml.rl.replay import Experience
from tfml.rl.spaces import Spaces

Loss = Callable[..., Any]
Outcome = tuple[float, list[np.ndarray]]  # A round's mean loss, and the Q-network's new weights.


def build_network(
    config: DQNConfig, spaces: Spaces, seed: int, mean: np.ndarray, scale: np.ndarray
) -> keras.Model:
    """The configured network, as a function from states to the Q of every action."""
    shape = spaces.state_size, spaces.num_actions, config.hidden
    if config.architecture == "all_actions":
        network = build_q_network(*shape, random_state=seed)
    else:
        network = build_state_action_network(*shape, random_state=seed)
        network = for_every_action(network, spaces.num_actions)
    standardize = keras.layers.Normalization(mean=mean, variance=scale.astype(float) ** 2)
    return keras.Sequential([keras.Input((spaces.state_size,)), standardize, network])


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
        self._mean_loss = tf.Variable(0.0, trainable=False)
        self._loss: Loss = compute_loss
        self._round: Callable[..., Any] | None = None
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._running: Future[Outcome] | None = None

    @property
    def variables(self) -> list[Any]:
        """What a saved agent needs in order to go on learning."""
        networks = *self.q_network.weights, *self.target_q_network.weights
        return [*networks, *self.optimizer.variables, self._mean_loss]

    def learn(self, batches: Experience, k: np.ndarray, loss: Loss | None = None) -> Outcome:
        """Update once for each mini-batch.

        With ``overlap``, this round runs on a second thread and the outcome is the last round's.
        The lag is always one round, so a run never depends on which thread is faster.
        """
        previous = self.finish() if self.config.overlap else None
        # The loss discounts Q̂ once. An experience that spans k steps owes k - 1 discounts more.
        arrays = (*batches, (self.config.gamma ** (k - 1)).astype(np.float32))
        loss = loss or compute_loss
        if self._round is None or loss is not self._loss:
            self._round, self._loss = None, loss
            self._round = self._compile(arrays)
        if previous is None:
            return _run(self._round, arrays)
        self._running = self._worker.submit(_run, self._round, arrays)
        return previous

    def finish(self) -> Outcome:
        """The latest round's outcome, once it is over."""
        if self._running is None:
            return float(self._mean_loss), self.q_network.get_weights()
        wait([self._running])
        done, self._running = self._running, None
        return done.result()

    def _update(self, experiences: Experience, extra_discount: tf.Tensor) -> tf.Tensor:
        """One step of gradient descent, then one soft update."""
        q_network, config = self.q_network, self.config

        def discounted(states: tf.Tensor, **options: Any) -> tf.Tensor:
            return extra_discount[:, None] * self.target_q_network(states, **options)

        target = _Target(double_q(q_network, discounted) if config.double_q else discounted)
        with tf.GradientTape() as tape:
            loss = self._loss(experiences, config.gamma, q_network, target)
        weights = q_network.trainable_variables
        gradients = tape.gradient(loss, weights) if tf.is_tensor(loss) else [None]
        if any(gradient is None for gradient in gradients):
            raise ValueError(
                "The loss has no gradient: it must return a tensor that is computed from "
                "q_network(states) by TensorFlow operations alone."
            )
        self.optimizer.apply(gradients, weights)
        soft_update(q_network, self.target_q_network, config.tau)
        return tf.cast(tf.reduce_mean(loss), tf.float32)

    def _updates(self, *arrays: tf.Tensor) -> tuple[tf.Tensor, list[tf.Tensor]]:
        count = self.config.updates_per_round

        def body(i: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            *fields, extra_discount = (array[i] for array in arrays)
            return i + 1, total + self._update(Experience(*fields), extra_discount)

        _, total = tf.while_loop(lambda i, _: i < count, body, (0, 0.0))
        weights = [tf.convert_to_tensor(w) for w in self.q_network.weights]
        return self._mean_loss.assign(total / count), weights

    def _compile(self, arrays: tuple[np.ndarray, ...]) -> Callable[..., Any]:
        try:
            return compiled(self._updates).get_concrete_function(*arrays)
        except (AttributeError, NotImplementedError, TypeError) as error:
            if self._loss is compute_loss:
                raise
            # A right answer may call .numpy() or loop over rows. A wrong one fails again, eagerly.
            warnings.warn(
                f"Your loss cannot be compiled ({type(error).__name__}), so it runs step by step, "
                "many times more slowly. Use only TensorFlow operations to make it fast.",
                stacklevel=2,
            )
            return self._updates


def _run(updates: Callable[..., Any], arrays: tuple[np.ndarray, ...]) -> Outcome:
    mean_loss, weights = updates(*map(tf.constant, arrays))
    return float(mean_loss), [w.numpy() for w in weights]
