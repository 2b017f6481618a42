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


def two_tower_model(
    user_NN: keras.Model,
    item_NN: keras.Model,
    num_user_features: int,
    num_item_features: int,
    *,
    scale: float = 1.0,
    offset: float = 0.0,
    binary: bool = False,
) -> keras.Model:
    """The model [x_u, x_m] → scale · (v_u · v_m) + offset, through a sigmoid if ``binary``.

    Both vectors have length 1, so their dot product is between -1 and 1; ``scale`` and ``offset``
    stretch that over the ratings.
    """
    x_u = keras.Input((num_user_features,), name="x_u")
    x_m = keras.Input((num_item_features,), name="x_m")
    v_u = keras.layers.UnitNormalization(name="v_u")(user_NN(x_u))
    v_m = keras.layers.UnitNormalization(name="v_m")(item_NN(x_m))
    dot = keras.layers.Dot(axes=1, name="dot")([v_u, v_m])
    output = keras.layers.Rescaling(scale, offset, name="rating")(dot)
    if binary:
        output = keras.layers.Activation("sigmoid", name="probability")(output)
    return keras.Model([x_u, x_m], output, name="two_towers")
