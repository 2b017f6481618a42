"""Training two towers together with Adam, each seeing a distinct user or item once per batch."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from tfml.autodiff import finite_cost, minibatches, optimizer_step
from tfml.backend import keras, tf
from tfml.recommend.costs import Loss

# A batch is left out of its own features, so it must be a small part of the whole.
FEWEST_BATCHES = 16
USUAL_BATCH = 2048
RATINGS_SEEN = 600_000  # By default, over all epochs.


def plan(m: int, batch_size: int | None, epochs: int | None) -> tuple[int, int]:
    """The batch size and the number of epochs for m ratings, from what the user has set."""
    batch_size = min(batch_size or USUAL_BATCH, math.ceil(m / FEWEST_BATCHES))
    return batch_size, epochs or int(np.clip(round(RATINGS_SEEN / m), 2, 8))


def train_towers(
    model: keras.Model,
    inputs_for: Callable[[np.ndarray], tuple[np.ndarray, ...]],
    y: np.ndarray,
    loss: Loss,
    batch_size: int,
    epochs: int,
    learning_rate: float,
    rng: np.random.Generator,
) -> Iterator[float]:
    """Yield each batch's mean loss. ``inputs_for(rows)`` gives ``(x_u, x_m, user, item)``:
    the features of the batch's distinct users and items, and each rating's row in the two.
    """
    user_NN, item_NN, rating = map(model.get_layer, ("user_NN", "item_NN", "rating"))
    variables = model.trainable_variables
    steps = epochs * math.ceil(len(y) / batch_size)
    # The warm-up spares the fresh towers; the decay lets the noise of the batches settle.
    schedule = keras.optimizers.schedules.CosineDecay(
        learning_rate / 10,
        steps - steps // 10,
        warmup_target=learning_rate,
        warmup_steps=steps // 10,
    )
    # Adam ignores the size of the gradients only while they are well above its epsilon.
    optimizer = keras.optimizers.Adam(schedule, epsilon=1e-8 * rating.scale**2)
    optimizer.build(variables)

    def cost(
        x_u: tf.Tensor, x_m: tf.Tensor, user: tf.Tensor, item: tf.Tensor, y: tf.Tensor
    ) -> tf.Tensor:
        v_u = tf.math.l2_normalize(user_NN(x_u), axis=1)
        v_m = tf.math.l2_normalize(item_NN(x_m), axis=1)
        dot = tf.reduce_sum(tf.gather(v_u, user) * tf.gather(v_m, item), axis=1)
        return tf.reduce_mean(loss(rating(dot), y))

    # The number of distinct ids changes from batch to batch; open shapes keep it to one trace.
    shapes = [tf.TensorSpec(x.shape) for x in model.inputs]
    shapes += [tf.TensorSpec([None], dtype) for dtype in (tf.int64, tf.int64, tf.float32)]
    step = tf.function(
        lambda *batch: optimizer_step(lambda: cost(*batch), variables, optimizer), autograph=False
    ).get_concrete_function(*shapes)

    batches = (rows for _ in range(epochs) for rows in minibatches(len(y), batch_size, rng))
    for number, rows in enumerate(batches):
        yield finite_cost(step(*map(tf.constant, (*inputs_for(rows), y[rows]))), number)
