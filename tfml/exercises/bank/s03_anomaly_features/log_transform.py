"""Pulling in a long tail, in the same way for the training set and for new examples."""

from tfml import anomaly
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    X_train = draw.numbers(draw.count(least=2), draw.count())
    above_the_lowest = draw.numbers(draw.count(), X_train.shape[1], low=0, high=9)
    return X_train, X_train.min(axis=0) + above_the_lowest


exercise = Exercise(
    anomaly.log_transform,
    inputs=inputs,
    hints=[
        "log(x + c) is 0 where x + c is 1. So c is 1 less the feature's lowest training value.",
        "np.min(X_train, axis=0) has one number for each feature. X only goes through the formula.",
    ],
    mistakes=[
        Mistake(
            "c from X",
            "You took c from X, so one patient would get different values in different batches; "
            "take it from X_train.",
            {"np.min(X_train": "np.min(X"},
        ),
        Mistake(
            "no axis",
            "You used one c for all the features; each has its own, with axis=0.",
            {", axis=0": ""},
        ),
        Mistake(
            "c fixed at 1",
            "You always add 1; c must also take off the feature's lowest training value.",
            {"X + c": "X + 1"},
        ),
        Mistake(
            "1 missing",
            "Your lowest value goes to log 0, which does not exist; add 1 to c.",
            {"1 - np": "-np"},
        ),
    ],
)
