"""Inputs that the probability and regression exercises share."""

import numpy as np

from tfml.exercises import Draw


def distribution(draw: Draw, *shape: int) -> np.ndarray:
    """Probabilities above 0 that sum to 1, in tenths while the table is small."""
    cells = int(np.prod(shape))
    total = 10 ** len(str(2 * cells))
    counts = 1 + draw.rng.multinomial(total - cells, draw.rng.dirichlet(np.ones(cells)))
    return counts.reshape(shape) / total


def covariance_matrix(draw: Draw, D: int) -> np.ndarray:
    """A well-conditioned covariance with round entries."""
    root = draw.rng.integers(-2, 3, size=(D, D))
    return root @ root.T + np.diag(draw.numbers(D, low=1, high=3))
