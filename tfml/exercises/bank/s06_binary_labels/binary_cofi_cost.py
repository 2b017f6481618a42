"""The collaborative filter's cost for likes and dislikes."""

from typing import Any

import numpy as np

from tfml import recommend
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.gradients import GRADIENT_CUT, cofi_value_and_gradients
from tfml.exercises.bank.ratings import draw_lambda, draw_parameters, draw_ratings
from tfml.exercises.declaration import Exercise


def loss_from_logs(log_f: str, log_rest: str, signs: str = "--") -> dict[str, str]:
    """An edit to the notes' form of the loss, with these in place of log f and log(1 - f)."""
    loss = f"{signs[0]}Y * tf.math.{log_f} {signs[1]} (1 - Y) * tf.math.{log_rest}"
    return {"tf.math.softplus(z) - Y * z": loss}


def inputs(draw: Draw) -> tuple | None:
    Y, R = draw_ratings(draw, highest=1)
    X, W, b = draw_parameters(draw, len(Y), Y.shape[1], reach=1)
    # A right formula with |z| in it has no slope at exactly 0.
    return (X, W, b, Y, R, draw_lambda(draw)) if np.abs(X @ W.T + b).min() > 1e-9 else None


def has_right_value(got: dict, *arguments: Any) -> bool:
    return np.ndim(got["J"]) == 0 and np.isclose(got["J"], recommend.binary_cofi_cost(*arguments))


def right_unless_sure(got: dict, X: np.ndarray, W: np.ndarray, b: np.ndarray, *rest: Any) -> bool:
    if np.abs(X @ W.T + b).max() > 30:
        return True
    right = cofi_value_and_gradients(recommend.binary_cofi_cost, X, W, b, *rest)
    return all(np.allclose(got[key], right[key], 1e-4, 1e-5) for key in right)


exercise = Exercise(
    recommend.binary_cofi_cost,
    inputs=inputs,
    # Sure and wrong, each way round.
    edge_cases=[
        (*np.array([30.0, w, 0, y, 1]).reshape(5, 1, 1), 0.0) for w, y in [(30, 0), (-30, 1)]
    ],
    observe=cofi_value_and_gradients,
    trials=16,
    hints=[
        "Work out z = X W^T + b for every pair, as for star ratings.",
        "The loss is -y log g(z) - (1 - y) log(1 - g(z)). Multiply it by R before you add up.",
        "For a large z, g(z) rounds to 1 and log(1 - g) is -inf. Use tf.math.log_sigmoid(-z).",
    ],
    mistakes=[
        Mistake(
            "unseen as dislike",
            "You counted items that a user never saw as dislikes; multiply the losses by R.",
            {"R * loss": "loss"},
        ),
        Mistake(
            "no sigmoid",
            "You took the log of z itself; the sigmoid must first turn z into a probability.",
            loss_from_logs("log(z)", "log(1 - z)"),
        ),
        Mistake(
            "sign",
            "A minus sign is lost: each term of the loss is minus a log, and so never negative.",
            [loss_from_logs("log_sigmoid(z)", "log_sigmoid(-z)", s) for s in ("++", "+-", "-+")],
        ),
        Mistake(
            "log 0",
            "When the model is very sure, your sigmoid rounds to 0 or 1 before its log is taken; "
            "work from z, with tf.math.log_sigmoid.",
            loss_from_logs("log(tf.sigmoid(z))", "log(1 - tf.sigmoid(z))"),
            recognise=right_unless_sure,
        ),
        Mistake(
            "NumPy cuts the gradient",
            GRADIENT_CUT,
            {"tf.reduce_sum(R": "np.sum(R"},
            recognise=has_right_value,
        ),
        Mistake(
            "mean for sum",
            "You averaged the losses; this cost adds them up.",
            [{"sum(R": "mean(R"}, {"(R * loss)": "(R * loss) / R.sum()"}],
        ),
        Mistake(
            "penalty missing",
            "You left out the penalty, and without it the weights grow for ever.",
            {" + lambda_ / 2 * squares": ""},
        ),
    ],
)
