"""The powers of x."""

import numpy as np

from tfml import regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    return draw.numbers(draw.count(), low=-3, high=3), draw.count()


exercise = Exercise(
    regression.polynomial_features,
    inputs=inputs,
    edge_cases=[(np.array([0.0, 2.0]), 0)],
    hints=[
        "There is one row for each x, and one column for each power.",
        "The powers run from 0 to M, both included: range(M + 1).",
    ],
    mistakes=[
        Mistake(
            "no constant",
            "You left out the column of ones, which is the power 0.",
            {"np.array(powers)": "np.array(powers)[1:]"},
        ),
        Mistake(
            "one degree short",
            "You stopped at the power M - 1; range(M + 1) includes M.",
            {"np.array(powers)": "np.array(powers)[:M]"},
        ),
        Mistake(
            "highest first",
            "Your columns run from the highest power down; start with the power 0.",
            {"np.array(powers)": "np.array(powers)[::-1]"},
        ),
    ],
)
