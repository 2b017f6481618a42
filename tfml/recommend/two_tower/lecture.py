"""Content-based filtering: two networks make the vectors v_u and v_m, and near ones are alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from tfml._base.checked import Array, Indices, checked, seed, whole_number
from tfml._deferred import keras
from tfml.recommend.retrieval.lecture import top_k
from tfml.recommend.two_tower.checks import common_floats, row_of_table, widths


@checked(num_outputs=whole_number(), hidden_layers=widths, random_state=seed)
def build_tower(
    num_outputs: int = 32,
    *,
    hidden_layers: Sequence[int] = (256, 128),
    name: str | None = None,
    random_state: int | np.random.Generator | None = None,
) -> keras.Sequential:
    """A new network from features x to a vector v: ReLU layers, and then a linear one.

    Parameters
    ----------
    num_outputs : int
        The length of v.
    hidden_layers : sequence of int
        The width of each ReLU layer.
    name : str, optional
        The network's name in Keras.
    random_state : int or Generator, optional
        The seed of the first weights.

    Returns
    -------
    keras.Sequential
        It takes its number of inputs from the first features that it sees.

    Examples
    --------
    >>> [layer.units for layer in build_tower().layers]
    [256, 128, 32]
    """
    rng = np.random.default_rng(random_state)

    def start() -> Any:  # Keras's usual first weights, drawn from our own seed.
        return keras.initializers.GlorotUniform(int(rng.integers(2**31)))

    tower = keras.Sequential(name=name)
    for units in hidden_layers:
        tower.add(keras.layers.Dense(units, activation="relu", kernel_initializer=start()))
    tower.add(keras.layers.Dense(num_outputs, kernel_initializer=start()))
    return tower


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
    """The model [x_u, x_m] → scale · (v_u · v_m) + offset, where v_u and v_m have length 1.

    Parameters
    ----------
    user_NN, item_NN : keras.Model
        The two towers. Their outputs must have the same length.
    num_user_features, num_item_features : int
        The lengths of x_u and x_m.
    scale, offset : float
        They stretch the dot product, which lies between -1 and 1, over the ratings.
    binary : bool
        Whether to end with a sigmoid, for labels that are 0 or 1.

    Returns
    -------
    keras.Model
        It maps a batch ``[x_u, x_m]`` to predictions of shape (batch, 1).

    Examples
    --------
    One tower on both sides makes the same vector twice, so the dot product is 1.

    >>> from tfml.recommend import build_tower
    >>> tower, x = build_tower(random_state=0), np.ones((1, 4))
    >>> model = two_tower_model(tower, tower, 4, 4, scale=2, offset=3)
    >>> round(model([x, x]).numpy().item(), 3)
    5.0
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


@checked(common_floats)
def sq_dist(a: Array, b: Array) -> Any:
    """The squared distance ‖a - b‖² = Σₗ (aₗ - bₗ)².

    Parameters
    ----------
    a, b : array of shape (n,) or (m, n)
        Two vectors. Either may be a table with a vector in each row.

    Returns
    -------
    float or array of shape (m,)
        One distance for each row.

    Examples
    --------
    >>> print(sq_dist([1, 2], [4, 6]))
    25.0
    """
    return np.sum((a - b) ** 2, axis=-1)


@checked(row_of_table, k=whole_number(0))
def most_similar(V: Array, i: int, k: int) -> Indices:
    """The k other items j with the smallest ‖v⁽ʲ⁾ - v⁽ⁱ⁾‖².

    Parameters
    ----------
    V : array of shape (items, n)
        One vector for each item.
    i : int
        The row to start from. It is never in the result.
    k : int
        How many rows to find.

    Returns
    -------
    array of shape (k,)
        Row numbers, the nearest first. There are fewer if V has no more.

    Examples
    --------
    >>> most_similar([[0], [5], [2], [1]], 0, 2)
    array([3, 2])
    """
    distances = sq_dist(V, V[i])  # (items,)
    nearest = top_k(-distances, k + 1)  # One extra, because item i is nearest to itself.
    others = nearest[nearest != i]
    return others[:k]
