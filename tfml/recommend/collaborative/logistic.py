"""One user's w and b for binary labels: logistic regression, by Newton's method."""

import numpy as np
from scipy.special import expit

from tfml.recommend.collaborative.lecture import fold_in_user


def solve_binary_user(
    X: np.ndarray, y: np.ndarray, offset: np.ndarray, lambda_: float, lambda_b: float
) -> tuple[np.ndarray, float]:
    """The w and b that minimise the penalised cross-entropy of g(w·x + b + offset)."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(30):
        z = X @ w + b
        p = expit(z + offset)
        slope = np.maximum(p * (1 - p), 1e-9)
        # Each step is a ridge regression in which a label counts by its slope, in place of r = 1.
        target = z + (y - p) / slope
        new_w, new_b = fold_in_user.unchecked(X, target, slope, 0, lambda_, lambda_b=lambda_b)
        # Far from the answer a full step overshoots, so no logit may move by more than 2.
        move = np.abs(X @ new_w + new_b - z).max()
        share = 2 / max(move, 2)
        w, b = w + share * (new_w - w), b + share * (new_b - b)
        if move < 1e-3:
            break
    return w, b
