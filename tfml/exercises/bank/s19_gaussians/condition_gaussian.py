"""One part of a Gaussian, given the other."""

import numpy as np

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.distributions import covariance_matrix
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    P, Q = draw.count(), draw.count()
    Sigma = covariance_matrix(draw, P + Q)
    A, B, C = Sigma[:P, :P], Sigma[P:, P:], Sigma[:P, P:]
    return draw.numbers(P), draw.numbers(Q), A, B, C, draw.numbers(Q)


def with_gain(gain: str) -> dict[str, str]:
    return {"    L = ": f"    return a + {gain} @ (y - b), A - {gain} @ C.T\n    L = "}


exercise = Exercise(
    probability.condition_gaussian,
    inputs=inputs,
    edge_cases=[tuple(map(np.array, ([0.0], [0.0], [[1.0]], [[1.0]], [[0.5]], [1.0])))],
    needs_arrays=True,  # The answers of sheet 21 may work with its result.
    hints=[
        "Both results use C times the inverse of B, so work that out once.",
        "It turns the surprise, y - b, into a change in the mean.",
        "Times C.T, it is what the covariance loses.",
    ],
    mistakes=[
        Mistake(
            "plus in covariance",
            "You added to A; an observation can only shrink the covariance.",
            {"A - V.T": "A + V.T"},
        ),
        Mistake(
            "y uncentred",
            "You used y itself; what moves the mean is the surprise, y - b.",
            {"L, y - b": "L, y"},
        ),
        Mistake(
            "marginal returned",
            "You returned the marginal's a or A, which takes no notice of y.",
            [{" + V.T @ surprise": "", "A - V.T @ V": "A.copy()"}, {"A - V.T @ V": "A.copy()"}],
        ),
        Mistake(
            "no inverse",
            "You multiplied by B, or by 1 / B entry by entry; use the matrix inverse.",
            [with_gain("C @ B"), with_gain("C @ (1 / B)")],
        ),
    ],
)
