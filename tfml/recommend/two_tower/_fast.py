"""The shortcut of ``TwoTower``: a traced training step."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfml._deferred import tf


def traced(step: Callable[[Any], tf.Tensor]) -> Callable[[Any], tf.Tensor]:
    """``step(arrays)`` as a graph. Its job is ``fit``; the arithmetic is the step's own."""
    graph = None

    def open_shape(x: tf.Tensor) -> tf.TensorSpec:
        # An epoch's last batch is shorter; open shapes keep it to one trace.
        return tf.TensorSpec([None, *x.shape[1:]] if x.shape.rank else [], x.dtype)

    def run(arrays: Any) -> tf.Tensor:
        nonlocal graph
        tensors = tf.nest.map_structure(tf.constant, arrays)
        if graph is None:
            shapes = tf.nest.map_structure(open_shape, tensors)
            graph = tf.function(step, autograph=False).get_concrete_function(shapes)
        return graph(tensors)

    return run
