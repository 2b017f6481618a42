"""Boxes and arrows, for the diagrams that a teacher draws on the board."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.text import Text

from tfml.plots.style import COLORS


def board(width: float, height: float) -> Axes:
    """A new, blank figure whose coordinates are inches from its lower left corner.

    Parameters
    ----------
    width, height : float

    Returns
    -------
    ax : Axes

    Examples
    --------
    >>> print(*board(8, 3).get_xlim())
    0.0 8.0
    """
    ax = plt.figure(figsize=(width, height), layout="none").add_axes((0, 0, 1, 1))
    ax.set(xlim=(0, width), ylim=(0, height))
    ax.axis("off")
    return ax


def draw_box(ax: Axes, x: float, y: float, text: str, color: str = COLORS[0]) -> Text:
    """Write ``text`` in a tinted box that fits it.

    Parameters
    ----------
    ax : Axes
    x, y : float
        The middle of the box.
    text : str
        It may have several lines, and formulas between dollar signs.
    color : str

    Returns
    -------
    box : Text
        Give it to ``draw_arrow``.

    Examples
    --------
    >>> from tfml.plots.diagrams import board
    >>> draw_box(board(4, 2), 1, 1, "agent").get_text()
    'agent'
    """
    frame = {"boxstyle": "round,pad=0.5", "facecolor": to_rgba(color, 0.15), "edgecolor": color}
    return ax.text(x, y, text, ha="center", va="center", fontsize=11, bbox=frame)


def draw_arrow(ax: Axes, start: Text, end: Text, label: str = "", bend: float = 0.0) -> None:
    """Draw an arrow from the edge of one box to the edge of another.

    Parameters
    ----------
    ax : Axes
    start, end : Text
        Boxes from ``draw_box``.
    label : str
        It is written on the middle of the arrow.
    bend : float
        0 is straight. At 0.3 the arrow bows to its own right, and at -0.3 to its left.

    Examples
    --------
    >>> from tfml.plots.diagrams import board, draw_box
    >>> ax = board(4, 2)
    >>> draw_arrow(ax, draw_box(ax, 1, 1, "agent"), draw_box(ax, 3, 1, "world"), "action")
    >>> print(*ax.texts[-1].get_position())
    2.0 1.0
    """
    (x0, y0), (x1, y1) = start.get_position(), end.get_position()
    arrow = {
        "arrowstyle": "-|>",
        "color": "black",
        "connectionstyle": f"arc3,rad={bend}",
        "patchA": start.get_bbox_patch(),
        "patchB": end.get_bbox_patch(),
    }
    # A box knows its size only once it is drawn, so the arrows come after all the boxes.
    ax.annotate("", (x1, y1), (x0, y0), arrowprops=arrow, zorder=4)
    middle = (x0 + x1 + bend * (y1 - y0)) / 2, (y0 + y1 - bend * (x1 - x0)) / 2
    paper = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
    ax.text(*middle, label, ha="center", va="center", bbox=paper, zorder=5)
