"""Choosing K: by the elbow of the distortion, or by what the clusters are for."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.progress import progress_bar
from tfml._base.validation import as_vector
from tfml.cluster.kmeans.estimator import KMeans


def compare_k(
    X: Any, ks: Iterable[int], cost: Callable[[KMeans], float] | None = None, **options: Any
) -> pd.DataFrame:
    """Fit ``KMeans(K, **options)`` for each K, and make a table of the results.

    J falls with every further cluster, so it cannot choose K. A cost for the later purpose can.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    ks : iterable of int
        The numbers of clusters to try.
    cost : callable, optional
        ``cost(model)`` is your price for using a fitted model's clusters.
    **options : dict
        They are passed to ``KMeans``.

    Returns
    -------
    table : DataFrame
        It is indexed by K, and has a ``distortion`` column. With ``cost`` it has a ``cost`` column
        too, whose ``idxmin()`` is the best K.

    Examples
    --------
    >>> compare_k([[0], [2], [10], [12]], ks=[1, 2])["distortion"].to_dict()
    {1: 26.0, 2: 1.0}
    """
    rows = {}
    for K in progress_bar(list(ks), description="Comparing K", unit="K"):
        model = KMeans(K, **options).fit(X)
        rows[K] = {"distortion": model.distortion_} | ({"cost": cost(model)} if cost else {})
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("K")


def elbow(distortions: pd.Series | dict[int, float]) -> int:
    """The K at which log J lies farthest below the straight line from its first value to its last.

    A smooth curve has such a point too, though it means little there, so look at the picture.

    Parameters
    ----------
    distortions : Series or dict
        J for each of three or more K, as in ``compare_k(X, ks)["distortion"]``.

    Returns
    -------
    K : int
        The K at the elbow.

    Examples
    --------
    >>> elbow({1: 100, 2: 10, 3: 9, 4: 8})
    2
    """
    curve = pd.Series(distortions).sort_index()
    ks, J = curve.index.to_numpy(), as_vector(curve, "distortions")
    if len(ks) < 3 or ks[0] < 1:
        raise ValueError("An elbow needs three or more distortions, each under its own K (1 up).")
    if J.min() <= 0:
        return int(ks[J.argmin()])
    log_J = np.log(J)
    return int(ks[(np.interp(ks, ks[[0, -1]], log_J[[0, -1]]) - log_J).argmax()])
