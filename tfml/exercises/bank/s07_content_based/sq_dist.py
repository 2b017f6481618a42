"""The squared distance between two vectors."""

from tfml import recommend
from tfml.exercises import Mistake
from tfml.exercises.declaration import Exercise

SQUARES = "np.vecdot(differences, differences)"

exercise = Exercise(
    recommend.sq_dist,
    inputs=lambda draw: tuple(draw.numbers(2, draw.count())),
    hints=[
        "a - b is the vector of differences.",
        "Square each difference, and then add them up. There is no root.",
    ],
    mistakes=[
        Mistake(
            "root taken",
            "You took the square root; this is the squared distance.",
            {SQUARES: f"np.sqrt({SQUARES})"},
        ),
        Mistake(
            "square of sum",
            "You added the differences before squaring, so they cancel; square each one first.",
            {SQUARES: "np.sum(differences) ** 2"},
        ),
        Mistake(
            "mean",
            "You averaged the squared differences; add them up.",
            {SQUARES: "np.mean(differences**2)"},
        ),
    ],
)
