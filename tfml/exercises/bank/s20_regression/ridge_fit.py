"""Ridge regression under the 1/N loss."""

import numpy as np

from tfml import regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    N = draw.count(least=2)
    return draw.numbers(N, draw.count()), draw.numbers(N), draw.choice([0.1, 0.5, 1.0, 2.0])


def solves_the_wrong_system(got: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float) -> bool:
    """That system is often singular, and then rounding picks the solution."""
    A = X.T @ X + len(X) * lambda_
    return got.shape == (len(A),) and np.allclose(A @ got, X.T @ y, 1e-6, 1e-6 * np.abs(got).max())


exercise = Exercise(
    regression.ridge_fit,
    inputs=inputs,
    edge_cases=[(np.array([[1.0], [2.0]]), np.array([1.0, 3.0]), 0.0)],
    hints=[
        "Set the gradient to zero: 2 X.T (X w - y) / N + 2 lambda w = 0.",
        "Multiply by N / 2, and collect the terms in w. The penalty needs np.eye(D).",
        "np.linalg.solve(A, b) gives the w for which A @ w equals b.",
    ],
    mistakes=[
        Mistake(
            "N missing",
            "You added lambda to the diagonal; with the 1/N loss it is N times lambda.",
            {"N * ": ""},
        ),
        Mistake(
            "lambda added everywhere",
            "You added the penalty to every entry; np.eye(D) keeps it on the diagonal.",
            {" * np.eye(D)": ""},
            error="Singular matrix",
            recognise=solves_the_wrong_system,
        ),
        Mistake(
            "elementwise inverse",
            "You inverted the matrix entry by entry; use np.linalg.solve.",
            {"np.linalg.solve(": "(1 / (", ", X.T @ y)": ")) @ (X.T @ y)"},
        ),
    ],
)
