"""Training two towers together with Adam, each seeing a distinct user or item once per batch."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tfml.autodiff import finite_cost, minibatches, optimizer_step
from tfml.backend import keras, tf
from tfml.recommend.collaborative.checks import Loss
from tfml.recommend.data.ratings import Ratings

# A batch is left out of its own features, so it must be a small part of the whole.
FEWEST_BATCHES = 16
USUAL_BATCH = 2048
RATINGS_SEEN = 600_000  # By default, over all epochs.


def plan(
    parts: Sequence[Ratings], batch_size: int | None, epochs: int | None, rng: np.random.Generator
) -> tuple[Iterator[Ratings], int]:
    """The shuffled batches of every epoch, and how many they are, from what the user has set."""
    sizes = [len(part) for part in parts]
    size = min(batch_size or USUAL_BATCH, math.ceil(sum(sizes) / FEWEST_BATCHES))
    epochs = epochs or int(np.clip(round(RATINGS_SEEN / sum(sizes)), 2, 8))
    batches = (
        part.rows(np.sort(rows))  # By user, so that few users are on two devices.
        for _ in range(epochs)
        for part in map(parts.__getitem__, rng.permutation(len(parts)))
        for rows in minibatches(len(part), size, rng)
    )
    return batches, epochs * sum(math.ceil(m / size) for m in sizes)


def replica_cost(model: keras.Model, loss: Loss, *batch: tf.Tensor) -> tf.Tensor:
    """This device's part of the batch's mean loss: all of it, if there is only one device.

    ``batch`` is ``(x_u, x_m, user, item, y)``: the features of its distinct users and items, each
    rating's row in those two, and the ratings.
    """
    user_NN, item_NN, rating = map(model.get_layer, ("user_NN", "item_NN", "rating"))
    x_u, x_m, user, item, y = batch
    m, context = tf.size(y), tf.distribute.get_replica_context()
    if (replicas := context.num_replicas_in_sync) > 1:
        k = tf.cast(context.replica_id_in_sync_group, tf.int32)
        share = slice(m * k // replicas, m * (k + 1) // replicas)
        (users, user), (items, item) = tf.unique(user[share]), tf.unique(item[share])
        x_u, x_m, y = tf.gather(x_u, users), tf.gather(x_m, items), y[share]
    v_u = tf.math.l2_normalize(user_NN(x_u), axis=1)
    v_m = tf.math.l2_normalize(item_NN(x_m), axis=1)
    dot = tf.reduce_sum(tf.gather(v_u, user) * tf.gather(v_m, item), axis=1)
    # Adam adds up the devices' gradients, so each divides by the size of the whole batch.
    return tf.reduce_sum(loss(rating(dot), y)) / tf.cast(m, tf.float32)


def train_towers(
    model: keras.Model,
    batches: Iterable[tuple[np.ndarray, ...]],
    steps: int,
    loss: Loss,
    learning_rate: float,
) -> Iterator[float]:
    """Yield each batch's mean loss, training on the devices of the current strategy."""
    variables, strategy = model.trainable_variables, tf.distribute.get_strategy()
    # The warm-up spares the fresh towers; the decay lets the noise of the batches settle.
    schedule = keras.optimizers.schedules.CosineDecay(
        learning_rate / 10,
        steps - steps // 10,
        warmup_target=learning_rate,
        warmup_steps=steps // 10,
    )
    # Adam ignores the size of the gradients only while they are well above its epsilon.
    optimizer = keras.optimizers.Adam(schedule, epsilon=1e-8 * model.get_layer("rating").scale ** 2)
    optimizer.build(variables)

    def replica_step(*batch: tf.Tensor) -> tf.Tensor:
        return optimizer_step(lambda: replica_cost(model, loss, *batch), variables, optimizer)

    def step(*batch: tf.Tensor) -> tf.Tensor:
        costs = strategy.run(tf.autograph.experimental.do_not_convert(replica_step), batch)
        return strategy.reduce("SUM", costs, axis=None)

    # The number of distinct ids changes from batch to batch; open shapes keep it to one trace.
    shapes = [tf.TensorSpec(x.shape) for x in model.inputs]
    shapes += [tf.TensorSpec([None], dtype) for dtype in (tf.int64, tf.int64, tf.float32)]
    traced = tf.function(step, autograph=False).get_concrete_function(*shapes)
    for number, batch in enumerate(batches):
        yield finite_cost(traced(*map(tf.constant, batch)), number)
