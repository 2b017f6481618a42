"""Pictures of axes and projections in two dimensions."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from tfml.pca import pca_project, pca_reconstruct
from tfml.plots.style import COLORS, MARKERS


def draw_projection(ax: Axes, X: np.ndarray, U: np.ndarray, mean: np.ndarray) -> None:
    """The examples, the axis U (2, 1) through the mean, and each example's drop onto it."""
    on_axis = pca_reconstruct(pca_project(X, U, mean), U, mean)
    drops = list(np.stack([X, on_axis], axis=1))
    ax.add_collection(LineCollection(drops, colors="lightgray", linewidths=0.6, zorder=0))
    ax.axline(tuple(mean), tuple(mean + U[:, 0]), color="black", linewidth=0.8)
    ax.scatter(X[:, 0], X[:, 1], s=10, color=COLORS[0], label="example")
    ax.scatter(
        on_axis[:, 0],
        on_axis[:, 1],
        s=10,
        color=COLORS[1],
        marker="s",
        label="projection",
        zorder=3,
    )
    ax.set_aspect("equal")


def draw_groups(ax: Axes, Z: ArrayLike, groups: ArrayLike) -> None:
    """The first two components, with a colour and a shape for each group."""
    Z, groups = np.asarray(Z), np.asarray(groups)
    for k, group in enumerate(np.unique(groups)):
        color, marker = COLORS[k % len(COLORS)], MARKERS[k % len(MARKERS)]
        z1, z2 = Z[groups == group, :2].T
        ax.scatter(z1, z2, s=12, color=color, marker=marker, label=group)
