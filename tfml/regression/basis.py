"""Feature maps φ(x), which let a linear model draw curves."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import as_matrix, as_vector, check_integer, check_number


def polynomial_features(x: ArrayLike, M: int) -> np.ndarray:
    """The (N, M + 1) matrix whose rows are 1, x, x², …, x^M, for N values of one variable."""
    return np.vander(as_vector(x, "x"), check_integer("M", M, minimum=0) + 1, increasing=True)


def gaussian_features(x: ArrayLike, centers: ArrayLike, width: float) -> np.ndarray:
    """One bump exp(-(x - c)² / (2 width²)) for each centre c, as an (N, centres) matrix."""
    gaps = as_vector(x, "x")[:, None] - as_vector(centers, "centers")
    return np.exp(-((gaps / check_number("width", width, above_low=True)) ** 2) / 2)


def as_points(X: Any, name: str) -> np.ndarray:
    """An (N, D) array. The lecture functions also take N values of one variable."""
    return as_vector(X, name)[:, None] if np.ndim(X) == 1 else as_matrix(X, name)
