import pytest
from matplotlib.figure import Figure

from tfml.itemsets import build_fp_tree
from tfml.plots.itemsets import draw_fp_tree


def test_each_node_is_drawn_at_its_depth_and_names_stay_text():
    ax = Figure().subplots()
    draw_fp_tree(ax, build_fp_tree([["a", r"$\b$"], ["a", "c"], ["a"]], 1), highlight="c")
    ax.figure.draw_without_rendering()
    assert {text.get_text(): text.get_position() for text in ax.texts} == {
        "root": (1.5, 0),
        "a: 3": (1.5, 1),
        r"$\b$: 1": (1, 2),
        "c: 1": (2, 2),
    }


def test_each_highlighted_item_has_its_own_link():
    ax = Figure().subplots()
    draw_fp_tree(ax, build_fp_tree([["a", "b", "c"], ["a", "c"], ["a"], ["b"]], 1), ["b", "c"])
    links = [list(line.get_ydata()) for line in ax.lines if line.get_linestyle() == "--"]
    assert links == [[2, 1], [3, 2]]


def test_a_tree_too_large_to_read_is_refused():
    with pytest.raises(ValueError, match="Raise min_count"):
        draw_fp_tree(Figure().subplots(), build_fp_tree([range(400)], 1))
