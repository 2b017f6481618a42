"""Checks of examples, centroids and cluster numbers, and the matching of their labels."""

from typing import Any

import numpy as np

from tfml._base.blocks import shifted_blocks
from tfml._base.checked import Rows
from tfml._base.labels import aligned
from tfml._base.validation import as_matrix, as_vector
from tfml.cluster.groups import check_cluster_count
from tfml.similarity.tables import not_a_table as not_a_table

LIMIT = 1e140  # Squares and their sums stay finite, and above zero, in double precision.

AVERAGED_ROWS = Rows("X idx", width=lambda X: X.shape[1], join="mean")
# Each block makes K rows of sums, so it gets several times K examples to pay for them.
SUMMED_ROWS = Rows("X idx", width=lambda X, K: min(X.shape[1], 2**13 // K), join="sum")


def checked_reach(X: np.ndarray, origin: np.ndarray, centroids: np.ndarray | None = None) -> float:
    """How far any value lies from the origin's, if that can be squared."""
    reach = float(max(np.abs(x).max() for _, x in shifted_blocks(X, origin)))
    if centroids is not None:
        reach = max(reach, float(np.abs(centroids - origin).max()))
    if reach > LIMIT or 0 < reach < 1 / LIMIT:
        raise ValueError(
            f"The values differ by about {reach:.0e}, which cannot be squared in floating "
            f"point. Rescale them to between {1 / LIMIT:.0e} and {LIMIT:.0e}."
        )
    return reach


def measurable_examples(X: Any, centroids: Any) -> dict[str, Any]:
    X, centroids = _matching(X, centroids)
    checked_reach(X, centroids[0], centroids)
    return {"X": X, "centroids": centroids}


def assigned_examples(X: Any, idx: Any, centroids: Any) -> dict[str, Any]:
    X, centroids = _matching(X, centroids)
    return {"X": X, "centroids": centroids} | cluster_numbers(X, idx, len(centroids))


def batch_arguments(batch: Any, centroids: Any, counts: Any, idx: Any) -> dict[str, Any]:
    batch, centroids = _matching(batch, centroids)
    counts = as_vector(counts, "counts", length=len(centroids))
    assigned = {} if idx is None else cluster_numbers(batch, idx, len(centroids))
    return {"batch": batch, "centroids": centroids, "counts": counts} | assigned


def cluster_numbers(X: np.ndarray, idx: Any, K: int) -> dict[str, Any]:
    values = as_vector(idx, "idx", length=len(X))
    wrong = (values < 0) | (values >= K) | (values != np.floor(values))
    if wrong.any():
        raise ValueError(
            f"idx must hold whole numbers from 0 to {K - 1}, but row {wrong.argmax()} has "
            f"{values[wrong.argmax()]:g}."
        )
    return {"idx": values.astype(np.intp)}


def enough_examples(X: np.ndarray, K: int) -> None:
    check_cluster_count(X, K)


def measurable_draws(X: np.ndarray, K: int) -> dict[str, Any]:
    check_cluster_count(X, K)
    checked_reach(X, X[0])
    # NumPy is slow along short rows, so the many passes to come run down the columns instead.
    return {"X": np.asfortranarray(X) if X.shape[1] < 8 else X}


def usable_start(X: np.ndarray, centroids: np.ndarray) -> dict[str, Any]:
    check_cluster_count(X, len(centroids))
    return {"centroids": centroids.copy()}  # The first half-step hands them out.


def usable_weights(weights: np.ndarray) -> None:
    if weights.min() < 0:
        raise ValueError(f"weights must not be negative, but one is {weights.min():g}.")
    if not weights.any():
        raise ValueError("weights must not all be 0, or there is nothing to draw.")


def _matching(X: Any, centroids: Any) -> tuple[np.ndarray, np.ndarray]:
    centroids = aligned(centroids, X, "centroids", "X")
    X, centroids = as_matrix(X), as_matrix(centroids, "centroids")
    if X.shape[1] != centroids.shape[1]:
        raise ValueError(
            f"X has {X.shape[1]} features and the centroids have {centroids.shape[1]}: "
            "their shapes must be (m, n) and (K, n)."
        )
    return X, centroids
