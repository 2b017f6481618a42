"""Each feature's mean and variance."""

import numpy as np

from tfml import anomaly
from tfml.exercises import Mistake
from tfml.exercises.declaration import Exercise

exercise = Exercise(
    anomaly.estimate_gaussian,
    inputs=lambda draw: (draw.numbers(draw.count(least=2), draw.count()),),
    hints=[
        "Each column of X is a feature. You need one mean and one variance for each column.",
        "np.sum(X, axis=0) adds down the rows, and leaves one number for each column.",
        "X - mu takes each column's mean off that column. Square it, add down, and divide by m.",
    ],
    mistakes=[
        Mistake(
            "m - 1",
            "You divided by m - 1; the course divides by m.",
            {"2, axis=0) / m": "2, axis=0) / (m - 1)"},
        ),
        Mistake(
            "deviation for variance",
            "You returned the standard deviation; the variance is its square.",
            {"return mu, var": "return mu, np.sqrt(var)"},
        ),
        Mistake(
            "wrong axis",
            "You averaged along each example; average down each feature, with axis=0.",
            {"    m = ": "    X = X.T\n    m = "},
        ),
        Mistake(
            "no axis",
            "You pooled all the features into one; axis=0 keeps them apart.",
            {"    m = ": "    X = X.ravel()\n    m = "},
        ),
        Mistake(
            "pair swapped",
            "You returned (var, mu); the order is (mu, var).",
            {"mu, var": "var, mu"},
        ),
        Mistake(
            "median",
            "You took the median for mu; the Gaussian's centre is the mean.",
            [
                {"np.sum(X, axis=0) / m": "np.median(X, axis=0)"},
                lambda X: (np.median(X, axis=0), np.var(X, axis=0)),
            ],
        ),
    ],
)
