"""Pictures for the four families: labelled points, dendrograms, reachability and ellipses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import StepPatch
from numpy.typing import ArrayLike

from tfml.cluster import OPTICS, cut_tree
from tfml.plots._marks import add_ellipse, group_color, scatter_group
from tfml.plots.style import LIGHT_GREY


def draw_labels(ax: Axes, X: ArrayLike, labels: ArrayLike, size: float = 12) -> None:
    """Points, with a colour and a shape for each cluster, and grey crosses for noise.

    Parameters
    ----------
    ax : Axes
    X : array of shape (m, n)
        Its first two columns are drawn.
    labels : array of shape (m,)
        Each point's cluster, or -1 for noise.
    size : float
        The area of a marker, in square points.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> draw_labels(gca(), [[0, 0], [0, 1], [5, 5]], labels=[0, 0, -1])
    """
    X, labels = np.asarray(X, dtype=float), np.asarray(labels).astype(int)
    for k in np.unique(labels):
        scatter_group(ax, X[labels == k], k, s=size)


def draw_dendrogram(
    ax: Axes, Z: ArrayLike, n_clusters: int = 1, names: Sequence[Any] | None = None
) -> None:
    """The tree of a linkage matrix, cut and coloured as ``cut_tree(Z, n_clusters)`` labels it.

    Parameters
    ----------
    ax : Axes
    Z : array of shape (m - 1, 4)
        The merges, as ``linkage`` returns them.
    n_clusters : int
        A dashed line marks the cut that leaves this many.
    names : list of length m, optional
        What to write under each point.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> from tfml.cluster import linkage
    >>> draw_dendrogram(gca(), linkage([[0], [9], [1]]), n_clusters=2, names=["a", "b", "c"])
    >>> [name.get_text() for name in gca().get_xticklabels()]
    ['b', 'a', 'c']
    """
    labels, Z = cut_tree(Z, n_clusters).tolist(), np.asarray(Z)
    m, sides = len(labels), Z[:, :2].astype(int).tolist()
    if names is not None and len(names) != m:
        raise ValueError(f"There are {len(names):,} names for the {m:,} points of the tree.")
    leaves, stack = [], [2 * m - 2]
    while stack:
        if (node := stack.pop()) < m:
            leaves.append(node)
        else:
            stack += reversed(sides[node - m])

    x, height, links = np.argsort(leaves).tolist(), [0.0] * m + Z[:, 2].tolist(), []
    for step, (a, b) in enumerate(sides):
        top = height[m + step]
        links.append([(x[a], height[a]), (x[a], top), (x[b], top), (x[b], height[b])])
        x.append((x[a] + x[b]) / 2)
        labels.append(labels[a] if step < m - n_clusters else -1)
    colors = [group_color(k) for k in labels[m:]]
    ax.add_collection(LineCollection(links, colors=colors, linewidths=1.2))
    if n_clusters > 1:
        level = (height[-n_clusters] + height[-n_clusters + 1]) / 2
        ax.axhline(level, color="black", linestyle="--", linewidth=1)
    ax.set(
        xlim=(-0.5 - m / 30, m - 0.5 + m / 30),
        ylim=(0, 1.05 * height[-1] or 1),
        ylabel="distance at the merge",
    )
    ax.set_xticks([])
    if names is not None:
        ax.set_xticks(range(m), np.array(list(map(str, names)))[leaves], parse_math=False)


def draw_reachability(ax: Axes, model: OPTICS, eps: float | None = None) -> None:
    """The reachability plot, coloured by the model's labels or by a cut at ``eps``.

    Noise is hatched. Infinite bars, where a walk starts, reach the top of the picture.

    Parameters
    ----------
    ax : Axes
    model : OPTICS
        A fitted model.
    eps : float, optional
        The height at which to cut.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> from tfml.cluster import OPTICS
    >>> model = OPTICS(min_samples=2).fit([[0], [1], [2], [10], [11], [12]])
    >>> draw_reachability(gca(), model, eps=3)
    """
    labels = (model.labels_ if eps is None else model.cut(eps))[model.ordering_]
    bars = model.reachability_[model.ordering_]
    top = 1.05 * bars.max(where=np.isfinite(bars), initial=eps or 0) or 1
    edges = np.arange(len(bars) + 1) - 0.5
    for k in np.unique(labels):
        places = np.flatnonzero(labels == k)
        start, stop = places[0], places[-1] + 1
        own = np.where(labels[start:stop] == k, bars[start:stop].clip(max=top), 0)
        fill, hatch = (LIGHT_GREY, "xxx") if k < 0 else (group_color(k), None)
        # The outline keeps a bar visible when it is narrower than a pixel.
        look: dict[str, Any] = {"fc": fill, "ec": group_color(k), "hatch": hatch, "lw": 0.6}
        # ax.stairs would find the limits in a Python loop over the bars.
        ax.add_artist(StepPatch(own, edges[start : stop + 1], **look))
    ax.set_xlim(edges[0] - len(bars) / 30, edges[-1] + len(bars) / 30)
    if eps is not None:
        ax.axhline(eps, color="black", linestyle="--", linewidth=1)
    ax.set(xlabel="points, in the order of the walk", ylabel="reachability", ylim=(0, top))


def draw_gaussians(ax: Axes, means: ArrayLike, covs: ArrayLike) -> None:
    """An ellipse at two standard deviations for each 2-D Gaussian.

    Parameters
    ----------
    ax : Axes
    means : array of shape (K, 2)
    covs : array of shape (K, 2, 2) or (K, 2)
        The covariance matrices, or only their diagonals.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> draw_gaussians(gca(), means=[[0, 0], [5, 5]], covs=[[1, 1], [4, 1]])
    """
    for k, (mean, cov) in enumerate(zip(np.asarray(means), np.asarray(covs), strict=True)):
        add_ellipse(ax, mean, cov, 2, group_color(k))
