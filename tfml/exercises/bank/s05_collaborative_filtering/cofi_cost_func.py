"""The collaborative filter's cost, in NumPy."""

from tfml import recommend
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.ratings import (
    b_dropped,
    draw_lambda,
    draw_parameters,
    draw_ratings,
    half_missing,
)
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    Y, R = draw_ratings(draw)
    return *draw_parameters(draw, *Y.shape), Y, R, draw_lambda(draw)


exercise = Exercise(
    recommend.cofi_cost_func,
    inputs=inputs,
    integers=False,  # X, W and b are learned, and so never whole numbers.
    hints=[
        "User j's prediction for film i is np.dot(W[j], X[i]) + b[0, j].",
        "Add the squared errors where R[i, j] is 1, and halve the total.",
        "Then add the penalty once, after any loops: lambda_ / 2 times the squares of W and X.",
    ],
    mistakes=[
        Mistake(
            "no mask",
            "You counted films that a user has not rated; use only the entries where R is 1.",
            {"argwhere(R)": "ndindex(R.shape)"},
        ),
        Mistake(
            "Y > 0 as mask",
            "You took a 0 in Y to mean unrated, but a rating can be 0; only R says what is rated.",
            {"argwhere(R)": "argwhere(Y > 0)"},
        ),
        Mistake(
            "penalty inside loop",
            "You added the whole penalty on every turn of a loop; add it once, after the loops.",
            [
                {"+ penalty": f"+ penalty * {turns}"}
                for turns in ("len(W)", "len(X)", "R.size", "R.sum()")
            ],
        ),
        half_missing("** 2"),
        Mistake(
            "halved twice",
            "You halved a part twice: the squared errors and the penalty each get one 1/2.",
            [{"lambda_ / 2": "lambda_ / 4"}, {"** 2 / 2": "** 2 / 4"}],
        ),
        Mistake(
            "halved inside loop",
            "You halved the running total on every turn of a loop; halve it once, after the loops.",
            [{"** 2 / 2": f"** 2 / 2.0 ** ({turns})"} for turns in ("len(W) - j", "len(X) - i")],
        ),
        Mistake(
            "b penalised",
            "You penalised b as well; the penalty covers only W and X.",
            {"np.sum(X**2)": "np.sum(X**2) + np.sum(b**2)"},
        ),
        Mistake(
            "penalty missing",
            "The penalty, or one of its two sums, is missing; it covers both W and X.",
            [{" + penalty": ""}, {" + np.sum(X**2)": ""}, {"np.sum(W**2) + ": ""}],
        ),
        b_dropped("b[0, j]"),
    ],
)
