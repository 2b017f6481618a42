"""log p(x) under independent Gaussians."""

import numpy as np

from tfml import anomaly
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.logarithms import LOG_OF_ZERO
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    n = draw.count()
    X, mu = draw.numbers(draw.count(), n, low=-3, high=3), draw.numbers(n, low=-2, high=2)
    return X, mu, draw.numbers(n, low=0.5, high=4)


def right_until_it_underflows(got: np.ndarray, *arguments: np.ndarray) -> bool:
    right = anomaly.log_density(*arguments)
    return got.shape == right.shape and all(np.isclose(got, right, 1e-4) | (right < -700))


RESULT = "log_peak - (X - mu) ** 2 @ (1 / (2 * var))"
DENSITIES = "np.exp(-((X - mu) ** 2) / (2 * var)) / np.sqrt(2 * np.pi * var)"

exercise = Exercise(
    anomaly.log_density,
    inputs=inputs,
    edge_cases=[
        (np.array([[50.0]]), np.zeros(1), np.ones(1)),
        (np.zeros((1, 1000)), np.zeros(1000), np.ones(1000)),
    ],
    hints=[
        "The log of a product is the sum of the logs, so work out log p for each feature and add.",
        "Take the log of the Gaussian on paper first: the log undoes the exp, so neither is left.",
        "One feature gives -0.5 * log(2 pi var) - (x - mu)**2 / (2 var). Add along axis=1.",
    ],
    mistakes=[
        Mistake(
            "variance used as sigma",
            "You used var where the formula has sigma; var is already sigma squared.",
            [
                {"pi * var)": "pi * var**2)", "(2 * var)": "(2 * var**2)"},
                {"pi * var)": "pi * var**2)"},
                {"(2 * var)": "(2 * var**2)"},
            ],
        ),
        Mistake(
            "no constant",
            "You left out all or part of -0.5 * log(2 pi var), which makes the area under p 1.",
            [{"log_peak - ": "-"}, {"2 * np.pi * ": ""}],
        ),
        Mistake(
            "densities added",
            "You added the features' densities; they multiply, so it is their logs that add.",
            {RESULT: f"np.log(np.sum({DENSITIES}, axis=1))"},
        ),
        Mistake(
            "no log",
            "You returned p(x) itself; this function returns its log.",
            {RESULT: f"np.exp({RESULT})"},
        ),
        Mistake(
            "log after underflow",
            "You took the log after p had already rounded to 0; add the logs, and never form p.",
            {RESULT: f"np.log(np.prod({DENSITIES}, axis=1))"},
            recognise=right_until_it_underflows,
            error=LOG_OF_ZERO,
        ),
    ],
)
