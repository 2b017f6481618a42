"""Pictures for the regression chapter."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from tfml.plots.style import COLORS


def draw_band(
    ax: Axes, x: ArrayLike, mean: ArrayLike, std: ArrayLike, color: str = COLORS[0]
) -> None:
    """A predictive mean, and two standard deviations to either side.

    Parameters
    ----------
    ax : Axes
    x, mean, std : arrays of shape (N,)
        The inputs, in any order, and the prediction's mean and standard deviation at each.
    color : str

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> draw_band(gca(), x=[0, 1, 2], mean=[1, 3, 2], std=[0.5, 0.1, 0.5])
    """
    order = np.argsort(np.ravel(x), kind="stable")
    x, mean, std = (np.ravel(each)[order] for each in (x, mean, std))
    x = x if x.dtype.kind == "M" else x.astype(float)  # Dates stay dates on the axis.
    mean, std = mean.astype(float), std.astype(float)
    ax.plot(x, mean, color=color, label="predictive mean")
    low, high = mean - 2 * std, mean + 2 * std
    ax.fill_between(x, low, high, color=color, alpha=0.2, linewidth=0, label="± 2 deviations")
