"""Feature maps φ(x), which let a linear model draw curves."""

from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyvander
from numpy.typing import ArrayLike

from tfml._base.validation import as_matrix, as_vector, check_integer, check_number


def polynomial_features(x: ArrayLike, M: int) -> np.ndarray:
    """The (N, M + 1) matrix whose rows are 1, x, x², …, x^M, for N values of one variable."""
    return polyvander(as_vector(x, "x"), check_integer("M", M, minimum=0))


def gaussian_features(x: ArrayLike, centers: ArrayLike, width: float) -> np.ndarray:
    """One bump exp(-(x - c)² / (2 width²)) for each centre c, as an (N, centres) matrix."""
    exponent = (as_vector(centers, "centers")[:, None] - as_vector(x, "x")) ** 2
    exponent /= -2 * check_number("width", width, above_low=True) ** 2
    return np.exp(exponent, out=exponent).T


def as_points(X: Any, name: str) -> np.ndarray:
    """An (N, D) array. The lecture functions also take N values of one variable."""
    return as_vector(X, name)[:, None] if np.ndim(X) == 1 else as_matrix(X, name)
