"""The shared style suits colour-blind readers, and every picture keeps to it."""

import ast
import re
from itertools import combinations
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.colors import is_color_like, to_rgba_array
from matplotlib.figure import Figure

from scripts.build_notebooks import sources
from tests.legend_check import colour_alone_separates
from tfml.plots import COLORS, GREY, LIGHT_GREY, hatch_bars

ROOT = Path(__file__).parents[1]
PLAIN = {"black", "white", "none"}
COLOUR_MAPS = {"viridis", "Blues", "gray_r"}

# Machado, Oliveira and Fernandes's (2009) matrices at full severity. They act on linear RGB.
VISIONS = {
    "typical": np.eye(3),
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
}
RGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)


def lab(colours, vision):
    """CIELAB coordinates. A distance of about 2 can just be seen, and 25 is plain at a glance."""
    rgb = to_rgba_array(colours)[:, :3]
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = (
        (linear @ np.transpose(VISIONS[vision])).clip(0, 1) @ RGB_TO_XYZ.T / RGB_TO_XYZ.sum(axis=1)
    )
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def least_distance(colours, vision):
    return min(np.linalg.norm(a - b) for a, b in combinations(lab(colours, vision), 2))


def test_the_simulation_confuses_red_with_green():
    np.testing.assert_allclose(lab(["#FF0000"], "typical"), [[53.2, 80.1, 67.2]], atol=0.1)
    red_and_green = mpl.colormaps["tab10"]([3, 2])
    assert least_distance(red_and_green, "typical") > 100
    assert least_distance(red_and_green, "deuteranopia") < 10


@pytest.mark.parametrize("vision", VISIONS)
def test_the_colours_differ_from_each_other_and_from_the_greys_and_the_page(vision):
    assert least_distance([*COLORS, GREY, LIGHT_GREY], vision) > 25
    assert least_distance([*COLORS, GREY, "white"], vision) > 25


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("name", sorted(COLOUR_MAPS))
def test_a_colour_map_can_be_read_by_lightness_alone(name, vision):
    steps = np.diff(lab(mpl.colormaps[name](np.linspace(0, 1, 9)), vision)[:, 0])
    assert (steps * np.sign(steps[0]) > 3).all()


def texts(node):
    constants = [each.value for each in ast.walk(node) if isinstance(each, ast.Constant)]
    return [value for value in constants if isinstance(value, str)]


def settings(tree):
    """Each (name, value) that is given as a keyword, an entry of a dict or an assignment."""
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg:
            yield node.arg, node.value
        elif isinstance(node, ast.Dict):
            yield from (
                (str(getattr(k, "value", "")), v)
                for k, v in zip(node.keys, node.values, strict=True)
            )
        elif isinstance(node, ast.Assign):
            yield ast.unparse(node.targets[0]), node.value


def strays(code):
    """The colours and colour maps in ``code`` that are not the shared ones."""
    tree = ast.parse(code)
    found = {text for text in texts(tree) if re.fullmatch(r"#[0-9a-fA-F]{6}|(tab|xkcd):.*", text)}
    for name, value in settings(tree):
        if re.fullmatch(r"\w*colou?rs?|c|m?[fe]c|fill|edge", name):
            found |= {text for text in texts(value) if is_color_like(text)} - PLAIN
        elif name in ("cmap", "colormap"):
            found |= set(texts(value) or [ast.unparse(value)]) - COLOUR_MAPS
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and re.search(
            r"(plot|semilog.|loglog)$", ast.unparse(node.func)
        ):
            formats = [
                text for each in node.args if isinstance(each, ast.Constant) for text in texts(each)
            ]
            found |= {text for text in formats if re.search("[bgrcmykwC]", text)}
    return found


def test_strays_are_found_however_they_are_written():
    code = """
ax.plot(x, y, "r--"), ax.plot(x, y, "o-", color=COLORS[0]), ax.scatter(x, y, c="lift")
ax.imshow(x, cmap="jet"), ax.imshow(x, cmap="Blues"), ax.bar(x, y, edgecolor="black")
fill = "0.5" if x else "white"
look = {"facecolor": "green"}
color = [*COLORS, "indigo"][k]
ax.scatter(x, y, 9, "#123456")
"""
    assert strays(code) == {"r--", "jet", "green", "indigo", "#123456", "0.5"}


@pytest.mark.parametrize(
    "path",
    [*sources(), *sorted(set(ROOT.glob("tfml/plots/*.py")) - {ROOT / "tfml/plots/style.py"})],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_only_the_shared_colours_are_used(path):
    code = path.read_text(encoding="utf-8")
    assert strays(code) == set()
    if path.is_relative_to(ROOT / "notebooks") and "matplotlib" in code:
        assert "\nuse_style()" in code


@pytest.mark.parametrize(
    ("draw", "mend"),
    [
        (lambda ax, name: ax.plot([0, 1], label=name), lambda ax: ax.lines[0].set_linestyle(":")),
        (lambda ax, name: ax.bar([0], [1], label=name), hatch_bars),
        (
            lambda ax, name: ax.scatter([0], [1], label=name),
            lambda ax: ax.collections[0].set_sizes([90]),
        ),
    ],
)
def test_a_legend_that_relies_on_colour_is_noticed(draw, mend):
    ax = Figure().subplots()
    draw(ax, "a"), draw(ax, "b")
    assert colour_alone_separates(ax.legend())
    mend(ax)
    assert not colour_alone_separates(ax.legend())
