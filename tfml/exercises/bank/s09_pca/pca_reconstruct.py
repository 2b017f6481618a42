"""From the new coordinates back to the original features."""

from tfml import pca
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s09_pca.axes import some_axes
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    U = some_axes(draw)
    return draw.numbers(draw.count(), U.shape[1]), U, draw.numbers(len(U))


exercise = Exercise(
    pca.pca_reconstruct,
    inputs=inputs,
    integers=False,  # Z and U are learned, and so never whole numbers.
    hints=[
        "A row of Z says how far to go along each axis, and each column of U is an axis.",
        "Z @ U.T is (m, n). It is measured from the mean, not from 0.",
    ],
    mistakes=[
        Mistake(
            "mean omitted",
            "You did not add the mean back, so your points are still centred on 0.",
            {"    X += mean\n": ""},
        ),
        Mistake(
            "mean subtracted",
            "You subtracted the mean; projecting took it off, so reconstructing adds it back.",
            {"+= mean": "-= mean"},
        ),
    ],
)
