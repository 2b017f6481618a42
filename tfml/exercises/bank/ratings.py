"""What the collaborative filter's exercises share: small rating matrices, and two mistakes."""

import numpy as np

from tfml.exercises import Draw, Mistake


def half_missing(squared: str) -> Mistake:
    """``squared`` is the text that the solution's first ``/ 2`` follows."""
    errors, penalty = {f"{squared} / 2": squared}, {"lambda_ / 2": "lambda_"}
    message = "A 1/2 is missing: both the squared errors and the penalty have one."
    return Mistake("half missing", message, [errors | penalty, errors, penalty])


def b_dropped(b: str) -> Mistake:
    return Mistake("b dropped", "Your predictions leave out each user's b.", {f" + {b}": ""})


def draw_ratings(draw: Draw, lowest: int = 0, highest: int = 5) -> tuple[np.ndarray, np.ndarray]:
    """Y and R, (films, users). Y is 0 where R is, and a real rating can be 0 too."""
    shape = draw.count(), draw.count()
    R = draw.flags(*shape, chance=0.65).astype(float)
    R[draw.rng.integers(shape[0]), draw.rng.integers(shape[1])] = 1
    return draw.rng.integers(lowest, highest + 1, shape) * R + 0.0, R


def draw_parameters(draw: Draw, films: int, users: int, reach: float = 3) -> tuple:
    """X, W and b, with entries from ``-reach`` to ``reach``."""
    n = min(draw.count(), 5)
    shapes = (films, n), (users, n), (1, users)
    return tuple(draw.numbers(*shape, low=-reach, high=reach) for shape in shapes)


def draw_lambda(draw: Draw) -> float:
    return draw.choice([0.0, 0.5, 1.0, 1.5, 4.0])
