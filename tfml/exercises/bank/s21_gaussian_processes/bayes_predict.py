"""The predictive distribution of Bayesian linear regression."""

from tfml import regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.distributions import covariance_matrix
from tfml.exercises.bank.s21_gaussian_processes import shared
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    N, D = draw.count(), 1 + draw.count(least=0) // 2
    X, X_new = (draw.numbers(rows, D, low=-2, high=2) for rows in (N, draw.count()))
    m0, S0 = draw.numbers(D), covariance_matrix(draw, D)
    return X, draw.numbers(N), X_new, m0, S0, draw.choice([0.25, 0.5, 1.0, 2.0])


exercise = Exercise(
    regression.bayes_predict,
    inputs=inputs,
    hints=[
        "Write down a, b, A, B and C for the joint Gaussian of the new and the observed values.",
        "A and B both have noise on their diagonals. C has none.",
        "Condition on y, and return the mean and the diagonal of the covariance.",
    ],
    mistakes=[
        shared.NOISE_OMITTED,
        Mistake(
            "m0 ignored",
            "You took the prior mean as 0; it gives a = X_new @ m0 and b = X @ m0.",
            [
                {"    a, b =": "    m0 = 0 * m0\n    a, b ="},
                {", X @ m0": ", 0 * y"},
                {"X_new @ m0": "0 * X_new @ m0"},
            ],
        ),
        shared.DEVIATION,
        shared.whole_covariance("np.sum(X_new @ S0 * X_new, axis=1)", "X_new @ S0 @ X_new.T"),
    ],
)
