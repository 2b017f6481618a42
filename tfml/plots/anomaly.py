"""Pictures of a Gaussian model and of what it flags."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from tfml.anomaly import GaussianAnomalyDetector, estimate_gaussian, log_density
from tfml.plots.style import COLORS, GREY


def draw_bell(ax: Axes, x: ArrayLike) -> None:
    """The histogram of one feature, under the Gaussian that is fitted to it.

    Parameters
    ----------
    ax : Axes
    x : array of shape (m,)
        The feature's values.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> draw_bell(gca(), [1, 2, 2, 3])
    """
    column = np.asarray(x, dtype=float).reshape(-1, 1)
    mu, var = estimate_gaussian(column)
    sigma = np.sqrt(var[0])
    low, high = min(column.min(), mu[0] - 3 * sigma), max(column.max(), mu[0] + 3 * sigma)
    grid = np.linspace(low, high, 300)[:, None]
    ax.hist(column, bins=30, density=True, color=COLORS[5])
    ax.plot(grid, np.exp(log_density(grid, mu, var)), color="black")
    ax.set_ylabel("density")


def draw_examples(ax: Axes, X: ArrayLike, y: ArrayLike, flagged: ArrayLike | None = None) -> None:
    """Normal examples as dots, anomalies as crosses, and a ring around each one that is flagged.

    Parameters
    ----------
    ax : Axes
    X : array of shape (m, n)
        Its first two columns are drawn.
    y : array of shape (m,)
        1 for an anomaly, and 0 for a normal example.
    flagged : array of shape (m,), optional
        1 for each example that a detector flagged.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> draw_examples(gca(), [[0, 0], [1, 0], [9, 9]], y=[0, 0, 1], flagged=[0, 1, 1])
    """
    (x1, x2), odd = np.asarray(X, dtype=float).T[:2], np.asarray(y) == 1
    ax.scatter(x1[~odd], x2[~odd], s=8, color=COLORS[0], alpha=0.5, linewidths=0, label="normal")
    if odd.any():
        ax.scatter(x1[odd], x2[odd], s=22, color=COLORS[3], marker="x", label="anomaly")
    if flagged is not None:
        rings = np.asarray(flagged) == 1
        x1, x2 = x1[rings], x2[rings]
        ax.scatter(x1, x2, s=80, color="none", edgecolors="black", linewidths=0.7, label="flagged")


def draw_contours(
    ax: Axes, mu: np.ndarray, var: np.ndarray, densities: ArrayLike, color: str = GREY
) -> None:
    """The curves on which p(x) equals each of ``densities``, across the axes' present limits.

    Parameters
    ----------
    ax : Axes
    mu, var : arrays of shape (2,)
        As ``estimate_gaussian`` returns them.
    densities : list of float
        The value of p(x) on each curve.
    color : str

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> draw_contours(gca(), mu=[0.5, 0.5], var=[0.02, 0.01], densities=[0.1, 1])
    """
    x1, x2 = np.meshgrid(np.linspace(*ax.get_xlim(), 200), np.linspace(*ax.get_ylim(), 200))
    log_p = log_density(np.column_stack([x1.ravel(), x2.ravel()]), mu, var).reshape(x1.shape)
    levels = np.sort(np.log(densities))
    curves = ax.contour(x1, x2, log_p, levels, colors=color, linewidths=1, linestyles="solid")
    ax.clabel(curves, fmt=lambda level: f"{np.exp(level):.0e}", fontsize=8)


def draw_normal_region(ax: Axes, detector: GaussianAnomalyDetector) -> None:
    """Shade where a detector of two features raises no flag, across the axes' present limits.

    Parameters
    ----------
    ax : Axes
    detector : GaussianAnomalyDetector
        Fitted to the feature along the x-axis, and then the one along the y-axis.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> from tfml.anomaly import GaussianAnomalyDetector
    >>> detector = GaussianAnomalyDetector(epsilon=1).fit([[0.4, 0.4], [0.6, 0.6]])
    >>> draw_normal_region(gca(), detector)
    """
    x1, x2 = np.meshgrid(np.linspace(*ax.get_xlim(), 200), np.linspace(*ax.get_ylim(), 200))
    margin = detector.decision_function(np.column_stack([x1.ravel(), x2.ravel()])).reshape(x1.shape)
    ax.contour(x1, x2, margin, [0], colors="black", linewidths=1)
    ax.contourf(x1, x2, margin, [-np.inf, 0], colors=[GREY], alpha=0.15, zorder=0)
