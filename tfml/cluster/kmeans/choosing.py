"""Choosing K: by the elbow, by the silhouette, or by what the clusters are for."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.chunked_estimator import as_chunks
from tfml._base.progress import progress_bar
from tfml._base.validation import as_vector
from tfml.cluster.judging.silhouettes import silhouettes
from tfml.cluster.kmeans.estimator import KMeans
from tfml.similarity.sparse import Points, as_points, is_sparse

_SILHOUETTE_ROWS = 10_000  # The silhouette's time grows with the square of the rows.
_SHARP = 3.0  # Data with no clusters bends by up to about 2.6.


def compare_k(
    X: Any, ks: Iterable[int], cost: Callable[[KMeans], float] | None = None, **options: Any
) -> pd.DataFrame:
    """Fit ``KMeans(K, **options)`` for each K, and make a table of the results.

    J falls with every further cluster, so it cannot choose K. A cost for the later purpose can.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row. It may be sparse, memory-mapped, or a Dask array or frame.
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
        too, whose ``idxmin()`` is the best K. The last column is the mean ``silhouette``, which is
        NaN for K = 1. Above 10,000 rows, it is that of a random 10,000.

    Examples
    --------
    >>> compare_k([[0], [2], [10], [12]], ks=[1, 2])["distortion"].to_dict()
    {1: 26.0, 2: 1.0}
    """
    rows, sample, clusterings = {}, None, {}
    for K in progress_bar(list(ks), description="Comparing K", unit="K"):
        model = KMeans(K, **options).fit(X)
        rows[K] = {"distortion": model.distortion_} | ({"cost": cost(model)} if cost else {})
        sample = _sample(X) if sample is None else sample
        found, idx = np.unique(model.predict(sample), return_inverse=True)
        if len(found) > 1:
            clusterings[K] = idx
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("K")
    means = silhouettes(sample, list(clusterings.values()), 2).mean(axis=1) if clusterings else []
    return table.assign(silhouette=pd.Series(means, list(clusterings), dtype=float))


def _sample(X: Any) -> Points:
    """The rows whose silhouette is measured. They are the same for every K, and in every call."""
    rng = np.random.default_rng(0)
    if not is_sparse(X):
        return as_chunks(X).sample(_SILHOUETTE_ROWS, rng)
    m = X.shape[0]
    return as_points(X)[np.sort(rng.choice(m, min(m, _SILHOUETTE_ROWS), replace=False))]


def elbow(distortions: pd.Series | pd.DataFrame | dict[int, float]) -> int | None:
    """The K after which J abruptly stops falling, or None if the curve has no such K.

    J falls ever more slowly even where there are no clusters, but against 1/√K it is then nearly
    straight. At an elbow, that line is over three times as steep before K as after it. Only the
    three values on each side of a K count, so a wider range does not move an elbow. Where clusters
    form larger groups, there are several elbows, and the last sharp one is given.

    Parameters
    ----------
    distortions : Series, DataFrame or dict
        J for each of three or more K, as in ``compare_k(X, ks)`` or its ``"distortion"`` column.
        A bend needs a K on each side of it, so start at 1, and go three past the likely K.

    Returns
    -------
    K : int or None
        The K at the elbow, or None if the curve is smooth.

    Examples
    --------
    >>> elbow({1: 100, 2: 10, 3: 9, 4: 8})
    2
    >>> print(elbow({1: 120, 2: 60, 3: 40, 4: 30}))
    None
    """
    if isinstance(distortions, pd.DataFrame):
        distortions = distortions["distortion"]
    curve = pd.Series(distortions).sort_index()
    ks, J = curve.index.to_numpy(), as_vector(curve, "distortions")
    if len(ks) < 3 or ks[0] < 1 or not curve.index.is_unique:
        raise ValueError("An elbow needs three or more distortions, each under its own K (1 up).")
    if J.min() < 0:
        raise ValueError("A distortion cannot be negative. If these are scores, change their sign.")
    bends = np.array([_bend(ks**-0.5, J, i) for i in range(1, len(ks) - 1)])
    sharpest = np.flatnonzero(bends >= min(bends.max(), 2 * _SHARP))[-1]
    return int(ks[1 + sharpest]) if bends[sharpest] > _SHARP else None


def _bend(u: np.ndarray, J: np.ndarray, i: int) -> float:
    """The gentlest slope of J against u that leads to point i, over the steepest that leaves it."""
    before, after = slice(max(i - 3, 0), i), slice(i + 1, i + 4)
    # A fit may miss the lowest J by a percent or so, but seldom do several in a row.
    doubt = 0.01 * J[i] / len(J[after]) ** 2
    into = ((J[before] - J[i]) / (u[before] - u[i])).min()
    out = ((np.maximum(J[i] - J[after], 0) + doubt) / (u[i] - u[after])).max()
    return float(into / out) if out else np.inf if into > 0 else 0.0
