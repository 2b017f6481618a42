"""The responsibilities of a Gaussian mixture."""

import numpy as np

from tfml.cluster import gmm_e_step
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    n, K = min(draw.count(), 3), min(draw.count(least=2), 4)
    weights = (1 + draw.rng.multinomial(10 - K, np.ones(K) / K)) / 10
    roots = draw.rng.integers(-1, 2, (K, n, n))
    X, means = (draw.numbers(rows, n, low=-2, high=2) for rows in (draw.count(least=2), K))
    return X, weights, means, roots @ roots.mT + np.eye(n)


DIVISION = "joint / total"

exercise = Exercise(
    gmm_e_step,
    inputs=inputs,
    trials=40,
    hints=[
        "Fill an (N, K) table. Column k is weights[k] times component k's density at each example.",
        "multivariate_normal.pdf(X, means[k], covs[k]) gives that density for all of X.",
        "Divide each row by its own sum: joint.sum(axis=1, keepdims=True).",
    ],
    mistakes=[
        Mistake(
            "weights ignored",
            "You left out the weights, which are the prior in Bayes' rule.",
            {"np.log(weights)": "0"},
        ),
        Mistake(
            "wrong axis",
            "Your columns sum to 1; it is each example's row that must, so sum with axis=1.",
            {DIVISION: "np.exp(log_joint) / np.exp(log_joint).sum(axis=0)"},
        ),
        Mistake(
            "hard labels",
            "You gave each example wholly to one component, as k-means does; EM shares it out.",
            [
                {DIVISION: "np.eye(len(weights))[joint.argmax(axis=1)]"},
                {DIVISION: "joint.argmax(axis=1)"},
            ],
        ),
        Mistake(
            "not normalised",
            "You did not divide by p(x), so an example's responsibilities do not sum to 1.",
            {DIVISION: "np.exp(log_joint)"},
        ),
        Mistake(
            "transposed",
            "Your result is (K, N); it should have one row for each example.",
            {DIVISION: f"({DIVISION}).T"},
        ),
    ],
)
