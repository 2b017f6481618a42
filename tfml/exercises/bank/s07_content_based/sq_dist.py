"""The squared distance between two vectors."""

import numpy as np

from tfml import recommend
from tfml.exercises import Mistake
from tfml.exercises.declaration import Exercise


def sq_dist(a: np.ndarray, b: np.ndarray) -> float:
    return np.sum((a - b) ** 2)


exercise = Exercise(
    sq_dist,
    reference=recommend.sq_dist,
    inputs=lambda draw: tuple(draw.numbers(2, draw.count())),
    hints=[
        "a - b is the vector of differences.",
        "Square each difference, and then add them up. There is no root.",
    ],
    mistakes=[
        Mistake(
            "root taken",
            "You took the square root; this is the squared distance.",
            {"return np.sum((a - b) ** 2)": "return np.sqrt(np.sum((a - b) ** 2))"},
        ),
        Mistake(
            "square of sum",
            "You added the differences before squaring, so they cancel; square each one first.",
            {"((a - b) ** 2)": "(a - b) ** 2"},
        ),
        Mistake("mean", "You averaged the squared differences; add them up.", {"sum": "mean"}),
    ],
)
