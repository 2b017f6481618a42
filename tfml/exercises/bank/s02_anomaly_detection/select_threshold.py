"""The threshold with the best F1."""

import numpy as np

from tfml import anomaly
from tfml.exercises import Draw, Mistake, Note
from tfml.exercises.declaration import Exercise


def select_threshold(y_val: np.ndarray, p_val: np.ndarray) -> tuple:
    best_epsilon, best_f1 = 0.0, 0.0
    for epsilon in np.unique(p_val):  # The flags change only where epsilon passes an example.
        flagged = p_val < epsilon
        tp = np.sum(flagged & (y_val == 1))
        f1 = 2 * tp / (np.sum(flagged) + np.sum(y_val))  # Equal to 2PR / (P + R), with no 0/0.
        if f1 > best_f1:
            best_epsilon, best_f1 = epsilon, f1
    return best_epsilon, best_f1


def inputs(draw: Draw) -> tuple | None:
    """Values far enough apart that the course's search in 1,000 steps finds the best cut too."""
    m = 2 * draw.count() + 1
    level = draw.rng.integers(1, 10 * draw.size, m)
    y_val = (draw.rng.random(m) < 0.8 - 0.07 * level / draw.size).astype(int)
    p_val = level / 100 if m < 7 else draw.choice([level / 100, level * 1e-9, level - 50.0])
    usable = y_val.any() and anomaly.select_threshold(y_val, p_val)[0] < p_val.max()
    return (y_val, p_val) if usable else None


def best_threshold(y_val: np.ndarray, p_val: np.ndarray) -> tuple:
    """The library's epsilon is a hair above a value of p, and would print as that value."""
    epsilon, f1 = anomaly.select_threshold(y_val, p_val)
    return p_val[p_val >= epsilon].min(), f1


def earns(f1: float, y_val: np.ndarray, *ways_to_flag: np.ndarray) -> bool:
    return any(np.isclose(f1, anomaly.precision_recall_f1(y_val, way).f1) for way in ways_to_flag)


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


exercise = Exercise(
    select_threshold,
    reference=best_threshold,
    inputs=inputs,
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
            {"p_val < epsilon": "p_val > epsilon"},
            recognise=flags_high,
        ),
        Mistake(
            "accuracy",
            "You scored by accuracy, which is high even if a rare anomaly is never caught; use F1.",
            {"2 * tp / (np.sum(flagged) + np.sum(y_val))": "np.mean(flagged == y_val)"},
            recognise=lambda got, y, p: np.isclose(got[1], np.mean((p < got[0]) == y)),
        ),
        Mistake(
            "returns last",
            "You returned the last epsilon that you tried, not the one with the best F1.",
            [{"f1 > best_f1": "True"}, {"return best_epsilon": "return epsilon"}],
            recognise=lambda got, y, p: np.unique(p)[-2] < got[0] <= p.max() + np.ptp(p) / 100,
        ),
        Mistake(
            "pair swapped",
            "You returned (F1, epsilon); the order is (epsilon, F1).",
            {"return best_epsilon, best_f1": "return best_f1, best_epsilon"},
            recognise=lambda got, y, p: is_best(got[0], y, p) and earns(got[0], y, p < got[1]),
        ),
        Mistake(
            "<= for <",
            "You flagged p <= epsilon; the course flags p < epsilon, so your epsilon is too low.",
            {"p_val < epsilon": "p_val <= epsilon"},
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
