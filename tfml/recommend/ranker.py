"""Ranking: the notes' binary-label model, where 1 means "went on to watch it, and liked it"."""

import numpy as np

from tfml.recommend.means import positive_rate

SIGNALS = ("match", "predicted rating", "popularity", "user's generosity", "user's activity")
# Where the weights start, and stay if there are too few ratings to learn better.
PRIOR = np.array([1.0, 0.5, 0.0, 0.0, 0.0])
PULL_TO_PRIOR = 20.0
STEPS = 80


def ranking_signals(
    match: np.ndarray, stars: np.ndarray, votes: np.ndarray, generosity: float, watched: int
) -> list[np.ndarray]:
    """The values of SIGNALS. The last two are the same for all of one user's candidates.

    They cannot change the order of a list, but without them the other weights would have to
    explain why some users like more than others do.
    """
    signals = np.log(np.maximum(match, 0) + 0.1), stars, np.log1p(votes), generosity
    return [*map(np.asarray, signals), np.log1p(np.asarray(watched))]


def learn_weights(signals: np.ndarray, liked: np.ndarray) -> tuple[np.ndarray, float]:
    """The w and b of g(w · signals + b), by GradientTape and Adam on the cross-entropy."""
    # Imported here, so that a saved model can serve without loading TensorFlow.
    from tfml.autodiff import descend
    from tfml.backend import keras, tf
    from tfml.recommend.costs import cross_entropy, penalty

    if len(liked) == 0:
        return PRIOR.copy(), 0.0
    centre, rate = signals.mean(axis=0), positive_rate(liked.mean(), len(liked))
    x, y = tf.constant(signals - centre, tf.float32), tf.constant(liked, tf.float32)
    w = tf.Variable(PRIOR, dtype=tf.float32)
    b = tf.Variable(np.log(rate / (1 - rate)), dtype=tf.float32)

    def cost() -> tf.Tensor:
        z = tf.linalg.matvec(x, w) + b
        return tf.reduce_sum(cross_entropy(z, y)) + penalty(PULL_TO_PRIOR, w - PRIOR)

    schedule = keras.optimizers.schedules.CosineDecay(0.15, STEPS)
    list(descend(cost, [w, b], keras.optimizers.Adam(schedule, beta_1=0.7), STEPS))
    weights = w.numpy().astype(float)
    return weights, float(b) - float(weights @ centre)
