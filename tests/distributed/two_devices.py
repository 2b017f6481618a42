"""Fits on one and on two logical CPUs, for test_two_tower.py: devices are fixed at start-up."""

import sys
import warnings
from pathlib import Path
from unittest.mock import patch

import numpy as np

import tfml
from tfml.backend import keras, tf
from tfml.recommend import (
    CollaborativeFilter,
    RetrieveAndRank,
    TwoTower,
    build_tower,
    synthetic_ratings,
    two_tower_cost,
    two_tower_model,
)

warnings.simplefilter("error")
[cpu] = tf.config.list_physical_devices("CPU")
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
one, two = tf.distribute.get_strategy(), tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
folder, found = Path(sys.argv[1]), {}

# 20 batches of 51, which two devices cannot halve, and then a batch of one.
table = synthetic_ratings(60, 120, 4000, random_state=0)[:1021]
X, y = table[["user", "item"]].to_numpy(), table["rating"].to_numpy()
stream = tf.data.Dataset.from_tensor_slices((X[:, 0], X[:, 1], y)).batch(100)


def fit(strategy, *data):
    """The model, and how many ratings each device has put through the loss."""
    with strategy.scope():
        count = tf.Variable(
            0,
            synchronization=tf.VariableSynchronization.ON_READ,
            aggregation=tf.VariableAggregation.SUM,
        )

        def counting_cost(model, x_u, x_m, y, binary):
            count.assign_add(tf.size(y))
            return two_tower_cost(model, x_u, x_m, y, binary=binary)

        with patch.object(two_tower_cost, "unchecked", counting_cost):
            model = TwoTower(8, hidden_layers=(16,), epochs=2, batch_size=51, random_state=0)
            model.fit(*data)
        model.predict(X)
    copies = strategy.experimental_local_results(count)
    return model, {copy.device[-5:]: int(copy.numpy()) for copy in copies}


for name, strategy, data in ("one", one, (X, y)), ("two", two, (X, y)), ("stream", two, (stream,)):
    model, work = fit(strategy, *data)
    found[f"{name} work"] = [work.get(device, 0) for device in ("CPU:0", "CPU:1")]
    found[f"{name} costs"], found[f"{name} predictions"] = model.cost_history_, model.predict(X)
found["copies"] = two.experimental_local_results(model.model_.weights[0].value)
found["list"] = model.recommend(3)["item"]
model.save(folder / "towers.npz")
with two.scope():
    found["loaded in scope"] = tfml.load(folder / "towers.npz").predict(X)
for name, strategy in ("one", one), ("two", two):
    with strategy.scope():
        likes = TwoTower(8, hidden_layers=(16,), epochs=1, random_state=0).fit(X)
    found[f"{name} likes"] = likes.predict(X)

rng = np.random.default_rng(0)
users, items = (rng.normal(size=shape).astype(np.float32) for shape in [(60, 3), (120, 4)])
examples = stream.rebatch(50).map(lambda j, i, y: ((tf.gather(users, j), tf.gather(items, i)), y))
for name, strategy in ("one", one), ("two", two):
    with strategy.scope():
        towers = [build_tower(8, hidden_layers=(16,), random_state=seed) for seed in (0, 1)]
        lectured = two_tower_model(*towers, 3, 4, scale=2, offset=3)
        lectured.compile(keras.optimizers.Adam(0.01), keras.losses.MeanSquaredError("sum"))
    history = lectured.fit(examples, epochs=3, shuffle=False, verbose=0)
    found[f"keras {name} losses"] = history.history["loss"]
    found[f"keras {name}"] = lectured([users[X[:, 0]], items[X[:, 1]]])
found["keras copies"] = two.experimental_local_results(lectured.weights[0].value)
lectured.save(folder / "lectured.keras")
found["x_u"], found["x_m"], found["X"] = users[X[:, 0]], items[X[:, 1]], X

for other in CollaborativeFilter(), RetrieveAndRank():
    try:
        with two.scope():
            other.fit(X, y)
    except ValueError as error:
        found[type(other).__name__] = str(error)
served = CollaborativeFilter(random_state=0).fit(X, y)
with two.scope():
    found["served in scope"] = served.predict(X)
found["served"] = served.predict(X)
np.savez(folder / "found.npz", **found)
