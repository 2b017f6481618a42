"""The notebooks' pictures. The shared style is here; each chapter has its own module."""

from tfml.plots.style import (
    COLORS,
    GREY,
    HATCHES,
    LIGHT_GREY,
    LINES,
    MARKERS,
    hatch_bars,
    use_style,
)
from tfml.plots.widgets import slider

__all__ = [
    "COLORS",
    "GREY",
    "HATCHES",
    "LIGHT_GREY",
    "LINES",
    "MARKERS",
    "hatch_bars",
    "slider",
    "use_style",
]
