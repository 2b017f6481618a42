"""Checks of a mixture's parts, and the matching of their labels."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from tfml._base.checked import Rows, one_of
from tfml._base.labels import aligned, in_order_of, is_frame, paired_rows
from tfml._base.validation import as_matrix, as_vector
from tfml.probability.gaussians.checks import check_room_for_covariances

USE_DIAGONALS = "Use covariance_type='diag', or fewer columns (see PCA)."
covariance_kind = one_of("full", "diag")
# Each block makes K matrices, so it gets enough examples to pay for them.
SUMMED_ROWS = Rows("X shares", width=lambda X: min(X.shape[1], 8), join="sum")


def by_columns(X: Any, name: str = "X") -> np.ndarray:
    """A matrix stored column by column, so that NumPy's loops run along its long side."""
    return np.asfortranarray(as_matrix(X, name))


def matching_mixture(X: Any, weights: Any, means: Any, covs: Any) -> dict[str, Any]:
    means = aligned(means, X, "means", "X")
    if is_frame(means):  # As groupby gives them: value_counts lists the groups in another order.
        weights = aligned(weights, means.T, "weights", "the rows of means")
        covs = in_order_of(means, covs, "means and covs")
    X, covs = by_columns(X), _as_covariances(aligned(covs, X, "covs", "X"))
    weights, means = as_vector(weights, "weights"), as_matrix(means, "means")
    K, n = len(weights), X.shape[1]
    if means.shape != (K, n) or covs.shape not in ((K, n), (K, n, n)):
        raise ValueError(
            f"With {K} weights and {n} features, means must be {K, n} and covs {K, n, n} or "
            f"{K, n}; got {means.shape} and {covs.shape}."
        )
    if weights.min() < 0 or abs(weights.sum() - 1) > 1e-6:
        raise ValueError(f"weights must be 0 or more and sum to 1; got {weights}.")
    return {"X": X, "weights": weights, "means": means, "covs": covs}


@contextmanager
def naming_collapse() -> Iterator[None]:
    """Put ``mvn_logpdf``'s refusal in a mixture's terms. ``finite_rows`` reports an overflow."""
    try:
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            yield
    except ValueError as error:
        if "positive definite" not in str(error):
            raise
        raise ValueError(
            "A component's covariance is not positive definite: it has collapsed onto too few "
            "points. Use fewer components, or a higher floor on the variances (reg_covar)."
        ) from None


def finite_rows(found: Any, with_log_density: bool) -> Any:
    gamma = found[0] if with_log_density else found
    if len(lost := np.flatnonzero(np.isnan(gamma[:, 0]))):
        raise ValueError(f"Row {lost[0]} of X is so far out that even log p(x) overflows. Drop it.")
    return found


def matching_responsibilities(X: Any, responsibilities: Any) -> dict[str, Any]:
    gamma = by_columns(paired_rows(responsibilities, X, "responsibilities"), "responsibilities")
    X = by_columns(X)
    if len(gamma) != len(X) or gamma.min() < 0 or np.abs(gamma.sum(axis=1) - 1).max() > 1e-5:
        raise ValueError(
            f"responsibilities must have a row for each of the {len(X):,} examples, with no "
            f"negative entry and a sum of 1; got shape {gamma.shape}."
        )
    return {"X": X, "responsibilities": gamma}


def fitting_shares(X: Any, shares: Any, means: Any, covariance_type: Any) -> dict[str, Any]:
    shares, means = paired_rows(shares, X, "shares"), aligned(means, X, "means", "X")
    X, shares, means = by_columns(X), by_columns(shares, "shares"), as_matrix(means, "means")
    if shares.shape != (len(X), len(means)) or means.shape[1] != X.shape[1] or shares.min() < 0:
        raise ValueError(
            "X must be (m, n), means (K, n), and shares (m, K) with no negative entry; "
            f"got {X.shape}, {means.shape} and {shares.shape}."
        )
    if covariance_type == "full":
        check_room_for_covariances(2 * len(means), X.shape[1], USE_DIAGONALS)
    return {"X": X, "shares": shares, "means": means}


def matching_floor(X: Any, floor: Any) -> dict[str, Any]:
    return {"floor": aligned(floor, X, "floor", "X")}


def fitting_floor(covs: Any, floor: Any) -> dict[str, Any]:
    covs, floor = _as_covariances(covs), aligned(floor, covs, "floor", "covs")
    return {"covs": covs, "floor": as_vector(floor, "floor", length=covs.shape[-1])}


def _as_covariances(covs: Any) -> np.ndarray:
    covs = np.asarray(covs, dtype=float)
    if not np.isfinite(covs).all():
        raise ValueError("covs holds a missing value or infinity.")
    return covs
