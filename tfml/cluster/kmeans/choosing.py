"""Choosing K: by the elbow, by the silhouette, or by what the clusters are for."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.chunked_estimator import as_chunks
from tfml._base.frames import as_pandas
from tfml._base.progress import progress_bar
from tfml._base.validation import as_vector
from tfml.cluster.judging.silhouettes import silhouettes
from tfml.cluster.kmeans.estimator import KMeans
from tfml.similarity.sparse import Points, as_points, is_sparse

_SILHOUETTE_ROWS = 4_000  # The silhouette's time grows with the square of the rows.
# Data with no clusters bends by up to about 2.6 against 1/√K, and 1.7 on logarithmic axes.
_SHARP, _GENTLE = 3.0, 1.75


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
        NaN for K = 1. Above 4,000 rows, it is that of a random 4,000.

    Examples
    --------
    >>> compare_k([[0], [2], [10], [12]], ks=[1, 2])["distortion"].to_dict()
    {1: 26.0, 2: 1.0}
    """
    rows, sample, clusterings = {}, None, {}
    for K in progress_bar(list(as_pandas(ks)), description="Comparing K", unit="K"):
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

    Clusters that overlap leave only a gentle bend. So if no bend is sharp, log J is set against
    log K, where an elbow is over 1.75 times as steep before K as over the three values after it.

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
    given = as_pandas(distortions)
    if isinstance(given, pd.DataFrame):
        given = (given.set_index("K") if "K" in given else given)["distortion"]
    curve = pd.Series(given).sort_index()
    ks, J = curve.index.to_numpy(), as_vector(curve, "distortions")
    if len(ks) < 3 or ks[0] < 1 or not curve.index.is_unique:
        raise ValueError("An elbow needs three or more distortions, each under its own K (1 up).")
    if J.min() < 0:
        raise ValueError("A distortion cannot be negative. If these are scores, change their sign.")
    sharp = [i for i in range(1, len(ks) - 1) if _bend(ks**-0.5, J, i) > _SHARP]
    # A gentle bend could be one unlucky fit, so it needs all three values after it.
    inner = range(1, len(ks) - 3) if J.all() else []
    gentle = [i for i in inner if _bend(-np.log(ks), J, i, np.log) > _GENTLE]
    elbows = sharp or gentle
    return int(ks[elbows[-1]]) if elbows else None


def _bend(u: np.ndarray, J: np.ndarray, i: int, height: Callable = np.asarray) -> float:
    """The gentlest slope that leads to point i, over the steepest that leaves it.

    The curve is ``height(J)`` against u.
    """
    before, after = slice(max(i - 3, 0), i), slice(i + 1, i + 4)
    # A fit may miss the lowest J by a percent or so, but seldom do several in a row.
    doubt = 0.01 * J[i] / len(J[after]) ** 2
    falls = height(J[i] + doubt) - height(np.minimum(J[after], J[i]))
    into = ((height(J[before]) - height(J[i])) / (u[before] - u[i])).min()
    out = (falls / (u[i] - u[after])).max()
    return float(into / out) if out else np.inf if into > 0 else 0.0
