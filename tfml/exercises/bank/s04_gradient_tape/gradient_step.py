"""One step of gradient descent, with the derivative from a GradientTape."""

from collections.abc import Callable

from tfml import autodiff
from tfml.backend import tf
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple | None:
    w, x, y = draw.numbers(3).tolist()
    return (w, x, y, draw.choice([0.01, 0.1, 0.25])) if abs(x * (w * x - y)) > 0.5 else None


def weight_afterwards(function: Callable, w: float, x: float, y: float, alpha: float) -> dict:
    variable = tf.Variable(w)
    function(variable, x, y, alpha)
    return {"w afterwards": variable}


exercise = Exercise(
    autodiff.gradient_step,
    inputs=inputs,
    observe=weight_afterwards,
    changes=["w"],
    trials=20,
    hints=[
        "Work out the cost inside `with tf.GradientTape() as tape:`, so that the tape records it.",
        "After the block, tape.gradient(costJ, w) is dJ/dw.",
        "A Variable is changed by its own methods: w.assign_add(change).",
    ],
    mistakes=[
        Mistake(
            "ascent",
            "You stepped up the slope, so the cost rises; subtract alpha * dJ/dw.",
            {"-alpha": "alpha"},
        ),
        Mistake(
            "cost outside the tape",
            "The tape gave None for the gradient: work out all of the cost, from w itself, "
            "inside the `with` block.",
            {"        costJ": "    costJ"},
            error="operand.*NoneType|None values not supported|convert a value .None",
        ),
        Mistake(
            "Variable rebound",
            "The Variable did not move: `w = w - ...` only renames, so use w.assign_add(...).",
            {"w.assign_add(-alpha * dJdw)": "w = w - alpha * dJdw"},
        ),
        Mistake(
            "cost halved",
            "Your step is half as long as it should be: this cost has no 1/2 in front.",
            {"** 2": "** 2 / 2"},
        ),
    ],
)
