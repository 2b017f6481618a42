"""The predictive distribution of Bayesian linear regression."""

import numpy as np

from tfml import probability, regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.distributions import covariance_matrix
from tfml.exercises.bank.s21_gaussian_processes import shared
from tfml.exercises.declaration import Exercise


def bayes_predict(
    X: np.ndarray,
    y: np.ndarray,
    X_new: np.ndarray,
    m0: np.ndarray,
    S0: np.ndarray,
    noise_var: float,
) -> tuple:
    A = X_new @ S0 @ X_new.T + noise_var * np.eye(len(X_new))
    B = X @ S0 @ X.T + noise_var * np.eye(len(X))
    C = X_new @ S0 @ X.T
    gain = C @ np.linalg.inv(B)
    mean = X_new @ m0 + gain @ (y - X @ m0)
    variance = np.diag(A - gain @ C.T)
    return mean, variance


def inputs(draw: Draw) -> tuple:
    N, D = draw.count(), 1 + draw.count(least=0) // 2
    X, X_new = (draw.numbers(rows, D, low=-2, high=2) for rows in (N, draw.count()))
    m0, S0 = draw.numbers(D), covariance_matrix(draw, D)
    return X, draw.numbers(N), X_new, m0, S0, draw.choice([0.25, 0.5, 1.0, 2.0])


exercise = Exercise(
    bayes_predict,
    reference=regression.bayes_predict,
    inputs=inputs,
    may_use=[probability.condition_gaussian],
    hints=[
        "Write down a, b, A, B and C for the joint Gaussian of the new and the observed values.",
        "A and B both have noise on their diagonals. C has none.",
        "Condition on y, and return the mean and the diagonal of the covariance.",
    ],
    mistakes=[
        shared.NOISE_OMITTED,
        Mistake(
            "m0 ignored",
            "You took the prior mean as 0; it gives a = X_new @ m0 and b = X @ m0.",
            [{"    A =": "    m0 = 0 * m0\n    A ="}, {"(y - X @ m0)": "y"}, {"X_new @ m0 + ": ""}],
        ),
        shared.DEVIATION,
        shared.WHOLE_COVARIANCE,
    ],
)
