"""The Minkowski distance between two points."""

from tfml.exercises import Mistake
from tfml.exercises.declaration import Exercise
from tfml.similarity import minkowski

exercise = Exercise(
    minkowski,
    inputs=lambda draw: (*draw.numbers(2, draw.count()), draw.choice([1, 2, 3, 4, 1.5, 2.5])),
    hints=[
        "Work from the inside out: difference, absolute value, power, sum, root.",
        "The q-th root is the power 1 / q. Put brackets around it: ** (1 / q).",
    ],
    mistakes=[
        Mistake(
            "no absolute value",
            "You left out the absolute value, so negative differences cancel positive ones.",
            {"np.abs(x - y)": "(x - y)"},
        ),
        Mistake("no root", "You did not take the q-th root of the sum.", {" ** (1 / q)": ""}),
        Mistake(
            "always square root",
            "You took the square root, whatever q is; the root must be the q-th.",
            {"(1 / q)": "0.5"},
        ),
        Mistake(
            "no brackets",
            "You wrote ** 1 / q, which divides the sum by q; write ** (1 / q).",
            {"(1 / q)": "1 / q"},
        ),
        Mistake(
            "summed first",
            "You added the differences before raising them to the power q; the power comes first.",
            {"gaps**q": "gaps.sum(keepdims=True) ** q"},
        ),
    ],
)
