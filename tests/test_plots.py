"""The chapters' pictures. Those of itemsets, the four families and RL have tests of their own."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from tfml.anomaly import GaussianAnomalyDetector
from tfml.cluster import kmeans_steps
from tfml.plots import hatch_bars
from tfml.plots.anomaly import draw_bell, draw_contours, draw_examples, draw_normal_region
from tfml.plots.kmeans import draw_clusters, draw_trails
from tfml.plots.pca import draw_groups, draw_projection
from tfml.plots.probability import draw_ellipses, draw_simplex, draw_table
from tfml.plots.regression import draw_band
from tfml.probability import Dirichlet, MultivariateNormal

POINTS = [[0, 0], [2, 0], [10, 4], [12, 4]]


@pytest.fixture
def ax():
    return Figure().subplots()


def drawn(ax):
    return [each.get_offsets().tolist() for each in ax.collections]


def test_clusters_may_come_as_lists_and_frames(ax):
    frame = pd.DataFrame(POINTS, index=[7, 3, 3, 1], dtype="Int64")
    draw_clusters(ax, frame, [0, 0, 1, 1], pd.DataFrame([[1, 0], [11, 4]]))
    assert drawn(ax) == [POINTS[:2], [[1, 0]], [[1, 0]], POINTS[2:], [[11, 4]], [[11, 4]]]


def test_a_trail_runs_from_the_start_to_the_mean(ax):
    draw_trails(ax, POINTS, list(kmeans_steps(POINTS, [[0, 1], [9, 9]])))
    np.testing.assert_allclose(ax.lines[1].get_xydata()[[0, -1]], [[9, 9], [11, 4]])


def test_sixty_four_groups_all_look_different(ax):
    draw_groups(ax, np.zeros((64, 2)), range(64))
    looks = {
        (c.get_facecolor().tobytes(), c.get_paths()[0].vertices.tobytes()) for c in ax.collections
    }
    assert len(looks) == 64


def test_a_gap_among_the_groups_is_drawn_and_named(ax):
    draw_groups(ax, POINTS, pd.Series(["b", None, "a", "b"], dtype="string"))
    assert ax.get_legend_handles_labels()[1] == ["no group", "a", "b"]
    assert drawn(ax) == [[[2, 0]], [[10, 4]], [[0, 0], [12, 4]]]


def test_names_stay_text(ax):
    names = ["$5_$", "_other", r"$\bad$"]
    draw_groups(ax, POINTS[:3], names)
    assert len(ax.legend().get_texts()) == 3
    draw_table(ax, np.eye(3), names, names)
    draw_simplex(ax, Dirichlet([2, 2, 2]), names)
    ax.axis("on")
    ax.figure.draw_without_rendering()  # As formulas, two of the names would raise an error.


def test_projections_land_on_the_axis(ax):
    draw_projection(ax, pd.DataFrame(POINTS), np.array([[1.0], [0.0]]), np.array([6.0, 2.0]))
    assert drawn(ax)[-1] == [[0, 2], [2, 2], [10, 2], [12, 2]]


def test_examples_are_split_by_label_and_ringed_by_flag(ax):
    draw_examples(ax, POINTS, [0, 0, 0, 1], flagged=[True, False, False, True])
    assert drawn(ax) == [POINTS[:3], [POINTS[3]], [POINTS[0], POINTS[3]]]


def test_the_bell_is_the_fitted_gaussian(ax):
    draw_bell(ax, [-1, 1])
    assert ax.lines[0].get_ydata().max() == pytest.approx((2 * np.pi) ** -0.5, rel=1e-3)


def test_a_contour_lies_where_the_density_has_that_value(ax):
    ax.set(xlim=(-3, 3), ylim=(-3, 3))
    draw_contours(ax, np.zeros(2), np.ones(2), [np.exp(-2) / (2 * np.pi)])
    radii = np.linalg.norm(ax.collections[0].get_paths()[0].vertices, axis=1)
    np.testing.assert_allclose(radii, 2, atol=0.01)


def test_the_normal_region_ends_at_epsilon(ax):
    ax.set(xlim=(-3, 3), ylim=(-3, 3))
    detector = GaussianAnomalyDetector(epsilon=np.exp(-2) / (2 * np.pi)).fit([[-1, -1], [1, 1]])
    draw_normal_region(ax, detector)
    radii = np.linalg.norm(ax.collections[0].get_paths()[0].vertices, axis=1)
    np.testing.assert_allclose(radii, 2, atol=0.01)


def test_ellipses_lie_one_and_two_deviations_out_and_in_view(ax):
    draw_ellipses(ax, MultivariateNormal([10, 20], [[9, 0], [0, 1]]))
    corners = [patch.get_corners().max(axis=0) for patch in ax.patches]
    np.testing.assert_allclose(corners, [[13, 21], [16, 22]])
    assert ax.get_xlim()[1] >= 16


def test_a_band_is_drawn_from_left_to_right(ax):
    draw_band(ax, pd.Series([3, 1, 2]), pd.Series([30, 10, 20], index=[2, 1, 0]), [1, 1, 1])
    assert ax.lines[0].get_xydata().tolist() == [[1, 10], [2, 20], [3, 30]]
    heights = ax.collections[0].get_paths()[0].vertices[:, 1]
    assert (heights.min(), heights.max()) == (8, 32)


def test_each_series_of_bars_gets_its_own_pattern(ax):
    pd.DataFrame(POINTS).plot.bar(ax=ax, yerr=1)
    hatch_bars(ax)
    assert [bar.get_hatch() for bar in ax.patches] == [""] * 4 + ["///"] * 4
