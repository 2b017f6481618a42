"""The checks that all kinds of regression share."""

from typing import Any

import numpy as np

from tfml._base.labels import aligned_points, paired_rows
from tfml._base.validation import as_matrix, as_vector
from tfml.probability.gaussians.checks import aligned_gaussian, as_covariance

MAX_POINTS = 10_000
NEW_POINTS = 8192  # In one block. Each block factorises B again, and these many pay for that.
FEWER_ROWS = "Use a sample of them, or BayesianLinearRegression on basis functions."


def points(X: Any, name: str) -> np.ndarray:
    """An (N, D) array. The lecture functions also take N values of one variable."""
    return as_vector(X, name)[:, None] if np.ndim(X) == 1 else as_matrix(X, name)


def observed_points(X: Any, y: Any) -> dict[str, Any]:
    y, X = paired_rows(y, X), points(X, "X")
    check_size(len(X), "X", FEWER_ROWS)
    return {"X": X, "y": as_vector(y, length=len(X))}


def new_points(X: Any, X_new: Any) -> dict[str, Any]:
    X_new, D = points(aligned_points(X_new, X, "X_new", "X"), "X_new"), points(X, "X").shape[1]
    if X_new.shape[1] != D:
        raise ValueError(f"X_new has {X_new.shape[1]} columns, but X has {D}.")
    return {"X_new": X_new}


def matching_prior(X: Any, m0: Any, S0: Any) -> dict[str, Any]:
    m0, S0 = aligned_gaussian(m0, S0, X, "m0", "S0")
    D = points(X, "X").shape[1]
    return {"m0": as_vector(m0, "m0", length=D), "S0": as_covariance(S0, "S0", D)}


def check_size(n_points: int, name: str, advice: str, what: str = "rows") -> None:
    if n_points > MAX_POINTS:
        raise ValueError(
            f"{name} has {n_points:,} {what} and the limit is {MAX_POINTS:,}: their covariance "
            f"matrix alone would take {8 * n_points**2 / 1e9:.1f} GB. {advice}"
        )


def check_noise_can_be_fitted(N: int, noise_var: float | None) -> None:
    """One point is met exactly, and the model would claim to be certain everywhere."""
    if N == 1 and noise_var is None:
        raise ValueError(
            "X has 1 sample, which cannot show how large the noise is. Give noise_var."
        )
