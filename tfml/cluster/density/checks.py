"""Checks of points and radii."""

import math
from typing import Any

import numpy as np

from tfml._base.labels import paired_rows
from tfml._base.validation import as_matrix, as_vector, check_number
from tfml.similarity.checks import matching_tables, unit_for
from tfml.similarity.checks import square_table as square_table
from tfml.similarity.tables import not_a_table as not_a_table


def radius_or_infinity(eps: Any, name: str) -> float:
    return math.inf if eps == math.inf else check_number(name, eps, above_low=True)


def points_in_range(X: np.ndarray, eps: float) -> dict[str, Any]:
    """Both in a unit in which distances can be squared."""
    unit = unit_for(X)
    return {"X": X / unit, "eps": eps / unit}


def queries_in_range(queries: Any, X: Any, eps: float) -> dict[str, Any]:
    X, queries = matching_tables(X, queries, "X", "queries")
    unit = unit_for(X, queries)
    return {"queries": queries / unit, "X": X / unit, "eps": eps / unit}


def enough_columns(D: np.ndarray, min_pts: int) -> None:
    if min_pts > D.shape[1]:
        raise ValueError(f"min_pts={min_pts} is more than the {D.shape[1]} points in D.")


def walk_arguments(X: Any, core: Any, metric: Any) -> dict[str, Any]:
    core = paired_rows(core, X, "core")
    if metric == "precomputed":
        X = square_table(X, "X")
    else:
        not_a_table(X)
        X = as_matrix(X)
    if X.any() and unit_for(X) != 1:
        raise ValueError("X is too large or too small to square. Rescale it, or use OPTICS.")
    return {"X": X, "core": as_vector(core, "core", length=len(X))}
