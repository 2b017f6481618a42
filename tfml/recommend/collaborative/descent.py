"""The collaborative filter's Adam step, traced once in a process and lent to fit after fit.

Tracing takes longer than a small fit does. So every size but the number of features is left open:
in the inputs, in X, W and b, and in Adam's running averages.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from tfml.autodiff import optimizer_step
from tfml.backend import keras, tf
from tfml.recommend.collaborative.costs import cross_entropy, penalty, squared_error
from tfml.recommend.collaborative.observed import background_cost, observed_cost


class Inputs(NamedTuple):
    """All that the cost reads besides X, W and b. The defaults are the shapes."""

    pairs: Any = tf.TensorSpec([None, 2], tf.int64)  # A movie and a user, for each rating.
    y: Any = tf.TensorSpec([None])
    item_means: Any = tf.TensorSpec([None])
    known: Any = tf.TensorSpec([None, None])  # The features that are not learned, if any.
    lambda_: Any = tf.TensorSpec([])
    lambda_b: Any = tf.TensorSpec([])
    groups: Any = ()  # For likes, from ``deal_groups``.


class OpenAdam(keras.optimizers.Adam):
    """Adam for variables that change size. ``averages`` pairs each one with its own two."""

    def build(self, variables: list[tf.Variable]) -> None:
        self.averages: list[tuple[tf.Variable, tf.Variable]] = []
        super().build(variables)

    def add_variable_from_reference(self, reference_variable: Any, *_: Any, **__: Any) -> Any:
        average = _open_variable(*reference_variable.shape[1:])
        self.averages.append((reference_variable, average))
        return average


class Descent:
    """X, W and b, their optimiser, and the step that moves them."""

    def __init__(self, kind: str, n_known: int, n_learned: int) -> None:
        self.kind = kind
        self.X, self.W = _open_variable(n_learned), _open_variable(n_known + n_learned)
        self.b = _open_variable()
        self.variables = [self.X, self.W, self.b]
        # Every step sees all the ratings, so there is no noise for long averages to smooth.
        self.optimizer = OpenAdam(beta_1=0.6, beta_2=0.95)
        self.optimizer.build(self.variables)
        groups = (tf.TensorSpec([None, None], tf.int64),) * 2 if kind == "likes" else ()
        shapes = Inputs(known=tf.TensorSpec([None, n_known]), groups=groups), tf.TensorSpec([])
        self.step = tf.function(self._step, autograph=False).get_concrete_function(*shapes)

    def start(self, *values: np.ndarray) -> None:
        """Begin from this X, W and b, with no memory of earlier steps."""
        for variable, value in zip(self.variables, values, strict=True):
            variable.assign(value)
        for variable, average in self.optimizer.averages:
            average.assign(tf.zeros_like(variable))
        self.optimizer.iterations.assign(0)

    def cost(self, inputs: Inputs, weight: float = 1.0) -> tf.Tensor:
        """The notes' cost, with a penalty on b too. Each rating counts ``weight`` times."""
        X, W, b = tf.concat([inputs.known, self.X], axis=1), self.W, self.b
        cost = penalty(inputs.lambda_b, b) + observed_cost(
            X,
            W,
            b,
            inputs.pairs,
            inputs.y,
            inputs.lambda_,
            means=tf.gather(inputs.item_means, inputs.pairs[:, 0]),
            weight=weight,
            loss=squared_error if self.kind == "ratings" else cross_entropy,
        )
        if self.kind == "likes":
            cost += background_cost(X, W, b, inputs.item_means, *inputs.groups)
        return cost

    def _step(self, inputs: Inputs, learning_rate: tf.Tensor) -> tf.Tensor:
        self.optimizer.learning_rate.assign(learning_rate)
        return optimizer_step(lambda: self.cost(inputs), self.variables, self.optimizer)


_idle: defaultdict[tuple[str, int, int], list[Descent]] = defaultdict(list)


@contextmanager
def borrowed_descent(kind: str, n_known: int, n_learned: int) -> Iterator[Descent]:
    """A ``Descent`` that no other fit is using. It is emptied when it is handed back."""
    if tf.distribute.has_strategy():
        raise ValueError(
            "CollaborativeFilter and RetrieveAndRank train on one device. Call fit outside "
            "strategy.scope(), or use TwoTower, which can be distributed."
        )
    idle = _idle[kind, n_known, n_learned]
    try:
        descent = idle.pop()  # One operation, so two threads cannot both take it.
    except IndexError:
        descent = Descent(kind, n_known, n_learned)
    try:
        yield descent
    finally:
        descent.start(*(np.zeros((0, *each.shape[1:]), np.float32) for each in descent.variables))
        idle.append(descent)


def _open_variable(*width: int) -> tf.Variable:
    return tf.Variable(tf.zeros((0, *width)), shape=[None, *width])
