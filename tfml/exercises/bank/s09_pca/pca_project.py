"""From the original features to the new coordinates."""

from tfml import pca
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s09_pca.axes import some_axes
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    U = some_axes(draw)
    return draw.numbers(draw.count(), len(U)), U, draw.numbers(len(U))


exercise = Exercise(
    pca.pca_project,
    inputs=inputs,
    hints=[
        "Each coordinate is the dot product of x - mean with one axis, a column of U.",
        "The examples are the rows of X, so U goes on the right: (m, n) @ (n, k) is (m, k).",
    ],
    mistakes=[
        Mistake(
            "uncentred",
            "You did not subtract the mean; the axes pass through it, not through 0.",
            {"(X - mean)": "X"},
        ),
        Mistake(
            "own mean",
            "You subtracted the mean of X; use the given one, from which the axes were found.",
            {"X - mean": "X - X.mean(axis=0)"},
        ),
        Mistake(
            "transposed",
            "Your examples are columns; Z has a row for each, so that it is (m, k).",
            {"(X - mean) @ U": "U.T @ (X - mean).T"},
        ),
    ],
)
