"""Content-based filtering: two networks make the vectors v_u and v_m, and near ones are alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from tfml._base.checked import Array, Indices, checked, seed, whole_number
from tfml._deferred import keras, tf
from tfml.autodiff.checks import widths
from tfml.recommend.retrieval.lecture import top_k
from tfml.recommend.two_tower.checks import float_tensor, floats, one_rating_each, row_of_table


@checked(num_outputs=whole_number(), hidden_layers=widths, random_state=seed)
def build_tower(
    num_outputs: int = 32,
    hidden_layers: Sequence[int] = (256, 128),
    *,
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

    def start() -> keras.Initializer:  # Keras's usual first weights, drawn from our own seed.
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
    tiny = 1e-6  # A new tower turns x = 0 into v = 0, where the gradient of v / ‖v‖ has no bound.
    v_u = keras.layers.UnitNormalization(name="v_u")(user_NN(x_u) + tiny)
    v_m = keras.layers.UnitNormalization(name="v_m")(item_NN(x_m) + tiny)
    dot = keras.layers.Dot(axes=1, name="dot")([v_u, v_m])
    output = keras.layers.Rescaling(scale, offset, name="rating")(dot)
    if binary:
        output = keras.layers.Activation("sigmoid", name="probability")(output)
    return keras.Model([x_u, x_m], output, name="two_towers")


@checked(x_u=float_tensor, x_m=float_tensor, y=float_tensor, then=one_rating_each)
def two_tower_cost(
    model: keras.Model, x_u: Any, x_m: Any, y: Any, *, binary: bool = False
) -> tf.Tensor:
    """J = ½ Σ (v_u · v_m - y)², over some ratings. This one cost trains both towers.

    Parameters
    ----------
    model : keras.Model
        A ``two_tower_model``, which makes the predictions.
    x_u, x_m : arrays of shapes (m, user features) and (m, item features)
        For each rating, the features of its user and of its item.
    y : array of shape (m,)
        The ratings.
    binary : bool
        Whether y holds labels 0 and 1, and the model ends with a sigmoid. For its output f, the
        cost is then Σ [-y log f - (1 - y) log(1 - f)].

    Returns
    -------
    tensor
        One number, which a ``GradientTape`` can differentiate.

    Examples
    --------
    This model predicts 1, so a rating of 4 costs ½ (1 - 4)².

    >>> from tfml.recommend import build_tower, two_tower_model
    >>> tower, x = build_tower(random_state=0), [[1, 1]]
    >>> round(float(two_tower_cost(two_tower_model(tower, tower, 2, 2), x, x, y=[4])), 3)
    4.5
    """
    f = model([x_u, x_m])  # (m, 1)
    if binary:  # Keras works from the number that went into the sigmoid, so no log sees 0.
        return tf.reduce_sum(keras.ops.binary_crossentropy(y[:, None], f))
    return tf.reduce_sum((f - y[:, None]) ** 2) / 2


@checked(V=floats)
def unit_vectors(V: Array) -> Array:
    """v / ‖v‖: each vector scaled to length 1, so that only its direction is left.

    Parameters
    ----------
    V : array of shape (n,) or (m, n)
        A vector, or a table with a vector in each row.

    Returns
    -------
    array of the same shape
        A vector of zeros has no direction, and stays as it is.

    Examples
    --------
    >>> unit_vectors([3, 4])
    array([0.6, 0.8])
    """
    lengths = np.linalg.norm(V, axis=-1, keepdims=True)
    return V / np.where(lengths > 0, lengths, 1)


@checked(v_u=floats, v_m=floats)
def predict_from_vectors(v_u: Array, v_m: Array, *, scale: float = 1.0, offset: float = 0.0) -> Any:
    """scale · (v_u · v_m) + offset, from vectors that the towers made ahead of time.

    Parameters
    ----------
    v_u, v_m : array of shape (n,) or (m, n)
        A user's vector and an item's. Either may be a table with a vector in each row.
    scale, offset : float
        As in ``two_tower_model``.

    Returns
    -------
    float or array of shape (m,)
        The predicted ratings. For binary labels, these are what goes into the sigmoid.

    Examples
    --------
    >>> predict_from_vectors([1, 0], [[1, 0], [0, 1], [-1, 0]], scale=2, offset=3)
    array([5., 3., 1.])
    """
    dot = np.vecdot(v_u, v_m).astype(float)
    return scale * dot + offset


@checked(a=floats, b=floats)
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
    differences = a - b
    return np.vecdot(differences, differences)  # Each one times itself, all added up.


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
    return others[:k]  # Twins of item i may have crowded it out, which leaves k + 1.
