"""The course's recipe with nothing added: the whole matrix Y, plain means, and the Adam loop."""

from functools import partial

import numpy as np

from tfml._base.progress import progress_bar
from tfml.autodiff import descend, finite_cost
from tfml.backend import keras, tf
from tfml.recommend.base import with_blank_row
from tfml.recommend.collaborative import lecture
from tfml.recommend.collaborative.factors import Factors
from tfml.recommend.collaborative.settings import Settings, Training
from tfml.recommend.data.ratings import Ratings

MOST_CELLS = 50_000_000  # A step holds several arrays of this size.
ITERATIONS = 200


def train_as_lectured(
    ratings: Ratings, kind: str, settings: Settings, rng: np.random.Generator
) -> Training:
    lambda_, learning_rate = settings.lambda_ or 0.0, settings.learning_rate
    iterations = settings.max_iter or ITERATIONS
    Y, R = ratings.matrices(MOST_CELLS)
    X, W, b = random_start(len(ratings.items), len(ratings.users), settings.n_components, rng)

    if kind == "ratings":
        Ynorm, Ymean = lecture.normalize_ratings(Y, R)
        steps = lecture.cofi_adam_loop(X, W, b, Ynorm, R, lambda_, learning_rate, iterations)
        means = with_blank_row(Ymean[:, 0], ratings.y.mean())
    else:  # The same loop on the cross-entropy. The notes take no mean off a label.
        if kind == "likes":  # Every cell also counts once as a 0, so a like is a 1 and a 0.
            Y, R = Y / 2, R + 1.0
        labels = tf.cast(Y, X.dtype), tf.cast(R, X.dtype)
        cost = partial(lecture.binary_cofi_cost, X, W, b, *labels, lambda_)
        steps = descend(cost, [X, W, b], keras.optimizers.Adam(learning_rate), iterations)
        means = np.zeros(len(Y) + 1)
    costs = list(progress_bar(steps, description="Training", total=iterations))

    finite_cost(lecture.l2_penalty(1.0, X, W, b), iterations)  # The last step may have blown up.
    X, W, b = map(with_blank_row, (X.numpy(), W.numpy(), b.numpy()[0].astype(float)))
    return Training(Factors(kind, X, W, b, means, lambda_, 0.0), costs)


def random_start(
    num_movies: int, num_users: int, n: int, rng: np.random.Generator
) -> list[tf.Variable]:
    """X, W and b. The notes do not say where they start, so all are small random numbers."""
    shapes = (num_movies, n), (num_users, n), (1, num_users)
    return [tf.Variable(0.1 * rng.standard_normal(shape), dtype=tf.float32) for shape in shapes]
