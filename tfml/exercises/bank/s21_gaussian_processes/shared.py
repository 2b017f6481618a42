"""What the two predictive distributions share, and what the kernels do."""

import numpy as np

from tfml.exercises import Draw, Mistake

NOISE_OMITTED = Mistake(
    "noise omitted",
    "Your variance is that of the curve itself; a new observation adds noise_var to it.",
    {"    B =": "    A = A - noise_var * (np.eye(len(A)) if A.ndim == 2 else 1)\n    B ="},
)
DEVIATION = Mistake(
    "deviation for variance",
    "You returned the standard deviation; the variance is its square.",
    {"return mean, variance": "return mean, np.sqrt(variance)"},
)
UNSQUARED_HEIGHT = Mistake(
    "sigma_f not squared",
    "You multiplied by sigma_f; k(x, x) is a variance, so it needs sigma_f squared.",
    {"sigma_f**2": "sigma_f"},
)


def whole_covariance(diagonal: str, whole: str) -> Mistake:
    """The solution's text for the function's prior variances, and for its whole covariance."""
    return Mistake(
        "whole covariance",
        "You returned the whole covariance matrix; the variances are its diagonal.",
        {f"{diagonal} + noise_var": f"{whole} + noise_var * np.eye(len(X_new))"},
    )


def unsquared_length(edits: dict[str, str]) -> Mistake:
    return Mistake("unsquared length", "You divided by ell; the formula has ell squared.", edits)


def two_sets(draw: Draw) -> list[np.ndarray]:
    """A, (N, D), and B, (P, D)."""
    D = 1 + draw.count(least=0) // 3
    return [draw.numbers(draw.count(), D, low=-2, high=2) for _ in range(2)]
