"""The predictive distribution of a Gaussian process."""

from collections.abc import Callable

import numpy as np

from tfml import probability, regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s21_gaussian_processes import shared
from tfml.exercises.declaration import Exercise


def gp_predict(
    kernel: Callable, X: np.ndarray, y: np.ndarray, X_new: np.ndarray, noise_var: float
) -> tuple:
    A = kernel(X_new, X_new) + noise_var * np.eye(len(X_new))
    B = kernel(X, X) + noise_var * np.eye(len(X))
    C = kernel(X_new, X)
    gain = C @ np.linalg.inv(B)
    mean = gain @ y
    variance = np.diag(A - gain @ C.T)
    return mean, variance


def inputs(draw: Draw) -> tuple:
    D = 1 + draw.count(least=0) // 4
    X = np.unique(draw.numbers(draw.count(), D), axis=0)
    y, X_new = draw.numbers(len(X)), draw.numbers(draw.count(), D)
    return draw.choice([laplace, laplace_plus_linear]), X, y, X_new, draw.choice([0.25, 0.5, 2.0])


def laplace(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """A kernel whose matrices stay invertible, even for an answer that forgets the noise."""
    return np.exp(-np.abs(A[:, None] - B).sum(axis=2) / 4)


def laplace_plus_linear(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return laplace(A, B) + A @ B.T / 4


exercise = Exercise(
    gp_predict,
    reference=regression.gp_predict,
    inputs=inputs,
    may_use=[probability.condition_gaussian],
    hints=[
        "It is bayes_predict with a prior mean of 0, and the kernel in place of X @ S0 @ X.T.",
        "A and B both have noise on their diagonals. C = kernel(X_new, X) has none.",
        "Condition on y, and return the mean and the diagonal of the covariance.",
    ],
    mistakes=[
        Mistake(
            "no training noise",
            "You left the noise out of B, as if the training values were exact.",
            {" + noise_var * np.eye(len(X))": ""},
        ),
        Mistake(
            "noise on the cross block",
            "You added noise to C; a new point's noise is independent of the old points'.",
            [
                {"    gain =": "    C = C + noise_var * np.eye(*C.shape)\n    gain ="},
                {"kernel(X_new, X)\n": "kernel(X_new, X) + noise_var\n"},
            ],
        ),
        Mistake(
            "variance added",
            "You added to A; an observation can only shrink the variance.",
            {"A - gain": "A + gain"},
        ),
        shared.NOISE_OMITTED,
        shared.DEVIATION,
        shared.WHOLE_COVARIANCE,
    ],
)
