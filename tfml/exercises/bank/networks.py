"""Small Keras networks to hand to an answer, and reading the layers of one that it built."""

import itertools
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from tfml.backend import keras

_ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "linear": lambda z: z,
    "relu": lambda z: np.maximum(z, 0),
    "tanh": np.tanh,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True),
}


class _Network(keras.Sequential):
    def predict(self, x: Any, *_: Any, **__: Any) -> np.ndarray:
        """Keras's own takes longer than a whole trial, and warns of retracing as shapes change."""
        return self(x).numpy()

    predict_on_batch = predict


def network_with(weights: Sequence[np.ndarray], role: str) -> keras.Sequential:
    """Linear layers with these kernels, each followed by its bias if it has one."""
    network = _network(tuple(each.shape for each in weights), role)
    network.set_weights(weights)
    return network


@cache  # Building a network takes far longer than a trial.
def _network(shapes: tuple[tuple[int, ...], ...], role: str) -> keras.Sequential:
    kernels = [shape for shape in shapes if len(shape) == 2]
    options = {"use_bias": len(kernels) < len(shapes), "kernel_initializer": "zeros"}
    layers = [keras.layers.Dense(units, **options) for _, units in kernels]
    return _Network([keras.Input(kernels[0][:1]), *layers], name=role)


def architecture(build: Callable[[], Any], n_inputs: int) -> dict[str, Any]:
    """The widths and activations, read from what the network computes, however it was written."""
    network, second = build(), build()
    dense = [layer for layer in network.layers if isinstance(layer, keras.layers.Dense)]
    n_inputs = dense[0].kernel.shape[0] if dense[0].built else n_inputs
    x = np.random.default_rng(0).normal(size=(16, n_inputs)).astype(np.float32)
    output = np.asarray(network(x))
    weights = [(np.asarray(d.kernel), np.asarray(d.bias if d.use_bias else 0)) for d in dense]
    activations = "unknown", "unknown"
    for hidden, last in itertools.product(_ACTIVATIONS, repeat=2):
        a = x
        for (kernel, bias), name in zip(weights, [hidden] * len(dense[1:]) + [last], strict=True):
            a = _ACTIVATIONS[name](a @ kernel + bias)
        if a.shape == output.shape and np.allclose(a, output, atol=1e-3):
            activations = hidden, last
            break
    return {
        "inputs": n_inputs,
        "hidden units": ", ".join(str(layer.units) for layer in dense[:-1]),
        "outputs": dense[-1].units,
        "hidden activation": activations[0],
        "output activation": activations[1],
        "every layer has a bias": all(layer.use_bias for layer in dense),
        "each call builds new layers": not any(layer in second.layers for layer in dense),
    }
