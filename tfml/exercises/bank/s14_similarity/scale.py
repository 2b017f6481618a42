"""The three scalings, learned on training data."""

import numpy as np

from tfml import similarity
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def scale(X_train: np.ndarray, X: np.ndarray, method: str) -> np.ndarray:
    if method == "min-max":
        low, high = X_train.min(axis=0), X_train.max(axis=0)
        return (X - low) / (high - low)
    if method == "z-score":
        return (X - X_train.mean(axis=0)) / X_train.std(axis=0)
    return X / np.abs(X_train).max(axis=0)


def inputs(draw: Draw) -> tuple | None:
    n = draw.count()
    X_train, X = draw.numbers(draw.count(least=2), n), draw.numbers(draw.count(least=2), n)
    method = draw.choice(["min-max", "z-score", "max"])
    return (X_train, X, method) if np.ptp(X_train, axis=0).all() else None


FIRST_LINE = '    if method == "min-max"'


def along_rows(X_train: np.ndarray, X: np.ndarray, method: str) -> np.ndarray:
    """With axis=1 and no keepdims, which runs only where the shapes happen to fit."""
    return scale(X_train.T, X, method)


def along_rows_kept(X_train: np.ndarray, X: np.ndarray, method: str) -> np.ndarray:
    return scale(X_train.T, X.T, method).T


exercise = Exercise(
    scale,
    reference=similarity.scale,
    inputs=inputs,
    trials=90,
    hints=[
        "Every statistic comes from X_train. X only goes through the formula.",
        "Each column has statistics of its own: pass axis=0 to min, max, mean and std.",
        "For max scaling, divide by np.abs(X_train).max(axis=0).",
    ],
    mistakes=[
        Mistake(
            "fitted on X",
            "You took the statistics from X; they must come from X_train.",
            {FIRST_LINE: f"    X_train = X\n{FIRST_LINE}"},
        ),
        Mistake(
            "variance for deviation",
            "Your z-score divides by the variance; it should divide by the standard deviation.",
            {"X_train.std": "X_train.var"},
        ),
        Mistake(
            "wrong axis",
            "You took the statistics along each row; take them down each column, with axis=0.",
            [along_rows, along_rows_kept],
        ),
        Mistake(
            "no axis",
            "You pooled all the columns into one statistic; axis=0 keeps them apart.",
            {FIRST_LINE: f"    X_train = X_train.ravel()\n{FIRST_LINE}"},
        ),
        Mistake(
            "N - 1",
            "Your standard deviation divides by N - 1; the course divides by N.",
            {"std(axis=0)": "std(axis=0, ddof=1)"},
        ),
        Mistake(
            "signed maximum",
            "Your max scaling ignores large negative values; use the largest absolute value.",
            {"np.abs(X_train)": "X_train"},
        ),
        Mistake(
            "maximum for range",
            "Your min-max scaling divides by the maximum; divide by the maximum less the minimum.",
            {"(high - low)": "high"},
        ),
    ],
)
