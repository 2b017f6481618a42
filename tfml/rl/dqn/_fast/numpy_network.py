"""A Q-network's forward pass, restated in NumPy.

It makes playing quicker, in training and in ``evaluate``. For one state, calling Keras costs far
more than the arithmetic does. It also lets a saved agent play without loading TensorFlow.
"""

import math

import numpy as np

_EPSILON = 1e-3  # What Keras's LayerNormalization adds to the variance.


def folded(weights: list[np.ndarray], layer_norm: bool, dueling: bool) -> list[np.ndarray]:
    """The weights, with every step that is linear worked into them once and for all."""
    hidden, last = weights[:-2], weights[-2:]
    if layer_norm:
        hidden = [w - w.mean(axis=-1, keepdims=True) for w in hidden]
    if dueling:
        last = [w[..., :1] + w[..., 1:] - w[..., 1:].mean(axis=-1, keepdims=True) for w in last]
    return [*hidden, *last]


def q_values(weights: list[np.ndarray], x: np.ndarray, layer_norm: bool = False) -> np.ndarray:
    """What a network of either architecture, with these ``folded`` weights, gives for inputs x."""
    W, b, *later = weights
    n = x.shape[-1]
    takes_action = len(W) > n
    # A one-hot action adds its own row of W, so all the actions share the state's product.
    z = x.dot(W[:n])[..., None, :] + W[n:] + b if takes_action else x.dot(W) + b
    for W, b in zip(later[::2], later[1::2], strict=True):
        if layer_norm:
            z /= _deviation(z)
        z = np.maximum(z, 0, out=z).dot(W)
        z += b
    return z[..., 0] if takes_action else z


def _deviation(z: np.ndarray) -> np.ndarray | float:
    if z.ndim == 1:
        return math.sqrt(float(z.dot(z)) / len(z) + _EPSILON)
    return np.sqrt((z * z).mean(axis=-1, keepdims=True) + _EPSILON)
