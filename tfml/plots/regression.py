"""Pictures for the regression chapter."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from tfml.plots.style import COLORS


def draw_band(
    ax: Axes, x: ArrayLike, mean: ArrayLike, std: ArrayLike, color: str = COLORS[0]
) -> None:
    """A predictive mean, and two standard deviations to either side."""
    order = np.argsort(np.ravel(x), kind="stable")
    x, mean, std = (np.ravel(each).astype(float)[order] for each in (x, mean, std))
    ax.plot(x, mean, color=color, label="predictive mean")
    low, high = mean - 2 * std, mean + 2 * std
    ax.fill_between(x, low, high, color=color, alpha=0.2, linewidth=0, label="± 2 deviations")
