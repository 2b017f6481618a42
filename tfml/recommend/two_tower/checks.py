"""The input checks of the content-based lecture functions."""

from typing import Any

import numpy as np

from tfml._deferred import tf


def floats(value: Any, name: str) -> np.ndarray:
    """Small whole numbers would wrap round when they are subtracted or squared."""
    array = np.asarray(value)
    return array.astype(np.result_type(array, np.float32), copy=False)


def float_tensor(value: Any, name: str) -> Any:
    return tf.cast(value if tf.is_tensor(value) else np.asarray(value, np.float32), tf.float32)


def one_rating_each(x_u: Any, y: Any) -> dict[str, Any]:
    """A y of another shape could be broadcast against the predictions, and give a wrong cost."""
    y = tf.reshape(y, [-1])
    if not y.shape.is_compatible_with(x_u.shape[:1]):
        raise ValueError(f"There are {x_u.shape[0]} rows of features, but {y.shape[0]} ratings.")
    return {"y": y}


def row_of_table(V: Any, i: Any) -> dict[str, Any]:
    V = floats(V, "V")
    if V.ndim != 2:
        raise ValueError(f"V must have one vector in each row, but its shape is {V.shape}.")
    if not -len(V) <= i < len(V):
        raise IndexError(f"V has {len(V):,} rows, so it has no row {i}.")
    return {"V": V, "i": i % len(V)}
