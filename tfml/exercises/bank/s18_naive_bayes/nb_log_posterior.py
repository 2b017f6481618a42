"""Bayes' rule for many words, in logs."""

import numpy as np

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.distributions import distribution
from tfml.exercises.bank.logarithms import LOG_OF_ZERO
from tfml.exercises.declaration import Exercise

NORMALISED = "log_softmax(log_joint, axis=0).T"


def inputs(draw: Draw) -> tuple:
    K, D = 2 + draw.count(least=0) // 3, draw.count()
    phi = draw.numbers(K, D, low=0.1, high=0.9)
    return draw.flags(draw.count(), D), distribution(draw, K), phi


def right_until_it_underflows(got: np.ndarray, X: np.ndarray, *model: np.ndarray) -> bool:
    if X.shape[1] > 100:
        return not np.isfinite(got).any()
    right = probability.nb_log_posterior(X, *model)
    return got.shape == right.shape and np.allclose(got, right, 1e-4, 1e-5)


exercise = Exercise(
    probability.nb_log_posterior,
    inputs=inputs,
    edge_cases=[(np.ones((1, 400), dtype=int), np.array([0.5, 0.5]), np.full((2, 400), 0.1))],
    hints=[
        "The log joint has three terms: the prior, the words present and the words absent.",
        "X @ np.log(phi).T adds up the present words' terms, for every example and class.",
        "Subtract log p(x). scipy.special.log_softmax does that without leaving logs.",
    ],
    mistakes=[
        Mistake(
            "absent words ignored",
            "You used only the words that are present; each absent one adds log(1 - phi).",
            {"np.log(1 - phi)": "0 * phi"},
        ),
        Mistake(
            "prior dropped",
            "You left out log(prior), as if the classes were equally common.",
            {"np.log(prior)": "0"},
        ),
        Mistake(
            "unnormalised",
            "You returned the log joint; subtract log p(x), so that each row's probabilities "
            "sum to 1.",
            {NORMALISED: "log_joint.T"},
        ),
        Mistake(
            "no log",
            "You returned the probabilities; this function returns their logs.",
            {NORMALISED: f"np.exp({NORMALISED})"},
        ),
        Mistake(
            "underflow",
            "With many words your probabilities rounded to 0; stay in logs, also for the sum.",
            {NORMALISED: "(log_joint - np.log(np.exp(log_joint).sum(axis=0))).T"},
            recognise=right_until_it_underflows,
            error=f"{LOG_OF_ZERO}|ZeroDivisionError",
        ),
    ],
)
