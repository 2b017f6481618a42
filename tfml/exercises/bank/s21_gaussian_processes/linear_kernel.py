"""The linear kernel."""

from tfml import regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s21_gaussian_processes import shared
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    A, B = shared.two_sets(draw)
    return A, B, float(draw.numbers(low=-2, high=2)), float(draw.numbers(low=0.7, high=3))


exercise = Exercise(
    regression.linear_kernel,
    inputs=inputs,
    hints=[
        "Take c off both A and B first.",
        "One matrix product gives every row's dot product with every row: (N, D) @ (D, P).",
    ],
    mistakes=[
        Mistake(
            "c ignored",
            "You left c out; it comes off both points, so that every line is 0 at c.",
            [{"(A - c)": "A", "(B - c)": "B"}, {"(A - c)": "A"}, {"(B - c)": "B"}],
        ),
        shared.UNSQUARED_HEIGHT,
    ],
)
