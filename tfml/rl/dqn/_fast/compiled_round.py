"""A whole round of updates as one compiled call.

It makes training quicker: a small network's update takes less time than a call into TensorFlow.
The update is traced as it is written, and no arithmetic is restated.
"""

from collections.abc import Callable, Sequence
from typing import Any

from tfml.backend import compiled, tf


def compiled_round(update: Callable[..., Any], arrays: Sequence[Any]) -> Callable[..., Any]:
    """A function of arrays like these. It runs ``update`` on each row, and averages the losses."""
    count = len(arrays[0])

    def mean_loss(*tensors: tf.Tensor) -> tf.Tensor:
        def body(i: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            return i + 1, total + update(*(tensor[i] for tensor in tensors))

        return tf.while_loop(lambda i, _: i < count, body, (0, 0.0))[1] / count

    return compiled(mean_loss).get_concrete_function(*arrays)
