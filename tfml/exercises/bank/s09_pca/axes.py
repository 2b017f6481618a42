"""Random axes, to project on and to reconstruct from."""

import numpy as np

from tfml.exercises import Draw


def some_axes(draw: Draw) -> np.ndarray:
    """U, (n, k): columns of length 1, at right angles."""
    n = draw.count(least=2)
    return np.linalg.qr(draw.rng.normal(size=(n, int(draw.rng.integers(1, n + 1)))))[0]
