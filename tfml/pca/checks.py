"""Checks of the examples, the axes and their number."""

from typing import Any

import numpy as np

from tfml._base.chunks import Chunks
from tfml._base.validation import as_matrix, as_vector, check_integer


def examples(X: Any, name: str) -> np.ndarray:
    return as_matrix(X, name, min_rows=2)


def check_axis_count(X: np.ndarray | Chunks, k: int, name: str) -> int:
    if check_integer(name, k) > min(X.shape):
        raise ValueError(
            f"{name}={k} is too many: with n_samples={X.shape[0]} and n_features={X.shape[1]} "
            f"there are at most {min(X.shape)} axes."
        )
    return int(k)


def check_squares(total: float, X: np.ndarray | Chunks) -> None:
    """``total`` is a sum of the squares of X's deviations. Only a constant X may give 0."""
    if not 1e-280 < total < 1e280:
        data = X if isinstance(X, Chunks) else Chunks(X)
        first = data.take(np.array([0]))
        if data.reduce(lambda x: (x != first).any(), max) or not total < 1e280:
            raise ValueError(
                "The values of X are too large or too small to be squared in floating point. "
                "Rescale them to between 1e-130 and 1e130."
            )


def squarable(X: np.ndarray, k: int) -> None:
    check_axis_count(X, k, "k")
    check_squares(np.einsum("ij,ij->", X, X), X)


def enough_axes(centred: np.ndarray, k: int) -> None:
    check_axis_count(centred, k, "k")


def projectable(X: np.ndarray, U: np.ndarray, mean: Any) -> dict[str, Any]:
    if len(U) != (n := X.shape[1]):
        raise ValueError(f"U must be ({n}, k), one column for each axis, not {U.shape}.")
    return {"mean": as_vector(mean, "mean", length=n)}


def reconstructable(Z: np.ndarray, U: np.ndarray, mean: Any) -> dict[str, Any]:
    if Z.shape[1] != U.shape[1]:
        raise ValueError(f"Z has {Z.shape[1]} columns, but there are {U.shape[1]} axes in U.")
    return {"mean": as_vector(mean, "mean", length=len(U))}
