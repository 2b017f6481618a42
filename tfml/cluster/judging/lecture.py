"""The silhouette: is each example nearer to its own cluster than to the next one?"""

import numpy as np

from tfml._base.checked import Array, Indices, checked
from tfml.cluster.judging.checks import silhouette_arguments


@checked(silhouette_arguments)
def silhouette_from_totals(totals: Array, idx: Indices, sizes: Array) -> Array:
    """s = (b − a) / max(a, b), for each example.

    Here a is its mean distance to the other members of its own cluster, and b is its mean distance
    to the members of the nearest other cluster. ``silhouette_samples`` starts from the examples.

    Parameters
    ----------
    totals : array of shape (m, K)
        The sum of each example's distances to all the members of each cluster.
    idx : array of shape (m,)
        The cluster of each example, from 0 to K − 1.
    sizes : array of shape (K,)
        How many members each cluster has.

    Returns
    -------
    s : array of shape (m,)
        From −1 to 1. It is 0 for an example that is alone in its cluster.

    Examples
    --------
    The clusters are {0, 2} and {8}. For the point 0, a = 2 and b = 8.

    >>> silhouette_from_totals([[2, 8], [2, 6], [14, 0]], idx=[0, 0, 1], sizes=[2, 1]).round(2)
    array([0.75, 0.67, 0.  ])
    """
    own = idx[:, None] == np.arange(len(sizes))  # (m, K)
    companions = sizes[idx] - 1
    a = totals[own] / np.maximum(companions, 1)
    b = np.where(own, np.inf, totals / sizes).min(axis=1)
    defined = (companions > 0) & (a + b > 0)
    return np.divide(b - a, np.maximum(a, b), out=np.zeros(len(idx)), where=defined)
