"""The input checks of the content-based lecture functions."""

from typing import Any

import numpy as np

from tfml._deferred import tf


def floats(value: Any, name: str) -> np.ndarray:
    """Small whole numbers would wrap round when they are subtracted or squared."""
    array = np.asarray(value)
    return array.astype(np.result_type(array, np.float32), copy=False)


def _tensor(value: Any, dtype: Any) -> Any:
    return tf.cast(value if tf.is_tensor(value) else np.asarray(value, float), dtype)


def examples_for_model(model: Any, x_u: Any, x_m: Any, y: Any) -> dict[str, Any]:
    """A y of another shape could be broadcast against the predictions, and give a wrong cost."""
    x_u, x_m, y = (_tensor(each, model.outputs[0].dtype) for each in (x_u, x_m, y))
    y = tf.reshape(y, [-1])
    if not y.shape.is_compatible_with(x_u.shape[:1]):
        raise ValueError(f"There are {x_u.shape[0]} rows of features, but {y.shape[0]} ratings.")
    return {"x_u": x_u, "x_m": x_m, "y": y}


def like_vectors(v_u: Any, v_m: Any, v_others: Any, weights: Any) -> dict[str, Any]:
    dtype = "float64" if getattr(v_u, "dtype", None) == "float64" else "float32"
    v_u, v_m, v_others, weights = (_tensor(each, dtype) for each in (v_u, v_m, v_others, weights))
    if v_u.shape.rank != 2 or not v_u.shape.is_compatible_with(v_m.shape):
        raise ValueError(f"v_u and v_m need a row for each like; got {v_u.shape} and {v_m.shape}.")
    if not weights.shape.is_compatible_with(v_others.shape[:1]):
        raise ValueError(f"There are {v_others.shape[0]} other items, but {weights.shape} weights.")
    return {"v_u": v_u, "v_m": v_m, "v_others": v_others, "weights": weights}


def row_of_table(V: Any, i: Any) -> dict[str, Any]:
    V = floats(V, "V")
    if V.ndim != 2:
        raise ValueError(f"V must have one vector in each row, but its shape is {V.shape}.")
    if not -len(V) <= i < len(V):
        raise IndexError(f"V has {len(V):,} rows, so it has no row {i}.")
    return {"V": V, "i": i % len(V)}
