"""The ``metric`` argument: its names, and what each one needs of the input."""

import math
from typing import Any

from scipy.sparse import issparse

from tfml._base.labels import aligned
from tfml._base.lazy import is_lazy
from tfml._base.validation import check_option
from tfml.similarity.checks import directions, order
from tfml.similarity.sparse import Points, as_points
from tfml.similarity.tables import distance_table, refuse_distance_table

Measure = float | str  # Minkowski's order, or "cosine", or "precomputed".

ORDERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": math.inf}
METRICS = (*ORDERS, "cosine", "precomputed")


def measure_of(metric: str) -> Measure:
    check_option("metric", metric, METRICS)
    return ORDERS.get(metric, metric)


def measure_or_order(metric: str, q: float, *others: str) -> Measure:
    """For a function that takes both. Only Minkowski's distance has an order."""
    check_option("metric", metric, ("minkowski", *ORDERS, "cosine", *others))
    if metric == "minkowski":
        return order(q)
    if order(q) not in (2, ORDERS.get(metric)):
        raise ValueError(f"q={q} has no meaning with metric={metric!r}. Give only one of them.")
    return measure_of(metric)


def measurable(X: Any, measure: Measure, name: str = "X") -> Points:
    """Examples that are to be compared with each other, ready for ``distance_blocks``."""
    if measure == "precomputed":
        return distance_table(X, name)
    X = as_points(X, name) if is_lazy(X) else X
    refuse_distance_table(X, name)
    return points_for(X, measure, name)


def points_for(X: Any, measure: Measure, name: str = "X") -> Points:
    """X as a matrix. For the cosine, its rows are scaled to a length of 1."""
    X = as_points(X, name)
    if issparse(X) and measure not in (2, "cosine"):
        raise TypeError(
            f"{name} is sparse, which the Euclidean and cosine distances accept. For any other, "
            f"pass {name}.toarray()."
        )
    return directions(X, name) if measure == "cosine" else X


def both_measurable(X: Any, Y: Any, measure: Measure, Y_name: str) -> tuple[Points, Points]:
    """Two tables of points, with Y's features in the order of X's."""
    Y = aligned(Y, X, Y_name, "X")
    X, Y = points_for(X, measure), points_for(Y, measure, Y_name)
    if X.shape[1] != Y.shape[1]:
        raise ValueError(f"X has {X.shape[1]} features and {Y_name} has {Y.shape[1]}.")
    return X, Y


def with_metric_tags(tags: Any, metric: str) -> Any:
    """Tell scikit-learn what an estimator with this metric accepts."""
    tags.input_tags.pairwise = tags.input_tags.positive_only = metric == "precomputed"
    tags.input_tags.sparse = metric in ("euclidean", "cosine")
    return tags
