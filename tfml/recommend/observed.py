"""The notes' cost over a list of observed ratings, with no (movies, users) matrix."""

import math
from typing import Any

import numpy as np

from tfml.backend import tf
from tfml.recommend.costs import Loss, cross_entropy, penalty, squared_error

BLOCK = 8192  # Pairs whose vectors fit in the cache together.
SPARSE_WIDTH = 31  # TensorFlow's sparse product is five times slower from 32 columns on.


def observed_cost(
    X: Any,
    W: Any,
    b: Any,
    pairs: tf.Tensor,
    y: Any,
    lambda_: Any,
    *,
    means: Any = 0.0,
    weights: Any = 1.0,
    loss: Loss = squared_error,
) -> tf.Tensor:
    """``cofiCostFuncV`` in time and memory that grow with the ratings. All floats are float32.

    Each row of ``pairs``, (ratings, 2) in int64, is a movie i and a user j; ``b`` is (users,).
    ``y``, ``means`` (μᵢ) and ``weights`` have one value for each pair.
    """
    z = pair_predictions(X, W, b, pairs) + means
    return tf.reduce_sum(weights * loss(z, y)) + penalty(lambda_, X, W)


def pair_predictions(X: Any, W: Any, b: Any, pairs: tf.Tensor) -> tf.Tensor:
    """w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ for each pair (i, j).

    Left to itself, the tape would keep a copy of both vectors for every rating. We tell it the
    short way back: with the incoming gradients in a sparse matrix E, ∂X = E W and ∂W = Eᵀ X.
    """

    @tf.custom_gradient
    def predictions(X: tf.Tensor, W: tf.Tensor, b: tf.Tensor) -> tuple[tf.Tensor, Any]:
        def backward(errors: tf.Tensor) -> tuple[tf.Tensor, ...]:
            E = tf.SparseTensor(pairs, errors, [X.shape[0], W.shape[0]])
            db = tf.math.unsorted_segment_sum(errors, pairs[:, 1], W.shape[0])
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


class Background:
    """For likes-only data: the cost of taking every (movie, user) cell as a 0.

    Without it, "everybody likes everything" would fit the likes perfectly. A large matrix is
    sampled: movies and users are dealt into groups, and each group meets only its partner.
    """

    CELLS_PER_LIKE = 80
    MOST_CELLS = 20_000_000

    def __init__(self, n_movies: int, n_users: int, n_likes: int) -> None:
        self.sizes = n_movies, n_users
        cells = min(self.CELLS_PER_LIKE * n_likes, self.MOST_CELLS)
        groups = min(math.ceil(n_movies * n_users / cells), *self.sizes)
        self.groups = [
            tf.Variable(np.zeros((groups, size // groups), np.int64)) for size in self.sizes
        ]
        self.weight = n_movies * n_users / (groups * (n_movies // groups) * (n_users // groups))

    def deal(self, rng: np.random.Generator) -> None:
        for groups, size in zip(self.groups, self.sizes, strict=True):
            groups.assign(rng.permutation(size)[: math.prod(groups.shape)].reshape(groups.shape))

    def cost(self, X: Any, W: Any, b: Any, item_means: Any) -> tf.Tensor:
        i, j = self.groups
        z = tf.matmul(tf.gather(X, i), tf.gather(W, j), transpose_b=True)
        z += tf.gather(item_means, i)[:, :, None] + tf.gather(b, j)[:, None, :]
        return self.weight * tf.reduce_sum(cross_entropy(z, 0.0))
