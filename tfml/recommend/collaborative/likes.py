"""Data with likes and nothing else: every (movie, user) cell also counts once as a 0.

Without that background, "everybody likes everything" would fit the likes perfectly.
"""

import math
from typing import Any

import numpy as np

from tfml.backend import tf
from tfml.recommend.collaborative.lecture import cross_entropy

CELLS_PER_LIKE = 80
MOST_CELLS = 20_000_000


def background_cost(X: Any, W: Any, b: Any, item_means: Any, i: Any, j: Any) -> tf.Tensor:
    """The cost of taking every cell as a 0, estimated from a sample if the matrix is large.

    Each row of i is a group of movies, which meets only the users in that row of j.
    """
    z = tf.matmul(tf.gather(X, i), tf.gather(W, j), transpose_b=True)
    z += tf.gather(item_means, i)[:, :, None] + tf.gather(b, j)[:, None, :]
    return X.shape[0] * W.shape[0] * tf.reduce_mean(cross_entropy(z, 0.0))


def deal_groups(
    n_movies: int, n_users: int, n_likes: int, rng: np.random.Generator
) -> tuple[tf.Tensor, ...]:
    """A random i and j for ``background_cost``, with cells in proportion to the likes."""
    cells = min(CELLS_PER_LIKE * n_likes, MOST_CELLS)
    groups = min(math.ceil(n_movies * n_users / cells), n_movies, n_users)
    orders = rng.permutation(n_movies), rng.permutation(n_users)
    return tuple(tf.constant(each[len(each) % groups :].reshape(groups, -1)) for each in orders)
