"""Judging a TensorFlow cost by its value and its gradient."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tfml._deferred import tf

GRADIENT_CUT = (
    "Your value is right but its gradient is not: the tape cannot follow NumPy, so use tf "
    "operations on X, W and b throughout."
)


def with_gradients(name: str, cost: Callable[[], Any], variables: dict[str, Any]) -> dict[str, Any]:
    """The cost under ``name``, and its gradient for each variable: NaN if the tape finds none."""
    with tf.GradientTape() as tape:
        value = cost()
    found = tape.gradient(value, variables) if tf.is_tensor(value) else dict.fromkeys(variables)
    gradients = {
        f"gradient for {key}": (
            np.full(variable.shape, np.nan)
            if found[key] is None
            else tf.convert_to_tensor(found[key])
        )
        for key, variable in variables.items()
    }
    return {name: value} | gradients


def cofi_value_and_gradients(function: Callable, *arguments: Any) -> dict[str, Any]:
    """For a cost whose first three arguments are X, W and b."""
    X, W, b = map(tf.Variable, arguments[:3])
    return with_gradients("J", lambda: function(X, W, b, *arguments[3:]), {"X": X, "W": W, "b": b})
