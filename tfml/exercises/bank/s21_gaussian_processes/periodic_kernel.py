"""The periodic kernel."""

from tfml import regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s21_gaussian_processes import shared
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    A, B = shared.two_sets(draw)
    ell, sigma_f = draw.numbers(2, low=0.7, high=3).tolist()
    return A, B, ell, draw.choice([1.5, 2.5, 3.0, 4.0]), sigma_f


exercise = Exercise(
    regression.periodic_kernel,
    inputs=inputs,
    hints=[
        "Start from the gaps between every row of A and every row of B: A[:, None] - B.",
        "Take the sine of each column's gap separately. Square, and then add over the columns.",
    ],
    mistakes=[
        shared.unsquared_length({"ell**2": "ell"}),
        Mistake(
            "factor 2",
            "A factor of 2 is out of place; the exponent is -2 sin(pi gap / period)**2 / ell**2.",
            [{"-2 * ": "-"}, {"-2 * ": "-0.5 * "}, {"np.pi": "2 * np.pi"}],
        ),
        Mistake(
            "pi missing",
            "You left out pi, so your kernel does not repeat after one period.",
            {"np.pi * ": ""},
        ),
        shared.UNSQUARED_HEIGHT,
        Mistake(
            "sine of the distance",
            "You took the sine of the whole distance, which is no valid kernel; take one for "
            "each column.",
            {"* gaps /": "* np.linalg.norm(gaps, axis=2, keepdims=True) /"},
        ),
    ],
)
