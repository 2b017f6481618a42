"""Pictures of k-means in two dimensions."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from tfml.cluster import HalfStep
from tfml.plots._marks import scatter_group


def draw_clusters(ax: Axes, X: ArrayLike, idx: ArrayLike, centroids: ArrayLike) -> None:
    """Each cluster in its own colour and shape, with a large marker at its centroid.

    Parameters
    ----------
    ax : Axes
    X : array of shape (m, n)
        Its first two columns are drawn.
    idx : array of shape (m,)
        Each example's cluster.
    centroids : array of shape (K, n)

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> draw_clusters(gca(), [[0, 0], [0, 2], [5, 5]], [0, 0, 1], [[0, 1], [5, 5]])
    """
    X, idx = np.asarray(X, dtype=float), np.asarray(idx)
    for k, centroid in enumerate(np.asarray(centroids)):
        scatter_group(ax, X[idx == k], k, s=16, alpha=0.75)
        # The white rim keeps a dark centroid apart from its own dark points.
        scatter_group(ax, centroid[None], k, s=90, edgecolors="white", linewidths=4, zorder=3)
        scatter_group(ax, centroid[None], k, s=90, edgecolors="black", linewidths=1, zorder=3)


def draw_trails(ax: Axes, X: ArrayLike, steps: Sequence[HalfStep]) -> None:
    """The state after the last of ``steps``, and the path that each centroid took to get there.

    Parameters
    ----------
    ax : Axes
    X : array of shape (m, n)
        Its first two columns are drawn.
    steps : list of HalfStep
        From ``kmeans_steps``.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> from tfml.cluster import kmeans_steps
    >>> X = [[0, 0], [0, 2], [5, 5]]
    >>> draw_trails(gca(), X, list(kmeans_steps(X, [[0, 0], [5, 5]]))[:2])
    >>> gca().get_title()
    '2. move: J = 0.67'
    """
    last = steps[-1]
    draw_clusters(ax, X, last.idx, last.centroids)
    for trail in np.stack([step.centroids for step in steps], axis=1):
        ax.plot(*trail.T, ".-", color="black", linewidth=1, markersize=4)
    ax.set_title(f"{len(steps)}. {last.step}: J = {last.distortion:.2f}")
