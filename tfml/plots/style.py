"""One look for every picture."""

import matplotlib as mpl
from cycler import cycler

# Okabe and Ito's palette stays distinct under the common kinds of colour blindness.
COLORS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#F0E442")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")


def use_style() -> None:
    """Apply the notebooks' style to all later Matplotlib figures."""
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
