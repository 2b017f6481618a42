"""The slides' three kernels. A is (N, D), B is (P, D) and the result is (N, P).

A and B may also be 1-D, for one variable. ``ell``, ``period`` and ``c`` are one number, or one for
each column. A Series of them is matched to a frame's columns by name.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from tfml._base.labels import aligned, aligned_points, is_frame
from tfml._base.validation import as_vector, check_number
from tfml.regression.basis import as_points


def se_kernel(A: ArrayLike, B: ArrayLike, ell: ArrayLike = 1.0, sigma_f: float = 1.0) -> np.ndarray:
    """k(x, x') = σ_f² exp(-‖x - x'‖² / (2ℓ²)): smooth functions that vary over a distance ℓ."""
    ell = by_name("ell", ell, A, B)
    A, B = _two_sets(A, B)
    ell = per_column("ell", ell, A.shape[1])
    # Counting from one of the points keeps the digits of inputs such as timestamps.
    K = _minus_half_squared_gaps((A - B[0]) / ell, (B - B[0]) / ell)
    np.exp(K, out=K)
    K *= check_number("sigma_f", sigma_f) ** 2
    return K


def periodic_kernel(
    A: ArrayLike, B: ArrayLike, ell: ArrayLike = 1.0, period: ArrayLike = 1.0, sigma_f: float = 1.0
) -> np.ndarray:
    """k(x, x') = σ_f² exp(-2 Σ_d sin²(π (x_d - x'_d) / p) / ℓ²): functions that repeat.

    It is the squared exponential after each column is wrapped around a circle, because two points
    there are 2 sin(π (x - x') / p) apart. The sine of ‖x - x'‖ would give no valid covariance.
    """
    ell, period = by_name("ell", ell, A, B), by_name("period", period, A, B)
    A, B = _two_sets(A, B)
    ell, period = per_column("ell", ell, A.shape[1]), per_column("period", period, A.shape[1])
    return se_kernel(
        on_circle(A - B[0], period), on_circle(B - B[0], period), np.tile(ell, 2), sigma_f
    )


def linear_kernel(
    A: ArrayLike, B: ArrayLike, c: ArrayLike = 0.0, sigma_f: float = 1.0
) -> np.ndarray:
    """k(x, x') = σ_f² (x - c) · (x' - c): straight lines that are 0 at c."""
    c = by_name("c", c, A, B)
    A, B = _two_sets(A, B)
    c = per_column("c", c, A.shape[1], positive=False)
    return check_number("sigma_f", sigma_f) ** 2 * (A - c) @ (B - c).T


def on_circle(X: np.ndarray, period: Any) -> np.ndarray:
    """The cosines of all the columns, then their sines."""
    angle = 2 * np.pi * X / period
    return np.hstack([np.cos(angle), np.sin(angle)])


def by_name(name: str, values: Any, *inputs: Any) -> Any:
    """A Series with a value for each column, in the order of the first frame among ``inputs``."""
    return aligned(values, next(filter(is_frame, inputs), None), name, "The inputs")


def per_column(name: str, value: Any, D: int, *, positive: bool = True) -> np.ndarray:
    if np.ndim(value) == 0:
        return np.full(D, check_number(name, value, 0 if positive else -np.inf, above_low=True))
    values = as_vector(value, name)
    if len(values) != D:
        raise ValueError(f"{name} has {len(values)} values, but the inputs have {D} column(s).")
    if positive and values.min() <= 0:
        raise ValueError(f"Every {name} must be above 0; got {values.tolist()}.")
    return values


def _minus_half_squared_gaps(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """-‖a - b‖² / 2 for every pair of rows."""
    if a.shape[1] > 4:
        half_a, half_b = (np.einsum("nd,nd->n", each, each) / -2 for each in (a, b))
        # a·b - ‖a‖²/2 - ‖b‖²/2 is one fast product, and near 0 its terms are too small to cancel.
        if min(half_a.min(), half_b.min()) > -300:
            left = np.column_stack([a, half_a, np.ones(len(a))])
            return left @ np.column_stack([b, np.ones(len(b)), half_b]).T
    gaps = cdist(a, b, "sqeuclidean")
    gaps *= -0.5
    return gaps


def _two_sets(A: ArrayLike, B: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    A, B = as_points(A, "A"), as_points(aligned_points(B, A, "B", "A"), "B")
    if A.shape[1] != B.shape[1]:
        raise ValueError(f"A has {A.shape[1]} column(s), but B has {B.shape[1]}.")
    return A, B
