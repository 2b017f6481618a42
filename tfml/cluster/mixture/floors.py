"""How narrow a component may become. On a single value, its likelihood would be infinite."""

import numpy as np

from tfml.cluster.mixture.em import Mixture
from tfml.similarity.scalings import mean_and_deviation

_USUAL_SHARE = 1e-6
_ROWS_PER_VALUE = 10  # A column whose values repeat this often holds flags, counts or grades.


def variance_floor(columns: np.ndarray, start: Mixture, share: float | None) -> np.ndarray | None:
    """``share`` of each feature's variance within the starting clusters. None allows for steps."""
    if share == 0:
        return None
    covs = start.covs if start.covs.ndim == 2 else np.diagonal(start.covs, axis1=1, axis2=2)
    within, overall = start.weights @ covs, mean_and_deviation(columns.T)[1] ** 2
    varies = within > 1e-20 * overall
    typical = np.where(varies, within, overall)
    if share is not None:
        return share * typical
    # Below step² / 2π, a Gaussian gives one value of such a column a probability above 1, and EM
    # gives up the real clusters for that. Clusters that each start on one value may stay there.
    steps, counts = finest_steps(columns)
    coarse = varies & (_ROWS_PER_VALUE * counts <= columns.shape[1])
    return np.maximum(_USUAL_SHARE * typical, np.where(coarse, steps**2 / (2 * np.pi), 0))


def finest_steps(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's smallest gap between values (infinite if constant), and how many it has."""
    ordered = np.sort(columns)
    gaps = np.diff(ordered)
    apart = gaps > 1e-12 * (ordered[:, -1:] - ordered[:, :1])  # 0.1 + 0.2 is also 0.3.
    return np.where(apart, gaps, np.inf).min(axis=1), 1 + np.count_nonzero(apart, axis=1)
