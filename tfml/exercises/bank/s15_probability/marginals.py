"""The sum rule."""

from tfml import probability
from tfml.exercises import Mistake
from tfml.exercises.bank.distributions import distribution
from tfml.exercises.declaration import Exercise

exercise = Exercise(
    probability.marginals,
    inputs=lambda draw: (distribution(draw, draw.count(least=2), draw.count(least=2)),),
    hints=[
        "Row x holds p(x, y) for every y, so its sum is p(x).",
        "The axis that you name is the one that goes: axis=1 leaves one number for each row.",
    ],
    mistakes=[
        Mistake(
            "pair swapped",
            "You returned (p(y), p(x)); p(x) comes first, and sums each row, with axis=1.",
            {"return p_x, p_y": "return p_y, p_x"},
        ),
        Mistake(
            "mean for sum",
            "You averaged; the sum rule adds the probabilities up.",
            {"sum(joint, axis=1": "mean(joint, axis=1", "sum(joint, axis=0": "mean(joint, axis=0"},
        ),
    ],
)
