"""Training two towers together with Adam, on the devices of the current strategy."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tfml.autodiff import finite_cost, minibatches, optimizer_step
from tfml.backend import keras, tf
from tfml.recommend.data.ratings import Ratings
from tfml.recommend.two_tower._fast import traced
from tfml.recommend.two_tower.lecture import two_tower_cost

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
        part.rows(rows)
        for _ in range(epochs)
        for part in map(parts.__getitem__, rng.permutation(len(parts)))
        for rows in minibatches(len(part), size, rng)
    )
    return batches, epochs * sum(math.ceil(m / size) for m in sizes)


def train_towers(
    model: keras.Model,
    batches: Iterable[tuple[np.ndarray, ...]],
    steps: int,
    binary: bool,
    learning_rate: float,
) -> Iterator[float]:
    """Take one step of Adam on each batch ``(x_u, x_m, y)``, and yield its mean cost."""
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

    @tf.autograph.experimental.do_not_convert
    def device_step(x_u: tf.Tensor, x_m: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
        # Device k takes its own rows of the batch: all of them, if it is the only one.
        m, devices = tf.size(y), strategy.num_replicas_in_sync
        k = tf.cast(tf.distribute.get_replica_context().replica_id_in_sync_group, tf.int32)
        own = slice(m * k // devices, m * (k + 1) // devices)

        def cost() -> tf.Tensor:
            J = two_tower_cost.unchecked(model, x_u[own], x_m[own], y[own], binary=binary)
            return J / tf.cast(m, tf.float32)  # Adam adds the devices up, which gives the mean.

        return optimizer_step(cost, variables, optimizer)

    step = traced(lambda *x: strategy.reduce("SUM", strategy.run(device_step, x), None), model)
    for number, batch in enumerate(batches):
        yield finite_cost(step(*map(tf.constant, batch)), number)
