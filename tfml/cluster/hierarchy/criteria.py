"""The four ways to measure the distance between two clusters."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import as_matrix, check_option
from tfml.similarity.tables import matching, pairwise_distances

METHODS = ("single", "complete", "average", "ward")


def linkage_distance(A: ArrayLike, B: ArrayLike, method: str) -> float:
    """The distance between the clusters of points A (a, n) and B (b, n).

    Over all pairs with one point in each, "single" is the least Euclidean distance, "complete" the
    greatest and "average" the mean. "ward" is √(2ab / (a + b)) ‖μ_A − μ_B‖, whose square is twice
    what merging adds to the sum of squared errors.
    """
    check_option("method", method, METHODS)
    left = as_matrix(A, "A")
    A, B = left, matching(B, A, left, "B", "A")
    if method == "ward":
        between_means = np.sum((A.mean(axis=0) - B.mean(axis=0)) ** 2)
        return float(np.sqrt(squared_ward(between_means, len(A), len(B))))
    D = pairwise_distances(A, B)
    return float(D.min() if method == "single" else D.max() if method == "complete" else D.mean())


def squared_ward(squared_between_means: Any, a: Any, b: Any) -> Any:
    """Ward's distance, squared, for clusters of a and b points."""
    return squared_between_means / (0.5 / a + 0.5 / b)


def weighted_mean(x: np.ndarray, y: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(ax + by) / (a + b), in a form that gives exactly x when y equals x."""
    return x + (y - x) * (b / (a + b))
