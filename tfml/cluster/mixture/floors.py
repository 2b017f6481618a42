"""How narrow a component may become. On a single value, its likelihood would be infinite."""

import numpy as np

from tfml.cluster.mixture.lecture import Mixture
from tfml.similarity.lecture import mean_and_deviation

_USUAL_SHARE = 1e-6
_ROWS_PER_VALUE = 10  # A column whose values repeat this often holds flags, counts or grades.


def variance_floor(X: np.ndarray, start: Mixture, share: float | None) -> np.ndarray | None:
    """``share`` of each feature's variance within the starting clusters. None allows for steps."""
    if share == 0:
        return None
    covs = start.covs if start.covs.ndim == 2 else np.diagonal(start.covs, axis1=1, axis2=2)
    within, overall = start.weights @ covs, deviations(X) ** 2
    varies = within > 1e-20 * overall
    typical = np.where(varies, within, overall)
    if share is not None:
        return share * typical
    # Below step² / 2π, a Gaussian gives one value of such a column a probability above 1, and EM
    # gives up the real clusters for that. Clusters that each start on one value may stay there.
    steps = np.where(varies, _coarse_steps(X.T), 0)
    return np.maximum(_USUAL_SHARE * typical, steps**2 / (2 * np.pi))


def deviations(X: np.ndarray) -> np.ndarray:
    """Each column's σ, or 1 if it is constant."""
    sigma = mean_and_deviation(X)[1]
    return np.where(sigma > 0, sigma, 1)


def _coarse_steps(columns: np.ndarray) -> np.ndarray:
    """The step of each feature that has few values, and 0 for the others."""
    most, coarse = columns.shape[1] // _ROWS_PER_VALUE, np.zeros(len(columns))
    # A measurement shows too many values in its first rows, and is spared the full sort.
    maybe = finest_steps(columns[:, : most + 1])[1] <= most
    steps, counts = finest_steps(columns[maybe])
    coarse[maybe] = np.where(counts <= most, steps, 0)
    return coarse


def finest_steps(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's smallest gap between values (infinite if constant), and how many it has."""
    ordered = np.sort(columns)
    gaps = np.diff(ordered)
    apart = gaps > 1e-12 * (ordered[:, -1:] - ordered[:, :1])  # 0.1 + 0.2 is also 0.3.
    return gaps.min(axis=1, where=apart, initial=np.inf), 1 + np.count_nonzero(apart, axis=1)
