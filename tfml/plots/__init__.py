"""The notebooks' pictures. The shared style is here; each chapter has its own module."""

from tfml.plots.style import COLORS, MARKERS, use_style
from tfml.plots.widgets import slider

__all__ = ["COLORS", "MARKERS", "slider", "use_style"]
