"""What a collaborative filter has learned, addressed by position, and the scores that it gives."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tfml.recommend.collaborative.checks import one_answer
from tfml.recommend.collaborative.lecture import fold_in_user, predict_ratings
from tfml.recommend.collaborative.logistic import solve_binary_user


@dataclass(frozen=True)
class Factors:
    """X, W, b and μ. Each has a last row for newcomers, which their position of -1 finds."""

    kind: str  # "ratings", "binary" or "likes".
    X: np.ndarray
    W: np.ndarray
    b: np.ndarray
    item_means: np.ndarray
    lambda_: float
    lambda_b: float  # The penalty on b.

    def scores(self, w: np.ndarray, b: float, items: Any = slice(None)) -> np.ndarray:
        """w·x⁽ⁱ⁾ + b + μᵢ for each of ``items``: an unclipped rating, or a logit for labels."""
        w = w.astype(np.float32)  # Or NumPy would copy all of X into float64.
        return predict_ratings.unchecked(self.X[items], w, np.float64(b), self.item_means[items])

    def fold_in(self, items: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
        """The w and b that training would have given someone new, with X held still."""
        if self.kind == "likes" and len(y):  # As in training, every item also counts once as a 0.
            everything = np.arange(len(self.X) - 1)
            items, y = np.append(items, everything), np.append(y, np.zeros(len(everything)))
        X, Ymean = self.X[items], self.item_means[items]
        penalties = one_answer(X, self.lambda_, self.lambda_b)
        if self.kind == "ratings" or len(y) == 0:
            return fold_in_user.unchecked(X, y, np.ones(len(y)), Ymean, **penalties)
        return solve_binary_user(X, y, Ymean, **penalties)
