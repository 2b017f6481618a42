"""The input checks of the content-based lecture functions."""

from typing import Any

import numpy as np

from tfml._base.validation import check_integer


def widths(value: Any, name: str) -> list[int]:
    if np.ndim(value) != 1:
        raise ValueError(f"{name} must list widths, such as (256, 128); got {value!r}.")
    return [check_integer(f"Each of {name}", width) for width in value]


def common_floats(a: Any, b: Any) -> dict[str, Any]:
    """Small whole numbers would wrap round when they are subtracted or squared."""
    a, b = np.asarray(a), np.asarray(b)
    dtype = np.result_type(a, b, np.float32)
    return {"a": a.astype(dtype, copy=False), "b": b.astype(dtype, copy=False)}


def row_of_table(V: Any, i: Any) -> dict[str, Any]:
    V = np.asarray(V)
    if V.ndim != 2:
        raise ValueError(f"V must have one vector in each row, but its shape is {V.shape}.")
    if not -len(V) <= i < len(V):
        raise IndexError(f"V has {len(V):,} rows, so it has no row {i}.")
    return {"V": V, "i": i % len(V)}
