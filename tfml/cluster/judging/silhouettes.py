"""The silhouette of any number of examples, from a few rows of their distances at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from tfml._base.frames import as_pandas
from tfml._base.progress import progress_bar
from tfml.cluster.judging.checks import numbered
from tfml.cluster.judging.lecture import silhouette_from_totals
from tfml.similarity.metrics import Measure, measurable, measure_of
from tfml.similarity.pairwise import distance_blocks
from tfml.similarity.sparse import Points, dense


def silhouette_samples(X: Any, labels: Any, metric: str = "euclidean") -> np.ndarray:
    """s = (b − a) / max(a, b) for each example, as ``silhouette_from_totals`` defines it.

    Near 1, an example lies well inside its cluster. Below 0, it is nearer to another cluster.

    Parameters
    ----------
    X : array or frame of shape (m, n)
        One example in each row. For the Euclidean and cosine distances, it may be sparse.
    labels : array of shape (m,)
        The cluster of each example, as a number or a name. The label -1 means noise.
    metric : {"euclidean", "manhattan", "chebyshev", "cosine", "precomputed"}
        With the last, X is a table of distances, square or condensed.

    Returns
    -------
    s : array of shape (m,)
        Noise is no cluster: it gets NaN, and changes no other example's value.

    Examples
    --------
    >>> silhouette_samples([[0], [2], [8], [99]], labels=[0, 0, 1, -1]).round(2)
    array([0.75, 0.67, 0.  ,  nan])
    """
    X, measure = as_pandas(X), measure_of(metric)
    points = measurable(X, measure)
    idx, names = numbered(labels, X, points.shape[0])
    clustered = np.flatnonzero(np.asarray(names != -1)[idx])
    found, idx = np.unique(idx[clustered], return_inverse=True)
    if len(found) < 2:
        raise ValueError(
            f"A silhouette needs two or more clusters besides noise, but labels has {len(found)}."
        )
    s = np.full(points.shape[0], np.nan)
    if len(clustered) < len(s):
        points = points[np.ix_(clustered, clustered) if metric == "precomputed" else clustered]
    s[clustered] = silhouettes(points, [idx], measure)[0]
    return s


def silhouette_score(X: Any, labels: Any, metric: str = "euclidean") -> float:
    """The mean of ``silhouette_samples``, over the examples that are not noise.

    Parameters
    ----------
    X : array or frame of shape (m, n)
        One example in each row. For the Euclidean and cosine distances, it may be sparse.
    labels : array of shape (m,)
        The cluster of each example, as a number or a name. The label -1 means noise.
    metric : {"euclidean", "manhattan", "chebyshev", "cosine", "precomputed"}
        With the last, X is a table of distances, square or condensed.

    Returns
    -------
    score : float
        From −1 to 1. The higher it is, the better the clusters stand apart.

    Examples
    --------
    >>> silhouette_score([[0], [0], [5], [5]], labels=["a", "a", "b", "b"])
    1.0
    """
    return float(np.nanmean(silhouette_samples(X, labels, metric)))


def silhouettes(X: Points, clusterings: Sequence[np.ndarray], measure: Measure) -> np.ndarray:
    """s for several clusterings of one X, which share its distances. No cluster may be empty."""
    m, sizes = X.shape[0], [np.bincount(idx) for idx in clusterings]
    edges = np.cumsum([0, *map(len, sizes)])
    columns = np.column_stack(clusterings) + edges[:-1]
    starts = np.arange(m + 1) * len(clusterings)
    members = csr_array((np.ones(columns.size), columns.ravel(), starts), (m, edges[-1]))
    members = dense(members) if edges[-1] <= 40 * len(clusterings) else members  # The quicker kind.
    s = np.empty((len(clusterings), m))
    with progress_bar(description="Silhouettes", total=m, unit="row") as bar:
        for rows, D in distance_blocks(X, X, measure):
            totals = D @ members
            for c, idx in enumerate(clusterings):
                mine = totals[:, edges[c] : edges[c + 1]]
                s[c, rows] = silhouette_from_totals.unchecked(mine, idx[rows], sizes[c])
            bar.update(len(D))
    return s
