"""Pictures of reinforcement learning: the rover's table, learning curves and flights."""

import io
from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image, ImageDraw

from tfml.plots.style import COLORS, GREY, LIGHT_GREY
from tfml.rl import make_env, play

if TYPE_CHECKING:
    from tfml.rl import DQN, MarsRover

LANDER_ACTIONS = ("do nothing", "push left", "main engine", "push right")


def plot_rover(rover: "MarsRover", Q: np.ndarray, title: str = "") -> Figure:
    """A box for each state, numbered from 1: Q(s, left), Q(s, right), the best action and R(s).

    Parameters
    ----------
    rover : MarsRover
    Q : array of shape (states, 2)
    title : str

    Returns
    -------
    figure : Figure
        A new one.

    Examples
    --------
    >>> from tfml.rl import MarsRover, value_iteration
    >>> rover = MarsRover()
    >>> figure = plot_rover(rover, value_iteration(rover, gamma=0.5))
    """
    figure, ax = plt.subplots(figsize=(8, 1.9))
    for s, (left, right) in enumerate(Q):
        fill = LIGHT_GREY if rover.terminal[s] else "white"
        ax.add_patch(Rectangle((s + 0.5, 0), 1, 1, facecolor=fill, edgecolor="black"))
        for x, q, other in (s + 0.77, left, right), (s + 1.23, right, left):
            weight = "bold" if q > other and not rover.terminal[s] else "normal"
            ax.text(x, 0.8, f"{round(q, 2):g}", ha="center", va="center", weight=weight, size=9)
        if not rover.terminal[s]:
            arrow = "↔" if np.isclose(left, right, atol=0) else "←" if left > right else "→"
            color = COLORS[3] if arrow == "→" else COLORS[0]
            ax.text(s + 1, 0.48, arrow, ha="center", va="center", size=22, color=color)
        ax.text(s + 1, 0.15, f"R = {rover.R[s]:g}", ha="center", va="center")
    ax.set(xlim=(0.48, len(Q) + 0.52), ylim=(-0.02, 1.02), title=title, yticks=[])
    ax.set(xticks=range(1, len(Q) + 1), xlabel="state, with Q(s, left) and Q(s, right) on top")
    ax.spines[:].set_visible(False)
    return figure


def plot_training(agent: "DQN", ax: Axes | None = None) -> Axes:
    """Each training episode's score, their running mean, and the trials of the greedy policy.

    Parameters
    ----------
    agent : DQN
        A trained agent.
    ax : Axes, optional
        By default, those of a new figure.

    Returns
    -------
    ax : Axes

    Examples
    --------
    >>> from tfml.rl import load_lander
    >>> plot_training(load_lander()).get_xlabel()
    'steps of training'
    """
    ax = ax or plt.subplots()[1]
    history, trials = agent.history_, agent.validations_
    running = history["score"].rolling(20, min_periods=1).mean()
    ax.plot(history["step"], history["score"], ".", color=GREY, ms=3, label="episode (ε-greedy)")
    ax.plot(history["step"], running, color=COLORS[0], label="mean of the last 20")
    ax.plot(trials["step"], trials["score"], "s", color=COLORS[3], ms=4, label="trial (greedy)")
    ax.set(xlabel="steps of training", ylabel="score (sum of rewards)")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.legend(loc="lower right")
    return ax


def flight_gif(
    policies: Mapping[str, Any],
    env_id: str = "LunarLander-v3",
    *,
    seed: int = 0,
    max_steps: int = 500,
    **options: Any,
) -> bytes:
    """An animated GIF of one episode for each named policy, side by side, from the same start.

    It needs neither a display nor ffmpeg.

    Parameters
    ----------
    policies : dict
        From each caption to a policy that ``play`` takes.
    env_id : str
        A Gymnasium environment that can draw itself.
    seed : int
        It decides the start.
    max_steps : int
        An episode is cut off after this many steps.
    **options : any
        They go to the environment.

    Returns
    -------
    gif : bytes
        Show it with ``IPython.display.Image``, or write it to a file.

    Examples
    --------
    >>> flight_gif({"always left": lambda state: 0}, "CartPole-v1")[:6]
    b'GIF89a'
    """
    films, every = [], 4
    with make_env(env_id, render_mode="rgb_array", **options) as env:
        milliseconds = 1000 * every / env.metadata.get("render_fps", 50)
        for name, policy in policies.items():
            frames, score = [], 0.0
            for t, step in enumerate(islice(play(policy, env, seed), max_steps)):
                score += step.reward
                # Drawing also ages the exhaust, so every step is drawn.
                picture = env.render()
                if t % every == 0:
                    frames.append(_captioned(picture, f"{name}: {round(score)}"))
            films.append([*frames, _captioned(picture, f"{name}: {round(score)}")])
    rows = [
        Image.fromarray(np.hstack([film[min(t, len(film) - 1)] for film in films]))
        for t in range(max(map(len, films)))
    ]
    gif = io.BytesIO()
    durations = [milliseconds] * (len(rows) - 1) + [1500]
    rows[0].save(gif, "GIF", save_all=True, append_images=rows[1:], duration=durations, loop=0)
    return gif.getvalue()


def _captioned(picture: Any, caption: str) -> np.ndarray:
    frame = Image.fromarray(picture).reduce(2)
    pen = ImageDraw.Draw(frame)
    pen.rectangle((0, 0, frame.width - 1, frame.height - 1), outline=GREY)
    pen.text((6, 4), caption, fill="white", stroke_width=1, stroke_fill="black", font_size=13)
    return np.asarray(frame)
