"""How narrow a component may become. On a single value, its likelihood would be infinite."""

from typing import NamedTuple

import numpy as np

from tfml._base.columns import Columns
from tfml.cluster.mixture.lecture import Mixture
from tfml.probability.gaussians.lecture import covariance
from tfml.similarity.lecture import mean_and_deviation


class Limits(NamedTuple):
    """What the examples can show: each column's step and rounding, and a share of its variance.

    ``measurements`` lists the columns whose clumps may be clusters, and not just their few values.
    """

    steps: np.ndarray
    rounding: np.ndarray
    share: float
    measurements: np.ndarray


def limits_of(X: np.ndarray, columns: Columns, full: bool) -> Limits:
    steps, share = columns.steps.copy(), 1e-6
    measurements = columns.of_kind("measurement")
    steps[measurements[columns.declared[measurements]]] = 0
    rounding = columns.rounding * np.maximum(-columns.lowest, columns.highest)
    if full and len(X) > X.shape[1]:
        # Two columns such as a start and an end time leave only a sliver, which may hold clusters.
        sigma = deviations(X)
        variances = np.linalg.eigvalsh(covariance((X - X[0]) / sigma))
        real = variances > 1e-13 + np.max(rounding / sigma) ** 2  # Not columns that just add up.
        share = float(np.clip(1e-3 * variances.min(where=real, initial=1), 1e-12, share))
    return Limits(steps, rounding, share, measurements)


def variance_floor(
    X: np.ndarray, start: Mixture, share: float | None, limits: Limits
) -> np.ndarray | None:
    """``share`` of each feature's variance within the starting clusters. None uses ``limits``."""
    if share == 0:
        return None
    covs = start.covs if start.covs.ndim == 2 else np.diagonal(start.covs, axis1=1, axis2=2)
    within, overall = start.weights @ covs, deviations(X) ** 2
    varies = within > 1e-20 * overall
    typical = np.where(varies, within, overall)
    if share is not None:
        return share * typical
    # Below step² / 2π, a Gaussian gives one value of a flag or count a probability above 1, and EM
    # gives up the real clusters for that. Clusters that each start on one value may stay there.
    finest = np.maximum(varies * limits.steps, limits.rounding)
    return np.maximum(limits.share * typical, finest**2 / (2 * np.pi))


def deviations(X: np.ndarray) -> np.ndarray:
    """Each column's σ, or 1 if it is constant."""
    sigma = mean_and_deviation(X)[1]
    return np.where(sigma > 0, sigma, 1)
