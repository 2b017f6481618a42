"""What several chapters draw: the points of a group, and a Gaussian's ellipse."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse
from numpy.typing import ArrayLike

from tfml.plots.style import COLORS, GREY, MARKERS


def group_color(k: int) -> str:
    """The colour of group k. Noise has a negative k."""
    return GREY if k < 0 else COLORS[k % len(COLORS)]


def scatter_group(ax: Axes, points: np.ndarray, k: int, **look: Any) -> None:
    """The first two columns of ``points``, in group k's colour and shape."""
    # The shift gives a ninth group a pairing of colour and shape that is new.
    marker = "x" if k < 0 else MARKERS[(k + k // len(COLORS)) % len(MARKERS)]
    look = {"linewidths": 0.8 if k < 0 else 0} | look
    ax.scatter(points[:, 0], points[:, 1], color=group_color(k), marker=marker, **look)


def add_ellipse(ax: Axes, mean: ArrayLike, cov: np.ndarray, deviations: float, color: str) -> None:
    """A contour of a 2-D Gaussian. ``cov`` is its covariance matrix, or only the diagonal."""
    variances, axes = np.linalg.eigh(np.diag(cov) if cov.ndim == 1 else cov)
    width, height = 2 * deviations * np.sqrt(variances.clip(0))
    angle = np.degrees(np.arctan2(axes[1, 0], axes[0, 0]))
    x, y = np.asarray(mean)
    ax.add_patch(Ellipse((x, y), width, height, angle=angle, fill=False, color=color, lw=1.8))
    ax.autoscale_view()
