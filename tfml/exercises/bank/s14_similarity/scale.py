"""The three scalings, learned on training data."""

import numpy as np

from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise
from tfml.similarity import scale


def inputs(draw: Draw) -> tuple | None:
    n = draw.count()
    X_train, X = draw.numbers(draw.count(least=2), n), draw.numbers(draw.count(least=2), n)
    method = draw.choice(["min-max", "z-score", "max"])
    # Neither the right answer nor a mistaken one may have to divide by 0.
    divisors = np.ptp(X_train, axis=0) * np.ptp(X, axis=0) * X_train.max(axis=0)
    return (X_train, X, method) if divisors.all() else None


Z_SCORE = "mean_and_deviation(X_train)"
POOLED = "np.tile(X_train.reshape(-1, 1), X.shape[1])"
FIRST_LINE = '    if method == "min-max"'


def along_rows(X_train: np.ndarray, X: np.ndarray, method: str) -> np.ndarray:
    """With axis=1 and no keepdims, which runs only where the shapes happen to fit."""
    _, shift, spread = scale(X_train.T, X_train.T, method, with_statistics=True)
    return (X - shift) / spread


def along_rows_kept(X_train: np.ndarray, X: np.ndarray, method: str) -> np.ndarray:
    return scale(X_train.T, X.T, method).T


exercise = Exercise(
    scale,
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
            {Z_SCORE: "X_train.mean(axis=0), X_train.var(axis=0)"},
        ),
        Mistake(
            "wrong axis",
            "You took the statistics along each row; take them down each column, with axis=0.",
            [along_rows, along_rows_kept],
        ),
        Mistake(
            "no axis",
            "You pooled all the columns into one statistic; axis=0 keeps them apart.",
            {FIRST_LINE: f"    X_train = {POOLED}\n{FIRST_LINE}"},
        ),
        Mistake(
            "N - 1",
            "Your standard deviation divides by N - 1; the course divides by N.",
            {Z_SCORE: "X_train.mean(axis=0), X_train.std(axis=0, ddof=1)"},
        ),
        Mistake(
            "signed maximum",
            "Your max scaling ignores large negative values; use the largest absolute value.",
            {"np.abs(X_train)": "X_train"},
        ),
        Mistake(
            "maximum for range",
            "Your min-max scaling divides by the maximum; divide by the maximum less the minimum.",
            {" - shift\n": "\n"},
        ),
    ],
)
