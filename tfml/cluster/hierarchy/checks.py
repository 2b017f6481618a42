"""Checks of clusters, their sizes and the tree of merges."""

from typing import Any

import numpy as np

from tfml._base.checked import one_of
from tfml._base.validation import as_matrix
from tfml.similarity.checks import check_table_size, matching_tables, unit_for
from tfml.similarity.tables import not_a_table as not_a_table

linkage_name = one_of("single", "complete", "average", "ward")


def matching_clusters(A: Any, B: Any, method: Any) -> dict[str, Any]:
    """Both with the same features, in a unit in which distances can be squared."""
    A, B = matching_tables(A, B, "A", "B")
    if method != "ward":
        check_table_size(len(A), len(B), "Use a sample of each cluster.")
    unit = unit_for(A, B)
    return {"A": A / unit, "B": B / unit}


def in_given_units(distance: float, A: Any, B: Any) -> float:
    return distance * unit_for(as_matrix(A), as_matrix(B))


def numbers(values: Any, name: str) -> np.ndarray:
    values = np.asarray(values, dtype=float)
    if not (values >= 0).all():
        raise ValueError(f"{name} must be 0 or more, with no missing value.")
    return values


def sizes(values: Any, name: str) -> np.ndarray:
    if not (values := numbers(values, name)).all():
        raise ValueError(f"{name} is a cluster's size, so it must be above 0.")
    return values


def as_linkage(Z: Any) -> np.ndarray:
    Z = as_matrix(Z, "Z", min_rows=0)
    # Each cluster but the last is merged exactly once, and only after it was made.
    made = len(Z) + 1 + np.arange(len(Z))[:, None]
    if (
        Z.shape[1] != 4
        or (Z[:, :2] >= made).any()
        or (np.sort(Z[:, :2], None) != np.arange(2 * len(Z))).any()
    ):
        raise ValueError("Z is not a linkage matrix. Pass the result of linkage(X), not X itself.")
    return Z
