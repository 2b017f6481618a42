"""A new user's parameters, with the films' features held fixed."""

from tfml import recommend
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple | None:
    films = draw.count(least=2)
    X, r = draw.numbers(films, draw.count(), low=-2, high=2), draw.flags(films, chance=0.7)
    y, Ymean = draw.numbers(films, low=0, high=5) * r, draw.numbers(films, 1, low=1, high=5)
    return (X, y, r, Ymean, draw.choice([0.5, 1.0, 3.0])) if r.any() else None


exercise = Exercise(
    recommend.fold_in_user,
    inputs=inputs,
    integers=False,  # X is learned, and so never whole numbers.
    hints=[
        "Keep only the rated films. Their targets are y - Ymean[:, 0].",
        "Give X a last column of ones, and call that A. Then A @ theta predicts, with b last.",
        "Solve (A.T @ A + D) theta = A.T @ target. D is diagonal: lambda_ for each w, 0 for b.",
    ],
    mistakes=[
        Mistake(
            "unrated used",
            "You fitted the unrated films too; keep only the rows where r is 1.",
            [{"A.T * r": "A.T"}, {"A.T * r": "A.T", "@ target": "@ (target * r)"}],
        ),
        Mistake(
            "uncentred",
            "You fitted the raw ratings; X was learned on ratings minus Ymean, so subtract it.",
            {"y - np.ravel(Ymean)": "y"},
        ),
        Mistake(
            "bias penalised",
            "You penalised b as well; its entry on the diagonal is 0.",
            {"+ [lambda_b]": "+ [lambda_]"},
        ),
    ],
)
