"""The threshold with the best F1."""

from collections.abc import Callable

import numpy as np

from tfml import anomaly
from tfml.exercises import Draw, Mistake, Note
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple | None:
    """Values far enough apart that the course's search in 1,000 steps finds the best cut too."""
    m = 2 * draw.count() + 1
    level = draw.rng.integers(1, 10 * draw.size, m)
    y_val = (draw.rng.random(m) < 0.8 - 0.07 * level / draw.size).astype(int)
    p_val = level / 100 if m < 7 else draw.choice([level / 100, level * 1e-9, level - 50.0])
    usable = y_val.any() and anomaly.select_threshold(y_val, p_val)[0] < p_val.max()
    return (y_val, p_val) if usable else None


def legible(function: Callable, y_val: np.ndarray, p_val: np.ndarray) -> object:
    """An epsilon a hair above a value of p would print as that value, so it moves to the next."""
    match result := function(y_val, p_val):
        case (float(epsilon), f1) if epsilon in np.nextafter(np.unique(p_val)[:-1], np.inf):
            return p_val[p_val >= epsilon].min(), f1
    return result


def earns(f1: float, y_val: np.ndarray, *ways_to_flag: np.ndarray) -> bool:
    return any(np.isclose(f1, anomaly.precision_recall_f1(y_val, way)[2]) for way in ways_to_flag)


def equally_good(got: tuple, expected: tuple, y_val: np.ndarray, p_val: np.ndarray) -> bool:
    epsilon, f1 = got
    return bool(np.isclose(f1, expected[1])) and earns(f1, y_val, p_val < epsilon)


def is_best(f1: float, y_val: np.ndarray, p_val: np.ndarray) -> bool:
    return bool(np.isclose(f1, anomaly.select_threshold(y_val, p_val)[1]))


def flags_high(got: tuple, y_val: np.ndarray, p_val: np.ndarray) -> bool:
    epsilon, f1 = got
    if f1 == 0:  # No epsilon was ever kept, which fits only if none could catch anything.
        return not y_val[p_val > p_val.min()].any()
    return earns(f1, y_val, p_val > epsilon, p_val >= epsilon)


CUTS = "np.nextafter(anomalies, np.inf)"

exercise = Exercise(
    anomaly.select_threshold,
    inputs=inputs,
    observe=legible,
    agree=equally_good,
    trials=30,
    may_use=[anomaly.precision_recall_f1],
    hints=[
        "Try many values of epsilon. The flags change only where it passes a value in p_val.",
        "For each, flag p_val < epsilon, and count the true positives, false alarms and misses.",
        "Work out F1 (0 if nothing is caught). When it beats the best so far, remember both.",
    ],
    mistakes=[
        Mistake(
            "flags high p",
            "You flagged the examples above epsilon; an anomaly is improbable, so p < epsilon.",
            {CUTS: "anomalies", "tp = ": "tp = len(anomalies) - ", "fp = ": "fp = len(normal) - "},
            recognise=flags_high,
        ),
        Mistake(
            "accuracy",
            "You scored by accuracy, which is high even if a rare anomaly is never caught; use F1.",
            {"2 * tp / (2 * tp + fp + fn)": "1 - (fp + fn) / len(y_val)"},
            recognise=lambda got, y, p: np.isclose(got[1], np.mean((p < got[0]) == y)),
        ),
        Mistake(
            "returns last",
            "You returned the last epsilon that you tried, not the one with the best F1.",
            [{CUTS: "np.unique(p_val)", "np.argmax(f1)": "-1"}, {"epsilons[best]": "max(p_val)"}],
            recognise=lambda got, y, p: np.unique(p)[-2] < got[0] <= p.max() + np.ptp(p) / 100,
        ),
        Mistake(
            "pair swapped",
            "You returned (F1, epsilon); the order is (epsilon, F1).",
            {"epsilons[best]), float(f1[best]": "f1[best]), float(epsilons[best]"},
            recognise=lambda got, y, p: is_best(got[0], y, p) and earns(got[0], y, p < got[1]),
        ),
        Mistake(
            "<= for <",
            "You flagged p <= epsilon; the course flags p < epsilon, so your epsilon is too low.",
            {"epsilons[best]": "anomalies[best]"},
            recognise=lambda got, y, p: is_best(got[1], y, p) and earns(got[1], y, p <= got[0]),
        ),
    ],
    notes=[
        Note(
            "Your search steps over the best threshold when densities differ by many powers of "
            "ten, as the course's 1,000 even steps do. Trying each value of p_val never does.",
            lambda function: function(np.array([1, 0, 0]), np.array([1e-9, 1e-8, 1]))[1] < 0.99,
        )
    ],
)
