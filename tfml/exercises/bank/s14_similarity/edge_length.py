"""How far a neighbourhood must reach in many dimensions."""

from tfml.exercises import Mistake
from tfml.exercises.declaration import Exercise
from tfml.similarity import edge_length

exercise = Exercise(
    edge_length,
    inputs=lambda draw: (float(draw.numbers(low=0.05, high=0.95)), draw.count()),
    hints=[
        "A cube with edge r has the volume r ** D, and the unit cube has the volume 1.",
        "Solve r ** D = fraction for r. The D-th root is the power 1 / D.",
    ],
    mistakes=[
        Mistake(
            "volume for edge",
            "You raised the fraction to the power D; the edge is its D-th root.",
            {"(1 / D)": "D"},
        ),
        Mistake(
            "no brackets",
            "You divided the fraction by D; for the root, write ** (1 / D) with its brackets.",
            {"(1 / D)": "1 / D"},
        ),
    ],
)
