import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import dendrogram

from tfml.cluster import OPTICS, linkage
from tfml.plots.clustering import draw_dendrogram, draw_gaussians, draw_labels, draw_reachability

X = np.random.default_rng(0).normal(size=(12, 2))


@pytest.fixture
def ax():
    return Figure().subplots()


def test_the_dendrogram_has_scipys_leaves_and_heights(ax):
    Z = linkage(X)
    draw_dendrogram(ax, Z, n_clusters=3, names=range(12))
    assert [t.get_text() for t in ax.get_xticklabels()] == dendrogram(Z, no_plot=True)["ivl"]
    assert [link[1, 1] for link in ax.collections[0].get_segments()] == Z[:, 2].tolist()
    assert Z[-3, 2] < ax.lines[0].get_ydata()[0] < Z[-2, 2]


def test_the_reachability_plot_has_one_bar_for_each_point(ax):
    model = OPTICS(3).fit(X)
    draw_reachability(ax, model, eps=0.7)
    bars = np.zeros(len(X))
    for heights, edges, _ in (patch.get_data() for patch in ax.patches):
        bars[np.ceil(edges[:-1]).astype(int)] += heights
    np.testing.assert_allclose(bars[1:], model.reachability_[model.ordering_][1:])


def test_ellipses_span_two_deviations(ax):
    draw_gaussians(ax, [[1, 2]], [[9, 1]])
    np.testing.assert_allclose(ax.patches[0].get_corners().max(axis=0), [7, 4])


def test_noise_is_drawn_too(ax):
    draw_labels(ax, X, [-1] * 2 + [0] * 10)
    assert [len(each.get_offsets()) for each in ax.collections] == [2, 10]
