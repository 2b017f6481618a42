"""Predictions for a long list of ratings, under a tape.

This restates w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ and its gradient for rows (i, j) in place of a matrix. Its job is the
default fit on a million ratings or more, which is several times slower with plain ``tf.gather``.
"""

from typing import Any

from tfml.backend import tf

BLOCK = 8192  # Pairs whose vectors fit in the cache together.
MATRIX, VECTOR = tf.TensorSpec([None, None]), tf.TensorSpec([None])
PAIRS = tf.TensorSpec([None, 2], tf.int64)


# TensorFlow keeps for ever each graph that has a custom gradient in it, with all its variables.
# So this is a graph of its own, with no variables, which serves any number of ratings.
@tf.function(autograph=False, input_signature=[MATRIX, MATRIX, VECTOR, PAIRS])
def pair_predictions(X: tf.Tensor, W: tf.Tensor, b: tf.Tensor, pairs: tf.Tensor) -> tf.Tensor:
    """w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ for each row (i, j) of ``pairs``.

    Left to itself, the tape would keep a copy of both vectors for every rating. We tell it the
    short way back: with the incoming gradients in a sparse matrix E, ∂X = E W and ∂W = Eᵀ X.
    """

    @tf.custom_gradient
    def predictions(X: Any, W: Any, b: Any, pairs: Any) -> tuple[tf.Tensor, Any]:
        def backward(errors: tf.Tensor) -> tuple[tf.Tensor | None, ...]:
            shape = [tf.shape(each, tf.int64)[0] for each in (X, W)]
            E = tf.SparseTensor(pairs, errors, shape)
            # From 32 columns on, this product is much slower. The default X and W have 17.
            dX = tf.sparse.sparse_dense_matmul(E, W)
            dW = tf.sparse.sparse_dense_matmul(E, X, adjoint_a=True)
            return dX, dW, tf.math.unsorted_segment_sum(errors, pairs[:, 1], shape[1]), None

        # The tape has no need to record how the loop went.
        return _in_blocks(*map(tf.stop_gradient, (X, W, b, pairs))), backward

    return predictions(X, W, b, pairs)


def _in_blocks(X: tf.Tensor, W: tf.Tensor, b: tf.Tensor, pairs: tf.Tensor) -> tf.Tensor:
    """The predictions, a block at a time, so that the gathered vectors stay in the cache."""

    def one_block(k: tf.Tensor, done: tf.TensorArray) -> tuple[tf.Tensor, tf.TensorArray]:
        i, j = tf.unstack(pairs[k * BLOCK : (k + 1) * BLOCK], axis=1)
        z = tf.reduce_sum(tf.gather(X, i) * tf.gather(W, j), axis=1) + tf.gather(b, j)
        return k + 1, done.write(k, z)

    blocks = (tf.shape(pairs)[0] - 1) // BLOCK + 1
    empty = tf.TensorArray(tf.float32, blocks, element_shape=[None], infer_shape=False)
    return tf.while_loop(lambda k, _: k < blocks, one_block, (0, empty))[1].concat()
