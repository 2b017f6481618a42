"""A picture of an FP-tree."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes

from tfml.plots.style import COLORS, GREY

MAX_NODES = 300


def draw_fp_tree(ax: Axes, tree: Mapping[tuple, int], highlight: Any = None) -> None:
    """An FP-tree of up to 300 nodes, with each node's item and count.

    Parameters
    ----------
    ax : Axes
    tree : dict
        From each path to its count, as ``build_fp_tree`` returns it.
    highlight : an item or a list of items, optional
        Their nodes are coloured and linked, as the header table links them.

    Examples
    --------
    >>> from matplotlib.pyplot import gca
    >>> draw_fp_tree(gca(), {("milk",): 3, ("milk", "beer"): 2, ("beer",): 1}, highlight="beer")
    """
    if len(tree) > MAX_NODES:
        raise ValueError(
            f"This tree has {len(tree):,} nodes, and at most {MAX_NODES} can be drawn legibly. "
            "Raise min_count, or draw a conditional tree."
        )
    children = defaultdict(list)
    for path in tree:
        children[path[:-1]].append(path)
    x: dict[tuple, float] = {}
    leaves: list[tuple] = []

    def place(path: tuple) -> float:
        """Leaves stand side by side, and each parent above the middle of its children."""
        below = [place(child) for child in children[path]]
        if not below:
            leaves.append(path)
        x[path] = (below[0] + below[-1]) / 2 if below else len(leaves)
        return x[path]

    place(())
    marked: list[tuple] = []
    for item in highlight if isinstance(highlight, list) else [highlight]:
        nodes = sorted((path for path in tree if path[-1] == item), key=x.__getitem__)
        ax.plot([x[path] for path in nodes], [len(path) for path in nodes], "--", color=COLORS[1])
        marked += nodes
    for path, position in x.items():
        if path:
            ax.plot([x[path[:-1]], position], [len(path) - 1, len(path)], color=GREY, linewidth=1)
        fill = COLORS[1] if path in marked else "white"
        box = {"boxstyle": "round", "facecolor": fill, "edgecolor": GREY}
        label = f"{path[-1]}: {tree[path]:,}" if path else "root"
        ax.text(position, len(path), label, ha="center", va="center", bbox=box, parse_math=False)
    ax.set(xlim=(0.5, len(leaves) + 0.5), ylim=(max(map(len, x)) + 0.5, -0.5))
    ax.axis("off")
