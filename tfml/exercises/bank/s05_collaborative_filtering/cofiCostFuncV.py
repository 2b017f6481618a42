"""The same cost in TensorFlow, so that a tape can differentiate it."""

from typing import Any

import numpy as np

from tfml import recommend
from tfml.backend import tf
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.gradients import GRADIENT_CUT, cofi_value_and_gradients
from tfml.exercises.bank.ratings import HALF_MISSING, draw_lambda, draw_parameters, draw_ratings
from tfml.exercises.declaration import Exercise


def cofiCostFuncV(
    X: tf.Variable,
    W: tf.Variable,
    b: tf.Variable,
    Ynorm: np.ndarray,
    R: np.ndarray,
    num_users: int,
    num_movies: int,
    lambda_: float,
) -> tf.Tensor:
    errors = (tf.matmul(X, tf.transpose(W)) + b - Ynorm) * R
    penalty = tf.reduce_sum(W**2) + tf.reduce_sum(X**2)
    return tf.reduce_sum(errors**2) / 2 + lambda_ / 2 * penalty


def inputs(draw: Draw) -> tuple:
    Ynorm, R = draw_ratings(draw, lowest=-2, highest=2)
    return *draw_parameters(draw, *R.shape), Ynorm, R, *R.shape[::-1], draw_lambda(draw)


def has_right_value(got: dict, *arguments: Any) -> bool:
    return np.ndim(got["J"]) == 0 and np.isclose(got["J"], recommend.cofiCostFuncV(*arguments))


exercise = Exercise(
    cofiCostFuncV,
    reference=recommend.cofiCostFuncV,
    inputs=inputs,
    observe=cofi_value_and_gradients,
    trials=16,
    hints=[
        "tf.matmul(X, tf.transpose(W)) + b is every prediction at once, as (films, users).",
        "Subtract Ynorm and multiply by R, so that the unrated entries become 0.",
        "Add up squares with tf.reduce_sum. The tape cannot follow np.sum, or any np function.",
    ],
    mistakes=[
        Mistake(
            "NumPy cuts the gradient",
            GRADIENT_CUT,
            [{"tf.reduce_sum(errors": "np.sum(errors"}, {"tf.reduce_sum(W": "np.sum(W"}],
            recognise=has_right_value,
        ),
        Mistake(
            "mean for sum",
            "You averaged where this cost adds up; use tf.reduce_sum, and divide by no count.",
            [
                {"sum(errors": "mean(errors"},
                {"sum(errors": "mean(errors", "sum(W": "mean(W", "sum(X": "mean(X"},
                {"(errors**2)": "(errors**2) / R.sum()"},
            ],
        ),
        Mistake(
            "Y > 0 as mask",
            "You read what is rated from Ynorm, where a rating can be 0 or less; use R.",
            [{" * R": " * (Ynorm > 0)"}, {" * R": " * (Ynorm != 0)"}],
        ),
        Mistake(
            "no mask",
            "You counted films that a user has not rated; multiply the errors by R.",
            {" * R": ""},
        ),
        HALF_MISSING,
        Mistake(
            "b penalised",
            "You penalised b as well; the penalty covers only W and X.",
            {"(X**2)": "(X**2) + tf.reduce_sum(b**2)"},
        ),
    ],
)
