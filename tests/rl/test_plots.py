import io

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

from tfml.plots.rl import flight_gif, plot_rover, plot_training
from tfml.rl import MarsRover, load_lander, value_iteration


def test_the_rovers_arrows_follow_q():
    figure = plot_rover(MarsRover(), value_iteration(MarsRover(), 0.5))
    texts = [text.get_text() for text in figure.axes[0].texts]
    assert [text for text in texts if text in "←→↔"] == ["←", "←", "←", "→"]
    plt.close(figure)


def test_the_curve_shows_every_episode():
    agent = load_lander()
    ax = plot_training(agent)
    np.testing.assert_array_equal(ax.lines[0].get_ydata(), agent.history_["score"])
    plt.close(ax.figure)


def test_two_policies_are_filmed_side_by_side():
    gif = flight_gif({"left": lambda _: 0, "right": lambda _: 1}, "CartPole-v1", max_steps=6)
    with Image.open(io.BytesIO(gif)) as film:
        assert (film.size, film.n_frames) == ((600, 200), 3)
