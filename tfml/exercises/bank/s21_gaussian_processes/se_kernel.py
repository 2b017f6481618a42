"""The squared-exponential kernel."""

import numpy as np

from tfml import regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s21_gaussian_processes import shared
from tfml.exercises.declaration import Exercise


def se_kernel(A: np.ndarray, B: np.ndarray, ell: float, sigma_f: float) -> np.ndarray:
    gaps = A[:, None] - B  # (N, P, D)
    squared_distances = np.sum(gaps**2, axis=2)
    return sigma_f**2 * np.exp(-squared_distances / (2 * ell**2))


def inputs(draw: Draw) -> tuple:
    A, B = shared.two_sets(draw)
    ell, sigma_f = draw.numbers(2, low=0.7, high=3).tolist()
    return A, B, ell, sigma_f


exercise = Exercise(
    se_kernel,
    reference=regression.se_kernel,
    inputs=inputs,
    hints=[
        "You need the squared distance from every row of A to every row of B.",
        "A[:, None] - B has shape (N, P, D). Square it, and add along the last axis.",
    ],
    mistakes=[
        shared.UNSQUARED_LENGTH,
        Mistake(
            "factor 2",
            "The exponent is off by a factor of 2; divide by 2 ell**2.",
            [{"(2 * ": "("}, {"(2 * ": "(4 * "}, {"(2 * ": "(0.5 * "}],
        ),
        shared.UNSQUARED_HEIGHT,
        Mistake(
            "distance not squared",
            "You used the distance; the formula has its square.",
            {"-squared_distances": "-np.sqrt(squared_distances)"},
        ),
    ],
)
