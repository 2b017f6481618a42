"""Run in a notebook's kernel: complain of any legend whose entries differ only in colour."""

import sys

from matplotlib.collections import PathCollection
from matplotlib.legend import Legend
from matplotlib.lines import Line2D


def _look(handle):
    """All that marks a legend's entry, apart from its colour."""
    if isinstance(handle, Line2D):
        return "line", handle.get_linestyle(), handle.get_marker(), handle.get_linewidth() >= 2
    if isinstance(handle, PathCollection):
        return "dots", handle.get_paths()[0].vertices.tobytes(), handle.get_sizes()[0] >= 60
    return "area", handle.get_hatch() or ""


def colour_alone_separates(legend):
    looks = [_look(handle) for handle in legend.legend_handles]
    return len(set(looks)) < len(looks)


def _checked_draw(legend, renderer, draw=Legend.draw):
    if colour_alone_separates(legend):
        names = [text.get_text() for text in legend.get_texts()]
        sys.stderr.write(f"Only colour separates some of {names}\n")
    draw(legend, renderer)


if __name__ == "__main__":
    Legend.draw = _checked_draw
