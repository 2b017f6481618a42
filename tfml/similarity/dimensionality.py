"""The curse of dimensionality: neighbourhoods empty out, and distances become alike."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import as_matrix, check_integer
from tfml.similarity.distances import check_order
from tfml.similarity.tables import map_distances


def volume_fraction(edge: ArrayLike, D: int) -> Any:
    """edge^D: the share of the unit cube in D dimensions that a smaller cube fills."""
    return _as_shares(edge, "edge") ** check_integer("D", D)


def edge_length(fraction: ArrayLike, D: int) -> Any:
    """fraction^(1/D): the edge of the cube that holds this share of the unit cube."""
    return _as_shares(fraction, "fraction") ** (1 / check_integer("D", D))


def distance_contrast(X: ArrayLike, q: float = 2) -> np.ndarray:
    """(farthest − nearest) / nearest, from each row of X (m, n) to the rows that differ from it.

    Near 0, the nearest neighbour is hardly nearer than any other point. Returns (m,).
    """
    X = as_matrix(X, min_rows=2)
    if (X[0] == X).all():
        raise ValueError("All the rows of X are the same, so there are no distances to compare.")

    def contrast(D: np.ndarray) -> np.ndarray:
        nearest = D.min(axis=1, where=D > 0, initial=np.inf)
        return (D.max(axis=1) - nearest) / nearest

    return np.concatenate(map_distances(contrast, X, X, check_order(q)))


def _as_shares(values: ArrayLike, name: str) -> np.ndarray:
    shares = np.asarray(values, dtype=float)
    if not (inside := (shares >= 0) & (shares <= 1)).all():
        raise ValueError(f"{name} must be from 0 to 1; got {shares[~inside].flat[0]:g}.")
    return shares
