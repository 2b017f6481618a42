"""Checks of a prior over the weights."""

from typing import Any

import numpy as np

from tfml._base.validation import as_vector
from tfml.probability.gaussians.checks import aligned_gaussian, as_covariance


def matching_prior(X: Any, m0: Any, S0: Any) -> dict[str, Any]:
    m0, S0 = aligned_gaussian(m0, S0, X, "m0", "S0")
    return {"m0": m0, "S0": S0}


def fitting_prior(X: np.ndarray, m0: Any, S0: Any) -> dict[str, Any]:
    D = X.shape[1]
    return {"m0": as_vector(m0, "m0", length=D), "S0": as_covariance(S0, "S0", D)}
