"""The squared-exponential kernel."""

from tfml import regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s21_gaussian_processes import shared
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    A, B = shared.two_sets(draw)
    ell, sigma_f = draw.numbers(2, low=0.7, high=3).tolist()
    return A, B, ell, sigma_f


exercise = Exercise(
    regression.se_kernel,
    inputs=inputs,
    hints=[
        "You need the squared distance from every row of A to every row of B.",
        "A[:, None] - B has shape (N, P, D). Square it, and add along the last axis.",
    ],
    mistakes=[
        shared.unsquared_length({"A / ell, B / ell": "A / ell**0.5, B / ell**0.5"}),
        Mistake(
            "factor 2",
            "The exponent is off by a factor of 2; divide by 2 ell**2.",
            [{"-0.5 * ": "-"}, {"-0.5 * ": "-0.25 * "}, {"-0.5 * ": "-2 * "}],
        ),
        shared.UNSQUARED_HEIGHT,
        Mistake(
            "distance not squared",
            "You used the distance; the formula has its square.",
            {"* squared_distances": "* np.sqrt(squared_distances) / ell"},
        ),
    ],
)
