"""The body of the notes' Adam loop: record, differentiate, update."""

from collections.abc import Callable

from tfml import autodiff
from tfml.backend import keras, tf
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple | None:
    w, b, x, y = draw.numbers(4).tolist()
    optimizer = "SGD" if draw.size < 4 else "Adam"
    moves = abs(x) > 1 and abs(w * x + b - y) > 0.5
    return (w, b, x, y, optimizer, draw.choice([0.01, 0.1])) if moves else None


def one_step(
    function: Callable, w: float, b: float, x: float, y: float, optimizer: str, alpha: float
) -> dict:
    """The cost is (wx + b - y)², so that a step of SGD can be worked by hand."""
    weight, bias = tf.Variable(w), tf.Variable(b)
    stepper = getattr(keras.optimizers, optimizer)(alpha)
    result = function(lambda: (weight * x + bias - y) ** 2, [weight, bias], stepper)
    return {"result": result, "w afterwards": weight, "b afterwards": bias}


exercise = Exercise(
    autodiff.optimizer_step,
    inputs=inputs,
    observe=one_step,
    changes=["variables"],
    trials=6,
    hints=[
        "Call cost() inside `with tf.GradientTape() as tape:`, and keep its value.",
        "Given a list of Variables, tape.gradient returns a list of gradients in the same order.",
        "optimizer.apply_gradients takes (gradient, variable) pairs: zip(grads, variables).",
    ],
    mistakes=[
        Mistake(
            "cost outside the tape",
            "The tape found no gradient: call cost() inside the `with` block.",
            {"        cost_value": "        pass\n    cost_value"},
            error="No gradients provided",
        ),
        Mistake(
            "nothing applied",
            "No Variable moved: hand the gradients to optimizer.apply_gradients.",
            {"optimizer.apply_gradients(": "list("},
        ),
        Mistake(
            "optimizer ignored",
            "You took a plain gradient step yourself; let the optimizer choose the step.",
            {
                "optimizer.apply_gradients(zip(grads, variables, strict=True))": (
                    "[v.assign_sub(optimizer.learning_rate * g) for g, v in zip(grads, variables)]"
                )
            },
        ),
        Mistake(
            "cost after the step",
            "You worked the cost out again after the step; return the one that the tape recorded.",
            {"return cost_value": "return cost()"},
        ),
    ],
)
