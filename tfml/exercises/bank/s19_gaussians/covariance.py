"""The empirical covariance matrix."""

import numpy as np

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    return (draw.numbers(draw.count(least=2), draw.count()),)


exercise = Exercise(
    probability.covariance,
    inputs=inputs,
    hints=[
        "Take each column's mean off that column first.",
        "The result is (D, D), so the product must sum over the N rows. Then divide by N.",
    ],
    mistakes=[
        Mistake(
            "uncentred",
            "You did not subtract the column means.",
            {"X - mu": "X"},
        ),
        Mistake(
            "N by N",
            "You compared the examples with each other; the transpose goes first, to give (D, D).",
            [{"centered.T @ centered": "centered @ centered.T"}, lambda X: np.cov(X, bias=True)],
        ),
        Mistake(
            "N - 1",
            "You divided by N - 1, as np.cov does; maximum likelihood divides by N.",
            {"len(X)": "(len(X) - 1)"},
        ),
        Mistake(
            "one mean for all",
            "You subtracted one overall mean; each column has its own, with axis=0.",
            {", axis=0": ""},
        ),
    ],
)
