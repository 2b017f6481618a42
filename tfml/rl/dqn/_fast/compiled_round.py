"""A whole round of updates as one compiled call.

It makes training quicker: a small network's update takes less time than a call into TensorFlow.
The update is traced as it is written, and no arithmetic is restated.

XLA never frees what it has compiled, which is about 10 MB for a round. So a round is compiled for
a stand-in's variables, and every agent of that design copies its own in and out.
"""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any

from tfml.backend import compiled, tf


class CompiledRound:
    """Runs ``update`` on each row of arrays like these, and averages the losses."""

    def __init__(
        self, update: Callable[..., Any], variables: Sequence[tf.Variable], arrays: Sequence[Any]
    ) -> None:
        count = len(arrays[0])

        def run(own: list[tf.Variable], *tensors: tf.Tensor) -> tf.Tensor:
            def body(i: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
                return i + 1, total + update(*(tensor[i] for tensor in tensors))

            _copy(own, to=variables)
            total = tf.while_loop(lambda i, _: i < count, body, (0, 0.0))[1]
            _copy(variables, to=own)
            return total / count

        examples = [tf.Variable(each, trainable=each.trainable) for each in variables]
        self._run = compiled(run).get_concrete_function(examples, *arrays)
        self._lock = Lock()

    def __call__(self, own: list[tf.Variable], *arrays: Any) -> float:
        """Update an agent's own variables."""
        with self._lock:
            return float(self._run(own, *map(tf.constant, arrays)))


def _copy(sources: Sequence[tf.Variable], to: Sequence[tf.Variable]) -> None:
    for source, target in zip(sources, to, strict=True):
        target.assign(source, read_value=False)
