"""Mean normalisation."""

import numpy as np

from tfml import recommend
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.ratings import draw_ratings
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple | None:
    Y, R = draw_ratings(draw)
    return (Y, R) if R.any(axis=0).all() and R.any(axis=1).all() else None


def right_where_rated(got: tuple, Y: np.ndarray, R: np.ndarray) -> bool:
    rated, right = R.any(axis=1), recommend.normalize_ratings(Y, R)
    return all(
        np.allclose(a[rated], b[rated]) and np.all(np.isnan(a[~rated]) | (a[~rated] == 0))
        for a, b in zip(got, right, strict=True)
    )


exercise = Exercise(
    recommend.normalize_ratings,
    inputs=inputs,
    edge_cases=[(np.array([[4.0, 2.0], [0.0, 0.0]]), np.array([[1.0, 1.0], [0.0, 0.0]]))],
    hints=[
        "A film is a row. Its mean is the sum of its ratings over how many it has, which R tells.",
        "keepdims=True keeps the (films, 1) shape, so that Y - Ymean works row by row.",
        "Multiply by R to put the unrated entries back to 0. np.maximum(counts, 1) avoids 0/0.",
    ],
    mistakes=[
        Mistake(
            "unrated counted",
            "You counted unrated entries as ratings of 0; divide by the number of real ratings.",
            {"np.maximum(counts, 1)": "Y.shape[1]"},
        ),
        Mistake(
            "per user",
            "You took each user's mean; the notes take each film's, along its row.",
            {"R, axis=1": "R, axis=0", "Y, axis=1": "Y, axis=0"},
            recognise=lambda got, Y, R: np.allclose(np.ravel(got[1]), Y.sum(0) / R.sum(0)),
        ),
        Mistake(
            "unrated shifted",
            "You took the mean off the unrated entries too; they stay 0.",
            {"np.where(R, Y - Ymean, 0)": "Y - Ymean"},
        ),
        Mistake(
            "Y > 0 as mask",
            "You took a 0 in Y to mean unrated, but a rating can be 0; only R says what is rated.",
            [{"np.sum(R,": "np.sum(Y > 0,"}, {"    counts": "    R = Y > 0\n    counts"}],
        ),
        Mistake(
            "0/0",
            "You divide 0 by 0 for a film that nobody has rated; give it a mean of 0.",
            {"np.maximum(counts, 1)": "counts"},
            recognise=right_where_rated,
            error="ZeroDivisionError",
        ),
    ],
)
