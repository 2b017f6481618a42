"""Checks for whatever Adam trains: layer widths, a missing gradient, and a cost that blows up."""

import math
from collections.abc import Generator, Iterable
from types import SimpleNamespace
from typing import Any

import numpy as np

from tfml._base.steps import warns_if_unused
from tfml._base.validation import check_integer


def widths(value: Any, name: str) -> tuple[int, ...]:
    if np.ndim(value) != 1:
        raise ValueError(f"{name} must list widths, such as (64, 64); got {value!r}.")
    return tuple(check_integer(f"Each width in {name}", width) for width in value)


def finite_cost(cost_value: Any, iteration: int) -> float:
    """The cost as a number, or a ``FloatingPointError`` if the descent has blown up.

    Parameters
    ----------
    cost_value : tensor or float
        The cost J.
    iteration : int
        The step that it belongs to, for the error message.

    Returns
    -------
    float
        The same cost.

    Examples
    --------
    >>> finite_cost(2.5, 0)
    2.5
    """
    if not math.isfinite(value := float(cost_value)):
        raise FloatingPointError(
            f"The cost is {value} at step {iteration}. Lower the learning rate, or scale the data."
        )
    return value


@warns_if_unused
def finite_costs(costs: Iterable[Any]) -> Generator[float, None, None]:
    return (finite_cost(cost, iteration) for iteration, cost in enumerate(costs))


def needing_every_gradient(optimizer: Any, name: str) -> SimpleNamespace:
    """The optimiser, made to refuse a gradient of None. Keras would skip that variable."""

    def apply_gradients(pairs: Iterable[tuple[Any, Any]]) -> None:
        pairs = list(pairs)
        if unreached := [k for k, (grad, _) in enumerate(pairs) if grad is None]:
            raise ValueError(
                f"The cost has no gradient for variables[{unreached[0]}]. Compute it from that "
                "tf.Variable with TensorFlow operations: the tape cannot see into NumPy."
            )
        optimizer.apply_gradients(pairs)

    return SimpleNamespace(apply_gradients=apply_gradients)
