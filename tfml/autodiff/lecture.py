"""Gradient descent with ``tf.GradientTape``: one weight, the Adam loop, and mini-batches."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tfml._base.checked import Indices, checked, seed, whole_number
from tfml._deferred import keras, tf
from tfml.autodiff.checks import finite_costs, needing_every_gradient


def gradient_step(w: tf.Variable, x: float, y: float, alpha: float) -> tf.Variable:
    """One step of w ← w - α dJ/dw, on the cost J = (wx - y)².

    Parameters
    ----------
    w : tf.Variable
        The weight. It is changed in place.
    x, y : float
        One example's feature and its target.
    alpha : float
        The learning rate α.

    Returns
    -------
    w : tf.Variable
        The same variable, after the step.

    Examples
    --------
    At w = 3 the slope is 2 (3 - 1) = 4, so w falls by 0.25 × 4.

    >>> from tfml.backend import tf
    >>> float(gradient_step(tf.Variable(3.0), x=1.0, y=1.0, alpha=0.25))
    2.0
    """
    with tf.GradientTape() as tape:
        fwb = w * x
        costJ = (fwb - y) ** 2
    [dJdw] = tape.gradient(costJ, [w])
    w.assign_add(-alpha * dJdw)
    return w


@checked(optimizer=needing_every_gradient)
def optimizer_step(
    cost: Callable[[], tf.Tensor], variables: Sequence[Any], optimizer: keras.optimizers.Optimizer
) -> tf.Tensor:
    """The body of the notes' Adam loop: record the cost, find its gradients, and update.

    Parameters
    ----------
    cost : function with no arguments
        It works out J from the variables, with TensorFlow operations.
    variables : list of tf.Variable
        They are changed in place.
    optimizer : Keras optimiser
        It turns the gradients into a step.

    Returns
    -------
    cost_value : tensor
        J before the step.

    Examples
    --------
    >>> from tfml.backend import keras, tf
    >>> w = tf.Variable(3.0)
    >>> J = optimizer_step(lambda: (w - 1) ** 2, [w], keras.optimizers.SGD(0.25))
    >>> float(J), float(w)
    (4.0, 2.0)
    """
    with tf.GradientTape() as tape:
        cost_value = cost()
    grads = tape.gradient(cost_value, variables)
    # tf.gather gives sparse gradients, and Adam takes a wrong step when their ids repeat.
    grads = [tf.convert_to_tensor(g) if isinstance(g, tf.IndexedSlices) else g for g in grads]
    optimizer.apply_gradients(zip(grads, variables, strict=True))
    return cost_value


@checked(iterations=whole_number(0), result=finite_costs)
def descend(
    cost: Callable[[], tf.Tensor],
    variables: Sequence[Any],
    optimizer: keras.optimizers.Optimizer,
    iterations: int,
) -> Iterator[float]:
    """The notes' Adam loop for any cost: repeat ``optimizer_step``, and yield each cost.

    The step is traced once into a graph, so anything that should change between steps must be a
    ``tf.Variable``. A cost that blows up is a ``FloatingPointError``. Put the call in
    ``list(...)``, or loop over it: a loop that is dropped unused trains nothing, and warns.

    Parameters
    ----------
    cost : function with no arguments
        It works out J from the variables, with TensorFlow operations.
    variables : list of tf.Variable
        They are changed in place, one step for each cost that you take from the generator.
    optimizer : Keras optimiser
        ``keras.optimizers.SGD`` gives plain gradient descent.
    iterations : int
        The number of steps.

    Yields
    ------
    float
        J before each step.

    Examples
    --------
    Each step halves the distance from w to 1.

    >>> from tfml.backend import keras, tf
    >>> w = tf.Variable(3.0)
    >>> list(descend(lambda: (w - 1) ** 2, [w], keras.optimizers.SGD(0.25), 3))
    [4.0, 1.0, 0.25]
    """
    if not optimizer.built:
        optimizer.build(variables)  # Left to the first step, this would cost a second trace.
    step = tf.function(lambda: optimizer_step(cost, variables, optimizer), autograph=False)
    for _ in range(iterations):
        yield float(step())


@checked(m=whole_number(0), batch_size=whole_number(), rng=seed)
def minibatches(m: int, batch_size: int, rng: Any = None) -> list[Indices]:
    """One epoch: the row numbers 0 to m - 1, shuffled and cut into batches.

    Parameters
    ----------
    m : int
        The number of rows.
    batch_size : int
        The rows in each batch. The last batch may be shorter.
    rng : Generator, int or None
        Pass the same generator for every epoch, and each is shuffled afresh.

    Returns
    -------
    batches : list of arrays
        Together they hold each row number once.

    Examples
    --------
    >>> [len(rows) for rows in minibatches(5, 2, rng=0)]
    [2, 2, 1]
    """
    order = rng.permutation(m)
    return [order[start : start + batch_size] for start in range(0, m, batch_size)]
