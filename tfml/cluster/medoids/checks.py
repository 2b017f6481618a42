"""Checks of tables of distances, and of the clusters in them."""

from typing import Any

import numpy as np

from tfml._base.validation import as_matrix, as_vector
from tfml.similarity.checks import square_table as square_table


def member_rows(D: np.ndarray, members: Any) -> dict[str, Any]:
    members = np.asarray(members)
    rows = members.dtype.kind in "iu" and members.ndim == 1 and len(members) > 0
    if not rows or members.min() < 0 or members.max() >= len(D):
        raise ValueError(
            f"members must list one or more row numbers of D, from 0 to {len(D) - 1}. "
            "For a mask, pass np.flatnonzero(mask)."
        )
    return {"members": members}


def swap_arguments(candidates: Any, nearest: Any, second: Any, members: Any) -> dict[str, Any]:
    candidates, members = as_matrix(candidates, "candidates"), as_matrix(members, "members")
    if (m := candidates.shape[1]) != len(members):
        raise ValueError(f"members must have a row for each of the {m:,} examples.")
    nearest, second = as_vector(nearest, "nearest", length=m), as_vector(second, "second", length=m)
    return {"candidates": candidates, "nearest": nearest, "second": second, "members": members}
