"""The distance between two points, or between the matching rows of two tables."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.blocks import blocks
from tfml._base.labels import aligned, is_frame, paired_rows
from tfml._base.validation import as_matrix, as_vector, check_number


def euclidean(x: ArrayLike, y: ArrayLike) -> Any:
    """√(Σᵢ (xᵢ − yᵢ)²): the straight line. Shapes are as for ``minkowski``."""
    return minkowski(x, y, 2)


def manhattan(x: ArrayLike, y: ArrayLike) -> Any:
    """Σᵢ |xᵢ − yᵢ|: the walk along the axes. Shapes are as for ``minkowski``."""
    return minkowski(x, y, 1)


def minkowski(x: ArrayLike, y: ArrayLike, q: float) -> Any:
    """(Σᵢ |xᵢ − yᵢ|^q)^(1/q), for q of 1 or more. ``math.inf`` gives the largest |xᵢ − yᵢ|.

    Two points (k,) give a number. A table (m, k) and a point, or two tables, give (m,).
    """
    q = check_order(q)
    y = aligned(paired_rows(y, x) if is_frame(x) and is_frame(y) else y, x, "y", "x")
    left, right = _as_points(x, "x"), _as_points(y, "y")
    if left.shape[-1] != right.shape[-1] or (left.ndim == right.ndim and len(left) != len(right)):
        raise ValueError(
            f"x has shape {left.shape} and y has shape {right.shape}. Pass two points (k,), a "
            "table (m, k) and a point, or two tables of one shape; see also pairwise_distances."
        )
    if left.ndim == right.ndim == 1:
        return float(norms((left - right)[None], q)[0])
    left, right = np.broadcast_arrays(left, right)
    pieces = (np.subtract(left[rows], right[rows], dtype=float) for rows in blocks(*left.shape))
    return np.concatenate([norms(differences, q) for differences in pieces])


def norms(differences: np.ndarray, q: float) -> np.ndarray:
    """The Minkowski length of each row."""
    if q == math.inf:
        return np.abs(differences).max(axis=1)
    with np.errstate(over="ignore", under="ignore"):
        powers = _sum_of_powers(differences, q)
        lengths = powers ** (1 / q)
        # Where a power left the range of floats, measure in units of the largest difference.
        if len(lost := np.flatnonzero((powers < 1e-290) | (powers == math.inf))):
            unit = np.abs(differences[lost]).max(axis=1).clip(min=np.finfo(float).tiny)
            lengths[lost] = unit * _sum_of_powers(differences[lost] / unit[:, None], q) ** (1 / q)
    return lengths


def _sum_of_powers(differences: np.ndarray, q: float) -> np.ndarray:
    if q == 2:
        return np.einsum("ij,ij->i", differences, differences)
    sizes = np.abs(differences)
    return np.einsum("ij->i", sizes if q == 1 else np.power(sizes, q, out=sizes))


def check_order(q: Any) -> float:
    """Below 1 a detour can be shorter than the direct way, so the formula is no distance."""
    return math.inf if isinstance(q, float) and q == math.inf else check_number("q", q, 1)


def _as_points(values: Any, name: str) -> np.ndarray:
    if np.ndim(values) > 1:
        return as_matrix(values, name, keep_float32=True)
    if not np.size(values):
        raise ValueError(f"{name} has no coordinates.")
    return as_vector(values if np.ndim(values) else [values], name)
