"""Training two towers together with Adam, on the devices of the current strategy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from tfml._deferred import keras, tf
from tfml.autodiff import finite_cost, optimizer_step
from tfml.recommend.two_tower._fast import traced
from tfml.recommend.two_tower.examples import Batch, Side
from tfml.recommend.two_tower.lecture import two_tower_cost, two_tower_likes_cost

ID_PACE = 10.0  # An id is in few batches, so its vector takes longer steps than the towers do.
FIRST_SIZE = 0.01  # Of the random numbers that an id's vector starts from.
MEMORY = 0.9  # How much of the running mean of the cost each step keeps.


class Training:
    """Trains ``model``, and beside it a vector e of ``length`` numbers for each user and item.

    ``restraints`` holds, for the users and for the items, each id's ``restraint`` per rating.
    """

    def __init__(
        self,
        model: keras.Model,
        kind: str,
        length: int,
        restraints: list[np.ndarray],
        rng: np.random.Generator,
    ) -> None:
        self.model, self.kind = model, kind
        self.rating = model.get_layer("rating")
        self.restraints = [tf.constant(each[:, None], tf.float32) for each in restraints]
        starts = [rng.normal(0, FIRST_SIZE / ID_PACE, (len(each), length)) for each in restraints]
        self.tables = [keras.Variable(each.astype(np.float32), dtype="float32") for each in starts]
        self.noise = 0.0  # The output's scale times √(mean cost): the unit of a restraint.

    def id_vectors(self) -> list[np.ndarray]:
        """e for each user, and for each item."""
        return [np.float32(ID_PACE) * table.numpy() for table in self.tables]

    def steps(self, batches: Iterable[Batch], total: int, learning_rate: float) -> Iterator[float]:
        """Take one step of Adam on each batch, and yield its mean cost, without the penalty."""
        variables = [*self.model.trainable_variables, *self.tables]
        # The warm-up spares the fresh towers; the decay lets the noise of the batches settle.
        schedule = keras.optimizers.schedules.CosineDecay(
            learning_rate / 10,
            total - total // 10,
            warmup_target=learning_rate,
            warmup_steps=total // 10,
        )
        # Adam ignores the size of the gradients only while they are well above its epsilon.
        optimizer = keras.optimizers.Adam(schedule, epsilon=1e-8 * self.rating.scale**2)
        optimizer.build(variables)
        strategy = tf.distribute.get_strategy()
        devices = strategy.num_replicas_in_sync

        @tf.autograph.experimental.do_not_convert
        def device_step(batch: Batch, noise: tf.Tensor) -> tf.Tensor:
            # Device k takes its own rows of the batch: all of them, if it is the only one.
            m, costs = tf.size(batch.y), []
            k = tf.cast(tf.distribute.get_replica_context().replica_id_in_sync_group, tf.int32)
            own = slice(m * k // devices, m * (k + 1) // devices)

            def cost() -> tf.Tensor:  # Adam adds the devices up, which gives the mean.
                costs.append(self._cost(batch, own) / tf.cast(m, tf.float32))
                return costs[0] + noise * self._penalty() / devices

            optimizer_step(cost, variables, optimizer)
            return costs[0]

        step = traced(lambda given: strategy.reduce("SUM", strategy.run(device_step, given), None))
        running = 0.0
        for number, batch in enumerate(batches):
            J = finite_cost(step((batch, np.float32(self.noise))), number)
            running = MEMORY * running + (1 - MEMORY) * J if number else J
            self.noise = self.rating.scale * running**0.5
            yield J

    def _cost(self, batch: Batch, own: slice) -> tf.Tensor:
        x_u, x_m = self._inputs(0, batch.users)[own], self._inputs(1, batch.items)[own]
        if self.kind != "likes":
            binary = self.kind == "binary"
            return two_tower_cost.unchecked(self.model, x_u, x_m, batch.y[own], binary=binary)
        layer, m = self.model.get_layer, tf.shape(x_m)[0]
        v_u = layer("v_u")(layer("user_NN")(x_u))
        v_m = layer("v_m")(layer("item_NN")(tf.concat([x_m, self._inputs(1, batch.others)], 0)))
        output = {"scale": self.rating.scale, "offset": self.rating.offset}
        return two_tower_likes_cost.unchecked(v_u, v_m[:m], v_m[m:], batch.weights, **output)

    def _inputs(self, role: int, side: Side) -> tf.Tensor:
        return tf.concat([side.x, ID_PACE * tf.gather(self.tables[role], side.ids)], axis=1)

    def _penalty(self) -> tf.Tensor:
        pairs = zip(self.restraints, self.tables, strict=True)
        return sum(tf.reduce_sum(each * tf.square(table)) for each, table in pairs) * ID_PACE**2 / 2
