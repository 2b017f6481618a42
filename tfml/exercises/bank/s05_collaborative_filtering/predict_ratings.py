"""Every user's predicted rating of every film."""

from tfml import recommend
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.ratings import b_dropped, draw_parameters
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    films = draw.count()
    return *draw_parameters(draw, films, draw.count()), draw.numbers(films, 1, low=1, high=5)


exercise = Exercise(
    recommend.predict_ratings,
    inputs=inputs,
    integers=False,  # X, W and b are learned, and so never whole numbers.
    hints=[
        "Entry (i, j) is np.dot(W[j], X[i]) + b[0, j] + Ymean[i, 0].",
        "X @ W.T gives all the dot products. b is a row and Ymean a column, so both broadcast.",
    ],
    mistakes=[
        Mistake(
            "mean not restored",
            "You did not add Ymean back, so these are normalised ratings, not stars.",
            {" + Ymean": ""},
        ),
        b_dropped("b"),
        Mistake(
            "transposed",
            "Your rows are users; in the course, rows are films and columns are users.",
            {"X @ W.T + b + Ymean": "(X @ W.T + b + Ymean).T"},
        ),
    ],
)
