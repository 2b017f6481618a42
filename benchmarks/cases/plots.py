"""The shared style, the slider and the chapters' pictures. No other library draws these.

A picture's time is that of making new axes and adding to them. Only the slider also renders.
"""

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from typing import Any

import IPython.display  # noqa: F401 (the slider imports these two on its first call)
import ipywidgets  # noqa: F401
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from benchmarks.sweep.contest import Contest, Shape, cases
from tfml.cluster import OPTICS, kmeans_steps, linkage
from tfml.itemsets import build_fp_tree
from tfml.plots import (
    anomaly,
    clustering,
    hatch_bars,
    itemsets,
    kmeans,
    pca,
    probability,
    regression,
    rl,
    slider,
    use_style,
)
from tfml.probability import Dirichlet, MultivariateNormal
from tfml.rl import MarsRover, load_lander, value_iteration


def on_new_axes(draw: Callable[..., Any], *arguments: Any) -> Contest:
    name = f"{draw.__module__.removeprefix('tfml.')}.{draw.__name__}"
    return Contest(name, lambda: draw(Figure().subplots(), *arguments))


@cases()
def style(shape: Shape) -> Iterator[Contest]:
    def bars(series: int) -> Figure:
        ax = Figure().subplots()
        for k in range(series):
            ax.bar(np.arange(5) + k / series, 1 + k, 1 / series)
        return ax.figure

    def show() -> None:
        with redirect_stdout(io.StringIO()):  # Outside a notebook, the display is printed.
            slider(bars, series=([1, 2, 3], 3))

    [ax] = bars(3).axes
    yield Contest("plots.use_style", use_style)
    yield Contest("plots.hatch_bars", lambda: hatch_bars(ax))
    yield Contest("plots.slider", show)


@cases(usual=500, widths=(2,), dtypes=("float64",))
def points(shape: Shape) -> Iterator[Contest]:
    X = shape.table()
    steps = list(kmeans_steps(X, X[:8], max_iter=5))
    idx, centroids, mean = steps[-1].idx, steps[-1].centroids, X.mean(axis=0)
    yield on_new_axes(kmeans.draw_clusters, X, idx, centroids)
    yield on_new_axes(kmeans.draw_trails, X, steps)
    yield on_new_axes(anomaly.draw_bell, X[:, 0])
    yield on_new_axes(anomaly.draw_examples, X, idx == 0, idx < 2)
    yield on_new_axes(pca.draw_projection, X, np.array([[0.6], [0.8]]), mean)
    yield on_new_axes(pca.draw_groups, X, idx)
    yield on_new_axes(regression.draw_band, X[:, 0], X[:, 1], np.ones(len(X)))
    yield on_new_axes(clustering.draw_labels, X, idx)
    yield on_new_axes(clustering.draw_dendrogram, linkage(X), 8)
    yield on_new_axes(clustering.draw_reachability, OPTICS(len(X) // 50).fit(X))


@cases()
def diagrams(shape: Shape) -> Iterator[Contest]:
    names, cov = ["a", "b", "c"], np.array([[1, 0.5], [0.5, 1]])
    nodes = {"y": (0, 0, "hidden"), "x": (1, 0, "observed")}
    yield on_new_axes(anomaly.draw_contours, np.zeros(2), np.ones(2), [0.1, 0.15])
    yield on_new_axes(clustering.draw_gaussians, np.eye(2), [cov, cov])
    yield on_new_axes(itemsets.draw_fp_tree, build_fp_tree([names, names[1:], names[::2]], 1))
    yield on_new_axes(probability.draw_table, np.eye(3), names, names)
    yield on_new_axes(probability.draw_ellipses, MultivariateNormal([0, 0], cov))
    yield on_new_axes(probability.draw_simplex, Dirichlet([2, 3, 4]), names)
    yield on_new_axes(probability.draw_graphical_model, nodes, [("y", "x")], {"N": (-1, -1, 3, 2)})

    rover, lander = MarsRover(), load_lander()
    Q = value_iteration(rover, 0.5)
    yield Contest("plots.rl.plot_rover", lambda: plt.close(rl.plot_rover(rover, Q)))
    yield Contest("plots.rl.plot_training", lambda: rl.plot_training(lander, Figure().subplots()))
    yield Contest("plots.rl.flight_gif", lambda: rl.flight_gif({"lander": lander}, max_steps=40))
