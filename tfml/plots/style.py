"""One look for every picture, in which colour alone never tells two series apart."""

from itertools import cycle

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.container import BarContainer

# The blue and the orange are Okabe and Ito's. Without red or green cones, their green and pink
# look like the grey of noise and of reference lines, so the rest here differ in lightness too.
COLORS = ("#0072B2", "#E69F00", "#0B4F3F", "#CC3311", "#490092", "#77BBFF", "#000000", "#B2DF8A")
GREY, LIGHT_GREY = "#8C8C8C", "#D9D9D9"
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
LINES = ("-", "--", "-.", ":")
HATCHES = ("", "///", "...", "xxx", "\\\\\\", "---", "ooo", "+++")


def use_style() -> None:
    """Apply the notebooks' style to all later Matplotlib figures.

    Examples
    --------
    >>> import matplotlib
    >>> with matplotlib.rc_context():  # Here, only until the block ends.
    ...     use_style()
    ...     print(matplotlib.rcParams["axes.spines.top"])
    False
    """
    mpl.rcParams.update(
        {
            "axes.axisbelow": True,
            "axes.prop_cycle": cycler(color=COLORS),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 11,
            "figure.constrained_layout.use": True,
            "figure.dpi": 90,
            "figure.figsize": (7, 3.8),
            "font.size": 10,
            "image.cmap": "viridis",
            "legend.frameon": False,
        }
    )


def hatch_bars(ax: Axes) -> None:
    """Give each series of bars its own pattern. Call it before ``ax.legend()``.

    Parameters
    ----------
    ax : Axes

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> before, after = gca().bar([0, 3], [4, 5]), gca().bar([1, 4], [6, 2])
    >>> hatch_bars(gca())
    >>> after[0].get_hatch()
    '///'
    """
    series = [bars for bars in ax.containers if isinstance(bars, BarContainer)]
    for bars, hatch in zip(series, cycle(HATCHES)):
        for bar in bars:
            bar.set(hatch=hatch, edgecolor="white", linewidth=0)
