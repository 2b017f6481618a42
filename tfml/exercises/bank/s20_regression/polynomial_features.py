"""The powers of x."""

import numpy as np

from tfml import regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def polynomial_features(x: np.ndarray, M: int) -> np.ndarray:
    return np.column_stack([x**power for power in range(M + 1)])


def inputs(draw: Draw) -> tuple:
    return draw.numbers(draw.count(), low=-3, high=3), draw.count()


exercise = Exercise(
    polynomial_features,
    reference=regression.polynomial_features,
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
            {"range(M + 1)": "range(1, M + 1)"},
        ),
        Mistake(
            "one degree short",
            "You stopped at the power M - 1; range(M + 1) includes M.",
            {"M + 1": "M"},
        ),
        Mistake(
            "highest first",
            "Your columns run from the highest power down; start with the power 0.",
            {"range(M + 1)": "range(M, -1, -1)"},
        ),
    ],
)
