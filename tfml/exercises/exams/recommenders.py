"""Questions on collaborative filtering. The lecture functions give each answer."""

import numpy as np

from tfml import recommend
from tfml.exercises.exams.question import Part, Question, added


def mean_normalisation(rng: np.random.Generator) -> Question:
    R = np.array([[1, 1, 1, 0], rng.permutation([1, 0, 1, 1])])
    Y = rng.integers(1, 6, size=R.shape) * R
    Ynorm, Ymean = recommend.normalize_ratings(Y, R)
    w, x, b = (rng.integers([-9, 2, -4], [10, 10, 5]) / 10).tolist()
    prediction = recommend.predict_ratings([[x]], [[w]], [[b]], Ymean[:1]).item()
    newcomer = recommend.predict_ratings([[x]], [[0]], [[0]], Ymean[1:]).item()
    as_zero = "You counted the missing rating as a 0."
    mean = Part(
        "the mean that is taken off movie 1's ratings",
        Ymean[0, 0],
        "the sum of its ratings / the number of its ratings",
        f"({added(Y[0, :3])}) / 3",
        {as_zero: Y[0].mean()},
    )
    normalised = Part(
        "user 1's rating of movie 1 after mean normalisation",
        Ynorm[0, 0],
        "the rating - the movie's mean",
        f"{Y[0, 0]} - {Y[0].sum()} / 3",
        {
            "You subtracted the rating from the mean.": -Ynorm[0, 0],
            "You used the user's mean; use the movie's.": Y[0, 0] - Y[:, 0].sum() / R[:, 0].sum(),
        },
        (f"{Y[0, 0]} - a",),
    )
    predicted = Part(
        f"user 4's predicted rating of movie 1, if training gives w = {w}, x = {x} and b = {b}",
        prediction,
        "w x + b + the movie's mean",
        f"{w} * {x} + ({b}) + {Y[0].sum()} / 3",
        {"You did not add the mean back.": w * x + b, "You left out b.": prediction - b},
        (f"{w} * {x} + {b} + a",),
    )
    new_user = Part(
        "the predicted rating of movie 2 for a new user, whose w and b are 0",
        newcomer,
        "0 + the movie's mean",
        f"({added(Y[1, R[1] == 1])}) / 3",
        {as_zero: Y[1].mean()},
    )
    text = "A model is trained on these ratings, with mean normalisation. A ? means not rated.\n"
    text += _table(Y)
    return Question("Mean normalisation", text, (mean, normalised, predicted, new_user))


def collaborative_cost(rng: np.random.Generator) -> Question:
    R = rng.permutation([1, 1, 1, 0]).reshape(2, 2)
    Y = rng.integers(1, 6, size=R.shape) * R
    X, W, b = rng.integers(0, 3, (2, 2)), rng.integers(0, 3, (2, 2)), rng.integers(0, 3, (1, 2))
    lambda_ = float(rng.choice([0.2, 0.5, 1.5, 2, 3]))
    predictions = recommend.predict_ratings(X, W, b, np.zeros((2, 1)))
    fit, J = (recommend.cofi_cost_func(X, W, b, Y, R, each) for each in (0, lambda_))
    rated = np.argwhere(R)
    (i, j), w_squares, x_squares = rated[0], np.sum(W**2), np.sum(X**2)
    errors = [f"({predictions[m, u]:g} - {Y[m, u]})**2" for m, u in rated]
    predicted = Part(
        f"user {j + 1}'s predicted rating of movie {i + 1}",
        predictions[i, j],
        "w . x + b",
        f"{W[j, 0]} * {X[i, 0]} + {W[j, 1]} * {X[i, 1]} + {b[0, j]}",
        {"You left out b.": W[j] @ X[i]},
    )
    unpenalised = Part(
        "the cost J when lambda = 0",
        fit,
        "half the sum of (prediction - rating)**2, over the ratings that were given",
        f"({added(errors)}) / 2",
        {
            "You left out the half.": 2 * fit,
            "You counted the missing rating as a 0.": np.sum((predictions - Y) ** 2) / 2,
            "You divided by the number of ratings; this cost is a sum.": fit / 3,
        },
    )
    penalised = Part(
        f"the cost J when lambda = {lambda_:g}",
        J,
        "that cost + (lambda / 2) (the sum of every w**2 + the sum of every x**2)",
        f"{fit:g} + {lambda_:g} / 2 * ({w_squares} + {x_squares})",
        {
            "You left the movies' x out of the penalty.": fit + lambda_ / 2 * w_squares,
            "You penalised b as well.": J + lambda_ / 2 * np.sum(b**2),
            "You left out the penalty's half.": 2 * J - fit,
        },
        (f"b + {lambda_} / 2 * {w_squares + x_squares}",),
    )
    lines = [
        "These ratings are used as they stand, with no mean normalisation.",
        _table(Y),
        *(f"Movie {n + 1} has x = {tuple(X[n].tolist())}." for n in range(2)),
        *(f"User {n + 1} has w = {tuple(W[n].tolist())} and b = {b[0, n]}." for n in range(2)),
    ]
    return Question("Collaborative cost", "\n".join(lines), (predicted, unpenalised, penalised))


def _table(Y: np.ndarray) -> str:
    heading = " " * 7 + "".join(f"  user {j + 1}" for j in range(Y.shape[1]))
    rows = (f"movie {i + 1}" + "".join(f"{y or '?':>8}" for y in row) for i, row in enumerate(Y))
    return "\n".join([heading, *rows])
