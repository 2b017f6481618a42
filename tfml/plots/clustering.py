"""Pictures for the four families: labelled points, dendrograms, reachability and ellipses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Ellipse
from numpy.typing import ArrayLike

from tfml.cluster import OPTICS, cut_tree
from tfml.plots.style import COLORS, MARKERS

GREY = "0.6"


def _color(label: int) -> str:
    return GREY if label < 0 else COLORS[label % len(COLORS)]


def draw_labels(ax: Axes, X: ArrayLike, labels: ArrayLike, size: float = 12) -> None:
    """Points (m, 2), with a colour and a shape for each cluster, and grey crosses for noise."""
    X, labels = np.asarray(X), np.asarray(labels).astype(int)
    for k in np.unique(labels):
        marker = "x" if k < 0 else MARKERS[(k + k // len(COLORS)) % len(MARKERS)]
        style: dict[str, Any] = {"color": _color(k), "linewidths": 0.8 if k < 0 else 0}
        ax.scatter(X[labels == k, 0], X[labels == k, 1], s=size, marker=marker, **style)


def draw_dendrogram(
    ax: Axes, Z: ArrayLike, n_clusters: int = 1, names: Sequence[Any] | None = None
) -> None:
    """The tree of a linkage matrix, cut and coloured as ``cut_tree(Z, n_clusters)`` labels it."""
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
    ax.add_collection(LineCollection(links, colors=[_color(k) for k in labels[m:]], linewidths=1.2))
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

    Infinite bars, where a walk starts, reach the top of the picture.
    """
    labels = (model.labels_ if eps is None else model.cut(eps))[model.ordering_]
    bars = model.reachability_[model.ordering_]
    top = 1.05 * bars.max(where=np.isfinite(bars), initial=eps or 0) or 1
    edges = np.arange(len(bars) + 1) - 0.5
    for k in np.unique(labels):
        own = np.where(labels == k, bars.clip(max=top), 0)
        # The outline keeps a bar visible when it is narrower than a pixel.
        ax.stairs(own, edges, fill=True, color=_color(k), linewidth=0.6)
    if eps is not None:
        ax.axhline(eps, color="black", linestyle="--", linewidth=1)
    ax.set(xlabel="points, in the order of the walk", ylabel="reachability", ylim=(0, top))


def draw_gaussians(ax: Axes, means: ArrayLike, covs: ArrayLike) -> None:
    """An ellipse at two standard deviations for each 2-D Gaussian, full or diagonal."""
    for k, (mean, cov) in enumerate(zip(np.asarray(means), np.asarray(covs), strict=True)):
        variances, axes = np.linalg.eigh(np.diag(cov) if cov.ndim == 1 else cov)
        width, height = 4 * np.sqrt(variances)
        angle = np.degrees(np.arctan2(axes[1, 0], axes[0, 0]))
        ax.add_patch(Ellipse(mean, width, height, angle=angle, fill=False, color=_color(k), lw=2))
