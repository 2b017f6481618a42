"""The average surprise."""

import numpy as np

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.distributions import distribution
from tfml.exercises.bank.logarithms import OTHER_BASE, zero_log_zero
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    return (distribution(draw, draw.count(least=2)),)


exercise = Exercise(
    probability.entropy,
    inputs=inputs,
    edge_cases=[(np.array([0.5, 0, 0.5]),), (np.array([1.0, 0]),)],
    hints=[
        "Each outcome's surprise is -log p. Weight it by p, and add up.",
        "NumPy makes 0 * log(0) NaN. Keep only p[p > 0] first.",
    ],
    mistakes=[
        Mistake(
            "sign",
            "Your entropy is negative; logs of probabilities are, so the sum needs a minus.",
            {"-np.sum": "np.sum"},
        ),
        OTHER_BASE,
        zero_log_zero({"p[p > 0]": "p"}),
    ],
)
