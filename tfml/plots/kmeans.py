"""Pictures of k-means in two dimensions."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from tfml.cluster import HalfStep
from tfml.plots.style import COLORS, MARKERS


def draw_clusters(ax: Axes, X: ArrayLike, idx: np.ndarray, centroids: np.ndarray) -> None:
    """Each cluster in its own colour and shape, with a large marker at its centroid."""
    X = np.asarray(X)
    for k, (mu1, mu2) in enumerate(centroids):
        # The shift gives a ninth cluster a pairing of colour and shape that is new.
        color, marker = COLORS[k % len(COLORS)], MARKERS[(k + k // len(COLORS)) % len(MARKERS)]
        x1, x2 = X[idx == k].T
        ax.scatter(x1, x2, s=14, color=color, marker=marker, alpha=0.6, linewidths=0)
        ax.scatter(mu1, mu2, s=80, color=color, marker=marker, edgecolors="black", zorder=3)


def draw_trails(ax: Axes, X: ArrayLike, steps: Sequence[HalfStep]) -> None:
    """The state after the last of ``steps``, and the path that each centroid took to get there."""
    last = steps[-1]
    draw_clusters(ax, X, last.idx, last.centroids)
    for trail in np.stack([step.centroids for step in steps], axis=1):
        ax.plot(*trail.T, ".-", color="black", linewidth=1, markersize=4)
    ax.set_title(f"{len(steps)}. {last.step}: J = {last.distortion:.2f}")
