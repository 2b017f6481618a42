"""The tuned agent's two networks and Adam, and the update that it makes from a mini-batch."""

import warnings
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tfml.autodiff.lecture import optimizer_step
from tfml.backend import compiled, keras, tf
from tfml.rl.dqn._fast.compiled_round import CompiledRound
from tfml.rl.dqn.config import DQNConfig
from tfml.rl.dqn.lecture import Experience, Network, compute_loss, double_q, soft_update
from tfml.rl.dqn.networks import Units, build_network
from tfml.rl.dqn.spaces import Spaces

Loss = Callable[..., Any]

# The settings that shape a compiled round. The others are variables, or play no part in it.
_DESIGN = (
    *("hidden", "architecture", "layer_norm", "dueling", "double_q", "max_gradient_norm"),
    *("updates_per_round", "batch_size"),
)
_stand_ins: dict[Hashable, "Learner"] = {}
_rounds: dict[Hashable, CompiledRound] = {}


class Outcome(NamedTuple):
    """A round's mean loss, the weights that it left the Q-network with, and their unit of Q."""

    loss: float
    weights: list[np.ndarray]
    unit: float


class Learner:
    """All of an agent that lives in TensorFlow."""

    def __init__(self, config: DQNConfig, spaces: Spaces, seed: int) -> None:
        self.config, self.spaces, self.units = config, spaces, Units(spaces.state_size)
        self.q_network = build_network(config, spaces, seed, self.units)
        self.target_q_network = build_network(config, spaces, seed, self.units)
        self.optimizer = keras.optimizers.Adam(
            config.learning_rate, global_clipnorm=config.max_gradient_norm
        )
        self.optimizer.build(self.q_network.trainable_variables)
        self.gamma, self.tau = (tf.Variable(x, trainable=False) for x in (config.gamma, config.tau))
        self._mean_loss = 0.0
        self._loss: Loss = compute_loss
        self._round: Callable[..., Any] | None = None
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._running: Future[Outcome] | None = None

    def update(self, loss: Loss, gamma: Any, *mini_batch: tf.Tensor) -> tf.Tensor:
        """One step of Adam on the loss, and then the soft update."""
        cost = partial(self._cost, loss, gamma, *mini_batch)
        value = optimizer_step(cost, self.q_network.trainable_variables, self.optimizer)
        soft_update(self.q_network, self.target_q_network, self.tau)
        return tf.reduce_mean(value)

    def learn(self, batches: Experience, k: np.ndarray, unit: float, loss: Loss | None) -> None:
        """Start a round: ``update`` once for each mini-batch. Each experience spans k steps.

        It runs on a second thread, so that the agent can go on playing until it needs the outcome.
        """
        # The loss discounts Q̂ once. An experience that spans k steps owes k - 1 discounts more.
        arrays = (*batches, (self.config.gamma ** (k - 1)).astype(np.float32))
        loss = loss or compute_loss
        if self._round is None or loss is not self._loss:
            self._round, self._loss = self._compile(loss, arrays), loss
        self._running = self._thread.submit(self._run, self._round, arrays, unit)

    def outcome(self) -> Outcome:
        """That of the last round, once it has ended."""
        if running := self._running:
            try:
                return running.result()
            finally:
                self._running = None if running.done() else running
        return Outcome(self._mean_loss, self.q_network.get_weights(), float(self.units.unit))

    def state(self) -> list[Any]:
        """What a saved agent needs in order to go on learning."""
        loss, _, unit = self.outcome()
        return [*(each.numpy() for each in self._learned()), np.float64(loss), np.float64(unit)]

    def restore(self, state: list[Any]) -> None:
        *values, loss, unit = state
        self._mean_loss = float(loss)
        for variable, value in zip(self._learned(), values, strict=True):
            variable.assign(value)
        self.units.unit.assign(float(unit))

    def variables(self) -> list[tf.Variable]:
        """All that an update reads or changes."""
        settings = *vars(self.units).values(), self.gamma, self.tau
        return [*(each.value for each in self._learned()), *settings]

    def fingerprint(self, loss: Loss, gamma: float, arrays: tuple[np.ndarray, ...]) -> Hashable:
        """What a loss computes now. The function may be new, or may read a changed global."""
        cost = compiled(lambda *mini_batch: self._cost(loss, gamma, *mini_batch))
        traced = cost.get_concrete_function(*(each[0] for each in arrays))
        graph = traced.graph.as_graph_def().SerializeToString(deterministic=True)
        return graph, *(each.ref() for each in traced.captured_inputs)

    def _learned(self) -> list[Any]:
        return [*self.q_network.weights, *self.target_q_network.weights, *self.optimizer.variables]

    def _cost(self, loss: Loss, gamma: Any, *mini_batch: tf.Tensor) -> tf.Tensor:
        """The loss, measured in the network's unit of Q."""
        s, a, r, s2, done, extra_discount = mini_batch
        if (first := self.spaces.first_state) is not None:
            n = self.spaces.state_size
            s, s2 = (tf.one_hot(tf.cast(each, tf.int32) - first, n) for each in (s, s2))

        def discounted(states: tf.Tensor, **options: Any) -> tf.Tensor:
            return extra_discount[:, None] * self.target_q_network(states, **options)

        target = double_q(self.q_network, discounted) if self.config.double_q else discounted
        value = loss(Experience(s, a, r, s2, done), gamma, self.q_network, _Target(target))
        if not tf.is_tensor(value):
            raise ValueError(
                "The loss has no gradient: it must return a tensor that is computed from "
                "q_network(states) by TensorFlow operations alone."
            )
        return tf.cast(value, tf.float32) / self.units.unit**2

    def _run(self, round_: Callable[..., Any], arrays: tuple[Any, ...], unit: float) -> Outcome:
        self.units.unit.assign(unit)
        unit = float(np.float32(unit))
        self._mean_loss = float(round_(*arrays)) * unit**2
        return Outcome(self._mean_loss, self.q_network.get_weights(), unit)

    def _compile(self, loss: Loss, arrays: tuple[np.ndarray, ...]) -> Callable[..., Any]:
        """The round, which is compiled only if no agent has needed the same one before."""
        settings = (getattr(self.config, name) for name in _DESIGN)
        design: Hashable = self.spaces, self.optimizer.learning_rate.dtype, *settings
        if design not in _stand_ins:
            _stand_ins[design] = Learner(self.config, self.spaces, seed=0)
        stand_in = _stand_ins[design]
        gamma = stand_in.gamma if loss is compute_loss else self.config.gamma
        try:
            if loss is not compute_loss:
                design = design, stand_in.fingerprint(loss, gamma, arrays)
            if design not in _rounds:
                update = partial(stand_in.update, loss, gamma)
                _rounds[design] = CompiledRound(update, stand_in.variables(), arrays)
        except (AttributeError, NotImplementedError, TypeError) as error:
            if loss is compute_loss:
                raise
            # A right answer may call .numpy() or loop over rows. A wrong one fails again, eagerly.
            warnings.warn(
                f"Your loss cannot be compiled ({type(error).__name__}), so it runs step by step, "
                "many times more slowly. Use only TensorFlow operations to make it fast.",
                stacklevel=2,
            )
            update = partial(self.update, loss, gamma)
            return lambda *arrays: np.mean(list(map(update, *map(tf.constant, arrays))))
        return partial(_rounds[design], self.variables())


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
