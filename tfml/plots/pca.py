"""Pictures of axes and projections in two dimensions."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from tfml.pca import pca_project, pca_reconstruct
from tfml.plots._marks import scatter_group
from tfml.plots.style import LIGHT_GREY


def draw_projection(ax: Axes, X: ArrayLike, U: np.ndarray, mean: np.ndarray) -> None:
    """The examples, an axis through their mean, and each example's drop onto it.

    Parameters
    ----------
    ax : Axes
    X : array of shape (m, 2)
    U : array of shape (2, 1)
        The axis, of length 1.
    mean : array of shape (2,)

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> draw_projection(gca(), [[-2, 1], [2, -1]], U=np.array([[1], [0]]), mean=np.zeros(2))
    """
    X, U, mean = (np.asarray(each, dtype=float) for each in (X, U, mean))
    on_axis = pca_reconstruct(pca_project(X, U, mean), U, mean)
    drops = list(np.stack([X, on_axis], axis=1))
    ax.add_collection(LineCollection(drops, colors=LIGHT_GREY, linewidths=0.8, zorder=0))
    ax.axline(tuple(mean), tuple(mean + U[:, 0]), color="black", linewidth=0.8)
    scatter_group(ax, X, 0, s=18, label="example")
    scatter_group(ax, on_axis, 1, s=18, label="projection", zorder=3)
    ax.set_aspect("equal")


def draw_groups(ax: Axes, Z: ArrayLike, groups: ArrayLike) -> None:
    """Points, with a colour, a shape and a legend's entry for each group.

    Parameters
    ----------
    ax : Axes
    Z : array of shape (m, k)
        Its first two columns are drawn.
    groups : array of shape (m,)
        Each point's group. A point with a gap here is drawn as a grey cross.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> draw_groups(gca(), [[0, 0], [1, 1], [2, 0]], ["cat", "dog", None])
    >>> gca().get_legend_handles_labels()[1]
    ['no group', 'cat', 'dog']
    """
    Z = np.asarray(Z, dtype=float)
    codes, names = pd.factorize(np.asarray(groups, dtype=object), sort=True)
    for k in np.unique(codes):
        name = "no group" if k < 0 else str(names[k])
        # A legend would read $...$ as a formula, and leave out a name that starts with _.
        label = name.replace("$", r"\$")
        scatter_group(ax, Z[codes == k], k, s=20, label=f" {label}" if label[:1] == "_" else label)
