"""Three scores for a detector's flags."""

import numpy as np

from tfml import anomaly
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple | None:
    y, flagged = draw.flags(2, draw.count(least=2) + draw.size)
    return (y, flagged == 1) if np.any(y & flagged) else None


def right_or_nan(got: tuple, y: np.ndarray, flagged: np.ndarray) -> bool:
    right = np.array(anomaly.precision_recall_f1(y, flagged))
    return bool(np.all(np.isclose(got, right) | (np.isnan(got) & (right == 0))))


exercise = Exercise(
    anomaly.precision_recall_f1,
    inputs=inputs,
    edge_cases=[
        (np.array([1, 0]), np.array([False, False])),
        (np.array([1, 0]), np.array([False, True])),
        (np.array([0, 0]), np.array([False, True])),
    ],
    hints=[
        "Count three things: tp (flagged, y = 1), fp (flagged, y = 0) and fn (not flagged, y = 1).",
        "np.sum((flagged == 1) & (y == 0)) counts the false alarms. The brackets are needed.",
        "If tp is 0, all three scores are 0. Return them before you divide by anything.",
    ],
    mistakes=[
        Mistake(
            "fp and fn swapped",
            "Precision and recall have changed places: precision divides by all that you flagged.",
            {"    if tp": "    fp, fn = fn, fp\n    if tp"},
        ),
        Mistake(
            "arithmetic mean",
            "Your F1 is the plain average of precision and recall; F1 is 2PR / (P + R).",
            {"2 * precision * recall / (precision + recall)": "(precision + recall) / 2"},
        ),
        Mistake(
            "2 missing",
            "Your F1 is half of what it should be: the 2 in 2PR / (P + R) is missing.",
            {"2 * precision": "precision"},
        ),
        Mistake(
            "0/0",
            "You divide 0 by 0 when no anomaly is caught; the scores are then 0.",
            {"tp == 0": "False"},
            recognise=right_or_nan,
            error="ZeroDivisionError",
        ),
    ],
)
