"""Pictures for the probability chapter."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch, Rectangle

from tfml.plots._marks import add_ellipse
from tfml.plots.style import COLORS, GREY, LIGHT_GREY
from tfml.probability import Dirichlet, MultivariateNormal


def draw_table(ax: Axes, table: Any, rows: Sequence[str], columns: Sequence[str]) -> None:
    """A table of probabilities, shaded from 0 to 1.

    Parameters
    ----------
    ax : Axes
    table : array of shape (r, c)
    rows, columns : lists of str
        The names of its rows and of its columns.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> draw_table(gca(), [[0.1, 0.2], [0.3, 0.4]], ["rain", "sun"], ["late", "on time"])
    """
    table = np.asarray(table)
    ax.imshow(table, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (i, j), p in np.ndenumerate(table):
        ax.text(j, i, f"{p:.3f}", ha="center", va="center", color="white" if p > 0.55 else "black")
    ax.set_xticks(range(len(columns)), columns, parse_math=False)
    ax.set_yticks(range(len(rows)), rows, parse_math=False)
    ax.spines[:].set_visible(False)


def draw_ellipses(ax: Axes, gaussian: MultivariateNormal, color: str = COLORS[3]) -> None:
    """The contours of a 2-D Gaussian at one and two standard deviations.

    Parameters
    ----------
    ax : Axes
    gaussian : MultivariateNormal
    color : str

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> from tfml.probability import MultivariateNormal
    >>> draw_ellipses(gca(), MultivariateNormal([0, 0], [[2, 1], [1, 2]]))
    """
    for deviations in 1, 2:
        add_ellipse(ax, gaussian.mu, gaussian.Sigma, deviations, color)


def draw_simplex(ax: Axes, belief: Dirichlet, names: Sequence[str]) -> None:
    """A Dirichlet over three outcomes. At each corner, that outcome is certain.

    Parameters
    ----------
    ax : Axes
    belief : Dirichlet
    names : list of three str
        The outcomes.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> from tfml.probability import Dirichlet
    >>> draw_simplex(gca(), Dirichlet([2, 3, 5]), ["win", "draw", "loss"])
    """
    corners, steps = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]]), 70
    grid = np.array([(i, j, steps - i - j) for i in range(steps + 1) for j in range(steps + 1 - i)])
    theta = (grid + 0.1) / (steps + 0.3)  # Just inside the edges, where a density may be infinite.
    density = belief.pdf(theta)
    levels = np.linspace(0, 1.001 * density.max(), 11)
    across, up = (theta @ corners).T
    ax.tricontourf(across, up, density, levels=levels, cmap="Blues")
    ax.fill(*corners.T, fill=False, edgecolor=GREY)
    for (x, y), name in zip(corners, names, strict=True):
        ax.text(x, y + (0.05 if y else -0.07), name, ha="center", va="center", parse_math=False)
    ax.set(aspect="equal", xlim=(-0.1, 1.1), ylim=(-0.15, 1))
    ax.axis("off")


def draw_graphical_model(
    ax: Axes,
    nodes: Mapping[str, tuple[float, float, str]],
    arrows: Sequence[tuple[str, str]],
    plates: Mapping[str, tuple[float, float, float, float]],
) -> None:
    """Variables as circles, with arrows for what depends on what.

    Parameters
    ----------
    ax : Axes
    nodes : dict
        ``label: (x, y, kind)``, where the kind is "observed", "hidden" or "parameter".
    arrows : list of (tail, head)
        Pairs of the nodes' labels.
    plates : dict
        ``label: (x, y, width, height)``. A plate repeats what it holds.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> nodes = {"y": (0, 1, "hidden"), "x": (0, 0, "observed")}
    >>> draw_graphical_model(gca(), nodes, [("y", "x")], {"D": (-0.6, -0.5, 1.2, 1)})
    """
    shapes = {}
    for label, (x, y, kind) in nodes.items():
        fill = LIGHT_GREY if kind == "observed" else "none"
        edge = "none" if kind == "parameter" else "black"
        shapes[label] = ax.add_patch(Circle((x, y), 0.3, facecolor=fill, edgecolor=edge))
        ax.text(x, y, label, ha="center", va="center", fontsize=12)
    for tail, head in arrows:
        look: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 14, "color": "black"}
        ax.add_patch(
            FancyArrowPatch(
                nodes[tail][:2], nodes[head][:2], patchA=shapes[tail], patchB=shapes[head], **look
            )
        )
    for label, (x, y, width, height) in plates.items():
        ax.add_patch(Rectangle((x, y), width, height, fill=False, edgecolor=COLORS[0]))
        ax.text(x + width - 0.05, y + 0.05, label, ha="right", va="bottom", color=COLORS[0])
    ax.set_aspect("equal")
    ax.autoscale_view()
    ax.axis("off")
