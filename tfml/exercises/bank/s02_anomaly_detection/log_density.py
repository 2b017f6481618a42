"""log p(x) under independent Gaussians."""

import numpy as np

from tfml import anomaly
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.logarithms import LOG_OF_ZERO
from tfml.exercises.declaration import Exercise


def log_density(X: np.ndarray, mu: np.ndarray, var: np.ndarray) -> np.ndarray:
    log_p = -0.5 * np.log(2 * np.pi * var) - (X - mu) ** 2 / (2 * var)  # (m, n)
    return np.sum(log_p, axis=1)


def inputs(draw: Draw) -> tuple:
    n = draw.count()
    X, mu = draw.numbers(draw.count(), n, low=-3, high=3), draw.numbers(n, low=-2, high=2)
    return X, mu, draw.numbers(n, low=0.5, high=4)


def right_until_it_underflows(got: np.ndarray, *arguments: np.ndarray) -> bool:
    right = anomaly.log_density(*arguments)
    return got.shape == right.shape and all(np.isclose(got, right, 1e-4) | (right < -700))


exercise = Exercise(
    log_density,
    reference=anomaly.log_density,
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
            [{"-0.5 * np.log(2 * np.pi * var) ": ""}, {"2 * np.pi * ": ""}],
        ),
        Mistake(
            "densities added",
            "You added the features' densities; they multiply, so it is their logs that add.",
            {"np.sum(log_p, axis=1)": "np.log(np.sum(np.exp(log_p), axis=1))"},
        ),
        Mistake(
            "no log",
            "You returned p(x) itself; this function returns its log.",
            {"return np.sum(log_p, axis=1)": "return np.exp(np.sum(log_p, axis=1))"},
        ),
        Mistake(
            "log after underflow",
            "You took the log after p had already rounded to 0; add the logs, and never form p.",
            {"np.sum(log_p, axis=1)": "np.log(np.prod(np.exp(log_p), axis=1))"},
            recognise=right_until_it_underflows,
            error=LOG_OF_ZERO,
        ),
    ],
)
