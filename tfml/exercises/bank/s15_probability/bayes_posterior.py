"""Bayes' rule on a list of hypotheses."""

import numpy as np

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.distributions import distribution
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    K = draw.count(least=2)
    return distribution(draw, K), draw.numbers(K, low=0.1, high=1)


exercise = Exercise(
    probability.bayes_posterior,
    inputs=inputs,
    edge_cases=[(np.array([0.5, 0.5, 0]), np.array([0, 2.5, 1]))],
    hints=[
        "The product rule gives p(x, y) for each y.",
        "The sum rule gives p(x): add those up. Then divide by it.",
    ],
    mistakes=[
        Mistake(
            "unnormalised",
            "You returned likelihood times prior; divide by its sum, p(x).",
            {" / np.sum(joint)": ""},
        ),
        Mistake(
            "prior ignored",
            "You left out the prior, as if every y were equally likely.",
            {" * prior": ""},
        ),
        Mistake(
            "wrong denominator",
            "You divided by the sum of the likelihoods; p(x) weights each by its prior.",
            {"sum(joint)": "sum(likelihood)"},
        ),
    ],
)
