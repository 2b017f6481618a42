"""Predictions for a long list of ratings, under a tape.

This restates w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ and its gradient for rows (i, j) in place of a matrix. Its job is the
default fit on a million ratings or more, which is several times slower with plain ``tf.gather``.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from tfml.backend import tf

BLOCK = 8192  # Pairs whose vectors fit in the cache together.
STRIP = 31  # TensorFlow's sparse product is five times slower from 32 columns on.
MATRIX, VECTOR = tf.TensorSpec([None, None]), tf.TensorSpec([None])
PAIRS = tf.TensorSpec([None, 2], tf.int64)


def pair_predictions(X: tf.Tensor, W: tf.Tensor, b: tf.Tensor, pairs: tf.Tensor) -> tf.Tensor:
    """w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ for each row (i, j) of ``pairs``.

    Left to itself, the tape would keep a copy of both vectors for every rating. We tell it the
    short way back: with the incoming gradients in a sparse matrix E, ∂X = E W and ∂W = Eᵀ X.
    """
    return _graph(tuple(range(0, X.shape[1], STRIP)))(X, W, b, pairs)


# TensorFlow keeps for ever each graph that has a custom gradient in it, with all its variables.
# So this is a graph of its own, with no variables, which serves any number of ratings.
@cache
def _graph(strip_starts: tuple[int, ...]) -> Callable[..., tf.Tensor]:
    def times(E: tf.SparseTensor, dense: tf.Tensor, transpose: bool) -> tf.Tensor:
        strips = [dense[:, k : k + STRIP] for k in strip_starts]
        return tf.concat([tf.sparse.sparse_dense_matmul(E, s, transpose) for s in strips], axis=1)

    @tf.custom_gradient
    def predictions(X: Any, W: Any, b: Any, pairs: Any) -> tuple[tf.Tensor, Any]:
        def backward(errors: tf.Tensor) -> tuple[tf.Tensor | None, ...]:
            shape = [tf.shape(each, tf.int64)[0] for each in (X, W)]
            E = tf.SparseTensor(pairs, errors, shape)
            db = tf.math.unsorted_segment_sum(errors, pairs[:, 1], shape[1])
            return times(E, W, transpose=False), times(E, X, transpose=True), db, None

        # The tape has no need to record how the loop went.
        return _in_blocks(*map(tf.stop_gradient, (X, W, b, pairs))), backward

    return tf.function(predictions, [MATRIX, MATRIX, VECTOR, PAIRS], autograph=False)


def _in_blocks(X: tf.Tensor, W: tf.Tensor, b: tf.Tensor, pairs: tf.Tensor) -> tf.Tensor:
    """The predictions, a block at a time, so that the gathered vectors stay in the cache."""

    def one_block(k: tf.Tensor, done: tf.TensorArray) -> tuple[tf.Tensor, tf.TensorArray]:
        i, j = tf.unstack(pairs[k * BLOCK : (k + 1) * BLOCK], axis=1)
        z = tf.reduce_sum(tf.gather(X, i) * tf.gather(W, j), axis=1) + tf.gather(b, j)
        return k + 1, done.write(k, z)

    blocks = (tf.shape(pairs)[0] - 1) // BLOCK + 1
    empty = tf.TensorArray(tf.float32, blocks, element_shape=[None], infer_shape=False)
    return tf.while_loop(lambda k, _: k < blocks, one_block, (0, empty))[1].concat()
