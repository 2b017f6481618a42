"""Content-based filtering: two networks make the vectors v_u and v_m, and near ones are alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from tfml._base.checked import Array, Indices, checked, seed, whole_number
from tfml._deferred import keras, tf
from tfml.autodiff.checks import widths
from tfml.recommend.retrieval.lecture import top_k
from tfml.recommend.two_tower.checks import examples_for_model, floats, like_vectors, row_of_table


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


@checked(num_features=whole_number(), id_length=whole_number())
def with_id_vector(
    tower: keras.Model, num_features: int, id_length: int, *, name: str | None = None
) -> keras.Model:
    """The network [x, e] → [tower(x) / ‖tower(x)‖, e], where e is an id's own learned vector.

    Two users with the same features can then differ. The dot product of two such vectors is the
    match of their features plus e_u · e_m, which is collaborative filtering. A new id has e = 0.

    Parameters
    ----------
    tower : keras.Model
        The network that reads the features.
    num_features, id_length : int
        The lengths of x and of e.
    name : str, optional
        The network's name in Keras.

    Returns
    -------
    keras.Model
        A tower for ``two_tower_model``.

    Examples
    --------
    Three features go through the tower and give two numbers. The id's 0.5 goes round it.

    >>> from tfml.recommend import build_tower
    >>> v = with_id_vector(build_tower(2), 3, 1)(np.array([[1, 2, 3, 0.5]])).numpy()[0]
    >>> v.shape, float(v[-1])
    ((3,), 0.5)
    """
    both = keras.Input((num_features + id_length,))
    x, e = both[:, :num_features], both[:, num_features:]
    # At length 1, the tower cannot shrink to make e count for more than its penalty allows.
    from_features = keras.layers.UnitNormalization()(tower(x) + 1e-6)
    return keras.Model(both, keras.layers.Concatenate()([from_features, e]), name=name)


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
    dtype = user_NN.variable_dtype  # Under mixed precision, the last steps stay in float32.
    v_u = keras.layers.UnitNormalization(name="v_u", dtype=dtype)(user_NN(x_u) + tiny)
    v_m = keras.layers.UnitNormalization(name="v_m", dtype=dtype)(item_NN(x_m) + tiny)
    dot = keras.layers.Dot(axes=1, name="dot", dtype=dtype)([v_u, v_m])
    output = keras.layers.Rescaling(scale, offset, name="rating", dtype=dtype)(dot)
    if binary:
        output = keras.layers.Activation("sigmoid", name="probability", dtype=dtype)(output)
    return keras.Model([x_u, x_m], output, name="two_towers")


@checked(examples_for_model)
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


@checked(like_vectors)
def two_tower_likes_cost(
    v_u: Any, v_m: Any, v_others: Any, weights: Any, *, scale: float = 1.0, offset: float = 0.0
) -> tf.Tensor:
    """J = Σ [-log g(z) - Σₖ wₖ log(1 - g(zₖ))], over likes, where z = scale · v_u · v_m + offset.

    Likes alone have no 0s to learn from. So some items k, drawn at random, count as 0s for every
    user, and the cost is the usual cross-entropy.

    Parameters
    ----------
    v_u, v_m : arrays of shape (m, n)
        For each like, the vectors of its user and of its item.
    v_others : array of shape (k, n)
        The vectors of the items that were drawn at random.
    weights : array of shape (k,)
        How much each of those counts, beside one like.
    scale, offset : float
        As in ``two_tower_model``.

    Returns
    -------
    tensor
        One number, which a ``GradientTape`` can differentiate.

    Examples
    --------
    The like has z = 1 and costs -log g(1). The other item has z = 0 and costs log 2.

    >>> round(float(two_tower_likes_cost([[1, 0]], [[1, 0]], [[0, 1]], weights=[1])), 3)
    1.006
    """
    z = scale * tf.reduce_sum(v_u * v_m, axis=1) + offset  # (m,)
    z_others = scale * v_u @ tf.transpose(v_others) + offset  # (m, k)
    # softplus(z) is log(1 + eᶻ). So -log g(z) is softplus(-z), and -log(1 - g(z)) is softplus(z).
    return tf.reduce_sum(tf.nn.softplus(-z)) + tf.reduce_sum(weights * tf.nn.softplus(z_others))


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
