"""Checks of a kernel's points and hyper-parameters, and the matching of their labels."""

from typing import Any

import numpy as np

from tfml._base.frames import as_pandas
from tfml._base.labels import aligned, aligned_points, is_frame
from tfml._base.moments import middle
from tfml._base.validation import as_vector, check_number
from tfml.regression.checks import points
from tfml.regression.gaussian_process.kernel_algebra import Kernel


def two_sets(A: Any, B: Any) -> dict[str, Any]:
    A, B = points(A, "A"), points(aligned_points(B, A, "B", "A"), "B")
    if A.shape[1] != B.shape[1]:
        raise ValueError(f"A has {A.shape[1]} column(s), but B has {B.shape[1]}.")
    return {"A": A, "B": B}


def from_the_middle(A: np.ndarray, B: np.ndarray) -> dict[str, Any]:
    """Counting from amid the points keeps the digits of inputs such as timestamps."""
    origin = middle(B)
    return {"A": A - origin, "B": B - origin}


def lengths(A: Any, B: Any, ell: Any) -> dict[str, Any]:
    return _for_columns("ell", ell, A, B)


def periods(A: Any, B: Any, period: Any) -> dict[str, Any]:
    return _for_columns("period", period, A, B)


def centres(A: Any, B: Any, c: Any) -> dict[str, Any]:
    return _for_columns("c", c, A, B)


def _for_columns(name: str, value: Any, A: Any, B: Any) -> dict[str, Any]:
    return {name: per_column(name, by_name(name, value, A, B), points(A, "A").shape[1])}


def by_name(name: str, values: Any, *inputs: Any) -> Any:
    """A Series with a value for each column, in the order of the first frame among ``inputs``."""
    frames = filter(is_frame, map(as_pandas, inputs))
    return aligned(values, next(frames, None), name, "The inputs")


def per_column(name: str, value: Any, D: int) -> np.ndarray:
    """D values of a hyper-parameter. All but the position c are positive."""
    low = -np.inf if name == "c" else 0
    if np.ndim(value) == 0:
        return np.full(D, check_number(name, value, low, above_low=True))
    values = as_vector(value, name)
    if len(values) != D:
        raise ValueError(f"{name} has {len(values)} values, but the inputs have {D} column(s).")
    if values.min() <= low:
        raise ValueError(f"Every {name} must be above 0; got {values.tolist()}.")
    return values


def kernel_for_points(kernel: Kernel, X: Any) -> dict[str, Any]:
    return {"kernel": kernel.matched_to(X)}


def kernel_for_new_points(kernel: Any, X: Any, X_new: Any) -> dict[str, Any]:
    return {"kernel": kernel.matched_to(X, X_new) if isinstance(kernel, Kernel) else kernel}
