"""The Keras networks of content-based filtering."""

from collections.abc import Sequence

from tfml._base.validation import Seed, generator
from tfml.backend import keras


def build_tower(
    num_outputs: int = 32,
    hidden_layers: Sequence[int] = (256, 128),
    *,
    name: str | None = None,
    random_state: Seed = None,
) -> keras.Sequential:
    """A new network from features to a vector: ReLU layers, then a linear one."""
    rng = generator(random_state)

    def dense(units: int, activation: str | None) -> keras.layers.Dense:
        start = keras.initializers.GlorotUniform(seed=int(rng.integers(2**31)))
        return keras.layers.Dense(units, activation, kernel_initializer=start)

    hidden = [dense(units, "relu") for units in hidden_layers]
    return keras.Sequential([*hidden, dense(num_outputs, None)], name=name)
