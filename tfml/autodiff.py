"""Gradient descent with ``tf.GradientTape``: one weight, the Adam loop, and mini-batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from tfml._base.validation import Seed, check_integer, generator
from tfml.backend import keras, tf


def gradient_step(w: tf.Variable, x: float, y: float, alpha: float) -> tf.Variable:
    """One step of w ← w - α dJ/dw on J = (wx - y)². Changes ``w`` in place and returns it."""
    with tf.GradientTape() as tape:
        fwb = w * x
        costJ = (fwb - y) ** 2
    [dJdw] = tape.gradient(costJ, [w])
    w.assign_add(-alpha * dJdw)
    return w


def optimizer_step(
    cost: Callable[[], tf.Tensor], variables: Sequence[Any], optimizer: keras.optimizers.Optimizer
) -> tf.Tensor:
    """The body of the notes' Adam loop: record, differentiate, update. Returns the cost before."""
    with tf.GradientTape() as tape:
        cost_value = cost()
    grads = tape.gradient(cost_value, variables)
    if unreached := [k for k, grad in enumerate(grads) if grad is None]:
        raise ValueError(
            f"The cost has no gradient for variables[{unreached[0]}]. Compute it from that "
            "tf.Variable with TensorFlow operations: the tape cannot see into NumPy."
        )
    # tf.gather gives sparse gradients, and Adam takes a wrong step when their ids repeat.
    grads = [tf.convert_to_tensor(grad) for grad in grads]
    optimizer.apply_gradients(zip(grads, variables, strict=True))
    return cost_value


def descend(
    cost: Callable[[], tf.Tensor],
    variables: Sequence[Any],
    optimizer: keras.optimizers.Optimizer,
    iterations: int,
) -> Iterator[float]:
    """Take ``iterations`` steps, yielding the cost that each one started from.

    ``keras.optimizers.SGD`` gives plain gradient descent. ``cost`` is traced once into a graph,
    so anything that should change between steps must be a ``tf.Variable``.
    """
    step = tf.function(lambda: optimizer_step(cost, variables, optimizer), autograph=False)
    if not optimizer.built:
        optimizer.build(variables)  # Left to the first step, this would cost a second trace.
    for iteration in range(check_integer("iterations", iterations, minimum=0)):
        yield finite_cost(step(), iteration)


def finite_cost(cost_value: tf.Tensor, iteration: int) -> float:
    """The cost as a number, or an error if the descent has blown up."""
    if not np.isfinite(value := float(cost_value)):
        raise FloatingPointError(
            f"The cost is {value} at step {iteration}. Lower the learning rate, or scale the data."
        )
    return value


def minibatches(m: int, batch_size: int, rng: Seed = None) -> list[np.ndarray]:
    """One epoch: the row numbers 0 to m - 1, shuffled and cut up. The last batch may be short."""
    order = generator(rng).permutation(check_integer("m", m, minimum=0))
    batch_size = check_integer("batch_size", batch_size)
    return [order[start : start + batch_size] for start in range(0, m, batch_size)]
