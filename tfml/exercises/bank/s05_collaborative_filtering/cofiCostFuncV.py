"""The same cost in TensorFlow, so that a tape can differentiate it."""

from typing import Any

import numpy as np

from tfml import recommend
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.gradients import GRADIENT_CUT, cofi_value_and_gradients
from tfml.exercises.bank.ratings import draw_lambda, draw_parameters, draw_ratings, half_missing
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    Ynorm, R = draw_ratings(draw, lowest=-2, highest=2)
    return *draw_parameters(draw, *R.shape), Ynorm, R, *R.shape[::-1], draw_lambda(draw)


def has_right_value(got: dict, *arguments: Any) -> bool:
    return np.ndim(got["J"]) == 0 and np.isclose(got["J"], recommend.cofiCostFuncV(*arguments))


exercise = Exercise(
    recommend.cofiCostFuncV,
    inputs=inputs,
    observe=cofi_value_and_gradients,
    trials=16,
    hints=[
        "tf.matmul(X, tf.transpose(W)) + b is every prediction at once, as (films, users).",
        "Subtract Ynorm, square, and multiply by R, so that the unrated entries become 0.",
        "Add up squares with tf.reduce_sum. The tape cannot follow np.sum, or any np function.",
    ],
    mistakes=[
        Mistake(
            "NumPy cuts the gradient",
            GRADIENT_CUT,
            [{"tf.reduce_sum(R": "np.sum(R"}, {"tf.reduce_sum(tf.square(W": "np.sum(np.square(W"}],
            recognise=has_right_value,
        ),
        Mistake(
            "mean for sum",
            "You averaged where this cost adds up; use tf.reduce_sum, and divide by no count.",
            [
                {"sum(R": "mean(R"},
                {"sum(R": "mean(R"} | {f"sum(tf.square({v}": f"mean(tf.square({v}" for v in "WX"},
                {"(errors))": "(errors)) / R.sum()"},
            ],
        ),
        Mistake(
            "Y > 0 as mask",
            "You read what is rated from Ynorm, where a rating can be 0 or less; use R.",
            [{"R * ": "1.0 * (Ynorm > 0) * "}, {"R * ": "1.0 * (Ynorm != 0) * "}],
        ),
        Mistake(
            "no mask",
            "You counted films that a user has not rated; multiply the errors by R.",
            {"R * ": ""},
        ),
        half_missing("(errors))"),
        Mistake(
            "b penalised",
            "You penalised b as well; the penalty covers only W and X.",
            {"square(X))": "square(X)) + tf.reduce_sum(b**2)"},
        ),
    ],
)
