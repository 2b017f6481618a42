"""A Q-network's forward pass, restated in NumPy.

It makes playing quicker, in training and in ``evaluate``. For one state, calling Keras costs far
more than the arithmetic does. It also lets a saved agent play without loading TensorFlow.
"""

import numpy as np


def q_values(weights: list[np.ndarray], x: np.ndarray) -> np.ndarray:
    """What a network of either architecture, with these weights, gives for the inputs x."""
    W, b, *later = weights
    n = x.shape[-1]
    takes_action = len(W) > n
    # A one-hot action adds its own row of W, so all the actions share the state's product.
    z = np.dot(x, W[:n])[..., None, :] + W[n:] + b if takes_action else np.dot(x, W) + b
    for W, b in zip(later[::2], later[1::2], strict=True):
        z = np.dot(np.maximum(z, 0, out=z), W)
        z += b
    return z[..., 0] if takes_action else z
