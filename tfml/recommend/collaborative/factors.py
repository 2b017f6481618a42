"""What a collaborative filter has learned, addressed by position, and the scores that it gives."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from tfml.recommend.collaborative.checks import one_answer
from tfml.recommend.collaborative.choices import Choices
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
    choices: Choices | None = None  # How the items that someone rated become known features,
    B: np.ndarray | None = None  # and the map from those to a first guess at their b and w.
    X_doubt: np.ndarray | None = None  # What a rating of each item adds to the penalty on each w².

    def scores(self, w: np.ndarray, b: float, items: Any = slice(None)) -> np.ndarray:
        """w·x⁽ⁱ⁾ + b + μᵢ for each of ``items``: an unclipped rating, or a logit for labels."""
        w = w.astype(np.float32)  # Or NumPy would copy all of X into float64.
        return predict_ratings.unchecked(self.X[items], w, np.float64(b), self.item_means[items])

    def fold_in(self, items: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
        """The w and b that training would have given someone new, with X held still."""
        doubt = 0 if self.X_doubt is None else self.X_doubt[items].sum(axis=0)
        if self.kind == "likes" and len(y):  # As in training, every item also counts once as a 0.
            everything = np.arange(len(self.X) - 1)
            items, y = np.append(items, everything), np.append(y, np.zeros(len(everything)))
        w, b = self.first_guess(items)
        # Doubt raises the penalty on each w² from λ to λ·stiffness, and draws the guess towards 0.
        # In units of √stiffness, what is left to find is the notes' problem with one λ.
        stiffness = np.ones(len(w)) + doubt / (self.lambda_ or 1)
        w, units = w / stiffness, np.sqrt(stiffness)
        X, Ymean = self.X[items] / units, self.item_means[items] + self.X[items] @ w + b
        penalties = one_answer(X, self.lambda_, self.lambda_b)
        if self.kind == "ratings" or len(y) == 0:
            own_w, own_b = fold_in_user.unchecked(X, y, np.ones(len(y)), Ymean, **penalties)
        else:
            own_w, own_b = solve_binary_user(X, y, Ymean, **penalties)
        return w + own_w / units, b + own_b

    def first_guess(self, items: np.ndarray) -> tuple[np.ndarray, float]:
        """The w and b that are usual among people who chose to rate these items."""
        known = items[items >= 0]
        if self.choices is None or self.B is None or len(known) == 0:
            return np.zeros(self.X.shape[1]), 0.0
        marks = np.ones(len(known), np.float32), known, [0, len(known)]
        r = sparse.csr_array(marks, shape=(1, len(self.X) - 1))
        [guess] = self.choices.features(r) @ self.B
        return guess[1:], float(guess[0])
