"""One part of a Gaussian, given the other."""

import numpy as np

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.distributions import covariance_matrix
from tfml.exercises.declaration import Exercise


def condition_gaussian(
    a: np.ndarray, b: np.ndarray, A: np.ndarray, B: np.ndarray, C: np.ndarray, y: np.ndarray
) -> tuple:
    gain = C @ np.linalg.inv(B)
    return a + gain @ (y - b), A - gain @ C.T


def inputs(draw: Draw) -> tuple:
    P, Q = draw.count(), draw.count()
    Sigma = covariance_matrix(draw, P + Q)
    A, B, C = Sigma[:P, :P], Sigma[P:, P:], Sigma[:P, P:]
    return draw.numbers(P), draw.numbers(Q), A, B, C, draw.numbers(Q)


exercise = Exercise(
    condition_gaussian,
    reference=probability.condition_gaussian,
    inputs=inputs,
    hints=[
        "Both results use C times the inverse of B, so work that out once.",
        "It turns the surprise, y - b, into a change in the mean.",
        "Times C.T, it is what the covariance loses.",
    ],
    mistakes=[
        Mistake(
            "plus in covariance",
            "You added to A; an observation can only shrink the covariance.",
            {"A - gain": "A + gain"},
        ),
        Mistake(
            "y uncentred",
            "You used y itself; what moves the mean is the surprise, y - b.",
            {"(y - b)": "y"},
        ),
        Mistake(
            "marginal returned",
            "You returned the marginal's a or A, which takes no notice of y.",
            [{" + gain @ (y - b)": "", " - gain @ C.T": ""}, {" - gain @ C.T": ""}],
        ),
        Mistake(
            "no inverse",
            "You multiplied by B, or by 1 / B entry by entry; use the matrix inverse.",
            [{"np.linalg.inv(B)": "B"}, {"np.linalg.inv(B)": "(1 / B)"}],
        ),
    ],
)
