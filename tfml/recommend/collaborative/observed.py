"""The notes' cost over a list of observed ratings, with no (movies, users) matrix."""

import math
from typing import Any

import numpy as np

from tfml.backend import tf
from tfml.recommend.collaborative.costs import Loss, cross_entropy, penalty, squared_error

BLOCK = 8192  # Pairs whose vectors fit in the cache together.
SPARSE_WIDTH = 31  # TensorFlow's sparse product is five times slower from 32 columns on.
CELLS_PER_LIKE = 80
MOST_CELLS = 20_000_000


def observed_cost(
    X: Any,
    W: Any,
    b: Any,
    pairs: tf.Tensor,
    y: Any,
    lambda_: Any,
    *,
    means: Any = 0.0,
    weight: float = 1.0,
    loss: Loss = squared_error,
) -> tf.Tensor:
    """``cofiCostFuncV`` in time and memory that grow with the ratings. All floats are float32.

    Each row of ``pairs``, (ratings, 2) in int64, is a movie i and a user j; ``b`` is (users,).
    ``y`` and ``means`` (μᵢ) have one value for each pair, and each pair counts ``weight`` times.
    """
    z = pair_predictions(X, W, b, pairs) + means
    return weight * tf.reduce_sum(loss(z, y)) + penalty(lambda_, X, W)


def pair_predictions(X: Any, W: Any, b: Any, pairs: tf.Tensor) -> tf.Tensor:
    """w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ for each pair (i, j).

    Left to itself, the tape would keep a copy of both vectors for every rating. We tell it the
    short way back: with the incoming gradients in a sparse matrix E, ∂X = E W and ∂W = Eᵀ X.
    """

    @tf.custom_gradient
    def predictions(X: tf.Tensor, W: tf.Tensor, b: tf.Tensor) -> tuple[tf.Tensor, Any]:
        def backward(errors: tf.Tensor) -> tuple[tf.Tensor, ...]:
            shape = [tf.shape(each, tf.int64)[0] for each in (X, W)]
            E = tf.SparseTensor(pairs, errors, shape)
            db = tf.math.unsorted_segment_sum(errors, pairs[:, 1], shape[1])
            return _sparse_product(E, W, transpose=False), _sparse_product(E, X, transpose=True), db

        z = _forward(tf.stop_gradient(X), tf.stop_gradient(W), tf.stop_gradient(b), pairs)
        return tf.ensure_shape(z, pairs.shape[:1]), backward

    return predictions(*map(tf.convert_to_tensor, (X, W, b)))


@tf.function(
    autograph=False,
    input_signature=[
        tf.TensorSpec([None, None]),
        tf.TensorSpec([None, None]),
        tf.TensorSpec([None]),
        tf.TensorSpec([None, 2], tf.int64),
    ],
)
def _forward(X: tf.Tensor, W: tf.Tensor, b: tf.Tensor, pairs: tf.Tensor) -> tf.Tensor:
    def one_block(k: tf.Tensor, done: tf.TensorArray) -> tuple[tf.Tensor, tf.TensorArray]:
        i, j = tf.unstack(pairs[k * BLOCK : (k + 1) * BLOCK], axis=1)
        z = tf.reduce_sum(tf.gather(X, i) * tf.gather(W, j), axis=1) + tf.gather(b, j)
        return k + 1, done.write(k, z)

    blocks = (tf.shape(pairs)[0] - 1) // BLOCK + 1
    empty = tf.TensorArray(tf.float32, blocks, element_shape=[None], infer_shape=False)
    return tf.while_loop(lambda k, _: k < blocks, one_block, (0, empty))[1].concat()


def _sparse_product(E: tf.SparseTensor, dense: tf.Tensor, transpose: bool) -> tf.Tensor:
    strips = [dense[:, k : k + SPARSE_WIDTH] for k in range(0, dense.shape[1], SPARSE_WIDTH)]
    return tf.concat([tf.sparse.sparse_dense_matmul(E, s, adjoint_a=transpose) for s in strips], 1)


def background_cost(X: Any, W: Any, b: Any, item_means: Any, i: Any, j: Any) -> tf.Tensor:
    """For likes-only data: the cost of taking every (movie, user) cell as a 0.

    Without it, "everybody likes everything" would fit the likes perfectly. A large matrix is
    sampled: each row of i is a group of movies, which meets only the users in that row of j.
    """
    z = tf.matmul(tf.gather(X, i), tf.gather(W, j), transpose_b=True)
    z += tf.gather(item_means, i)[:, :, None] + tf.gather(b, j)[:, None, :]
    n_movies, n_users = (tf.cast(tf.size(each), tf.float32) for each in (item_means, b))
    return n_movies * n_users * tf.reduce_mean(cross_entropy(z, 0.0))


def deal_groups(
    n_movies: int, n_users: int, n_likes: int, rng: np.random.Generator
) -> tuple[tf.Tensor, ...]:
    """A random i and j for ``background_cost``, with cells in proportion to the likes."""
    cells = min(CELLS_PER_LIKE * n_likes, MOST_CELLS)
    groups = min(math.ceil(n_movies * n_users / cells), n_movies, n_users)
    orders = rng.permutation(n_movies), rng.permutation(n_users)
    return tuple(tf.constant(each[len(each) % groups :].reshape(groups, -1)) for each in orders)
