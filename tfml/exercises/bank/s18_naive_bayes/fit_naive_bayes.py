"""Naive Bayes' parameters, from smoothed counts."""

import numpy as np

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    K = 2 + draw.count(least=0) // 3
    y = draw.rng.permutation([*range(K), *draw.rng.integers(K, size=draw.count())])
    return draw.flags(len(y), draw.count()), y, draw.choice([1.0, 1.0, 0.5, 2.0])


exercise = Exercise(
    probability.fit_naive_bayes,
    inputs=inputs,
    edge_cases=[(np.array([[1], [0], [1]]), np.array([0, 0, 1]), 0.0)],
    hints=[
        "Count first: N_k is the number of rows in class k, and N_kd adds up those rows of X.",
        "A class is one of K outcomes. A word is one of two: present or absent.",
        "So the prior divides by N + K * alpha, and phi by N_k + 2 * alpha.",
    ],
    mistakes=[
        Mistake(
            "+D for +2",
            "You added D to the denominator, as the notes do; a word has two outcomes, so "
            "add 2 alpha.",
            {"2 * alpha": "X.shape[1] * alpha"},
        ),
        Mistake(
            "no smoothing",
            "You left alpha out of phi, so an unseen word gets probability 0.",
            [
                {"    prior =": "    alpha = 0\n    prior ="},
                {" + 2 * alpha": "", "N_kd + alpha": "N_kd"},
            ],
        ),
        Mistake(
            "divided by N",
            "You divided the word counts by all N examples; divide by the class's own N_k.",
            {"N_k[:, None]": "N"},
        ),
        Mistake(
            "prior not smoothed",
            "Your phi is smoothed but your prior is not; the notes add alpha to the classes too.",
            {"(N_k + alpha) / (N + K * alpha)": "N_k / N"},
        ),
        Mistake(
            "alpha fixed at 1",
            "You always add 1; add alpha.",
            {"    N, K": "    alpha = 1\n    N, K"},
        ),
    ],
)
