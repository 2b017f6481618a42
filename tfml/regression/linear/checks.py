"""Checks of the linear models' arguments, and the care that the normal equations need."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from tfml._base.checked import floats
from tfml._base.labels import paired_rows
from tfml._base.rounding import rounding_of
from tfml._base.validation import as_matrix, as_vector
from tfml.regression.linear.squared_error import SquaredError


def examples(X: Any, y: Any) -> dict[str, Any]:
    y, X = paired_rows(y, X), as_matrix(X, keep_float32=True)
    return {"X": X, "y": as_vector(y, length=len(X))}


def squared_error(X: Any, y: Any) -> SquaredError:
    """That of X and y as the user gave them, when each column still has its own type."""
    return SquaredError(**examples(X, y), center=False, rounding=rounding_of(X))


def threshold(t: Any, name: str) -> np.ndarray:
    t = floats(t, name)
    if t.min() < 0:
        raise ValueError(f"The threshold {name} cannot be negative; got {t.min():g}.")
    return t


def plain_zeros(values: np.ndarray) -> np.ndarray:
    """A negative sign times 0 would print as -0."""
    return values + 0.0


def well_conditioned(formula: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    """Check X and y, and run the formula where ``SquaredError.minimize`` finds that it suits."""

    @functools.wraps(formula)
    def guarded(X: Any, y: Any, lambda_: float | None = None) -> np.ndarray:
        error = squared_error(X, y)
        return error.minimize(formula) if lambda_ is None else error.minimize(formula, lambda_)

    return guarded
