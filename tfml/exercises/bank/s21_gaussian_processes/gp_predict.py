"""The predictive distribution of a Gaussian process."""

import numpy as np

from tfml import regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s21_gaussian_processes import shared
from tfml.exercises.declaration import Exercise

CONDITION = "mean, variance = condition_gaussian(a, b, A, B, C, y)"
# A wrong C can make a variance negative, which condition_gaussian would raise to 0.
UNCLIPPED = "gain = C @ np.linalg.inv(B)\n    mean, variance = gain @ y, A - np.diag(gain @ C.T)"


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
    regression.gp_predict,
    inputs=inputs,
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
                {CONDITION: "C = C + noise_var * np.eye(*C.shape)\n    " + UNCLIPPED},
                {CONDITION: "C = C + noise_var\n    " + UNCLIPPED},
            ],
        ),
        Mistake(
            "variance added",
            "You added to A; an observation can only shrink the variance.",
            {"return mean, variance": "return mean, 2 * A - variance"},
        ),
        shared.NOISE_OMITTED,
        shared.DEVIATION,
        shared.whole_covariance("kernel_diagonal(kernel, X_new)", "kernel(X_new, X_new)"),
    ],
)
