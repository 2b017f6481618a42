"""The collaborative filter's formulas that need no gradient, on the notes' dense matrices.

Y and R are (movies, users), with R = 1 where a rating exists. X is (movies, features),
W is (users, features), b is (1, users) and Ymean is (movies, 1).
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit


def normalize_ratings(Y: ArrayLike, R: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return ``(Ynorm, Ymean)``: each movie's mean over its rated entries, taken off them.

    Unrated entries of Ynorm are 0, and so is the mean of a movie that nobody has rated.
    """
    rated = np.asarray(R) != 0
    Y = np.where(rated, Y, 0.0).astype(float, copy=False)
    Ymean = Y.sum(axis=1, keepdims=True) / np.maximum(rated.sum(axis=1, keepdims=True), 1)
    return np.where(rated, Y - Ymean, 0.0), Ymean


def predict_ratings(X: ArrayLike, W: ArrayLike, b: ArrayLike, Ymean: ArrayLike) -> np.ndarray:
    """w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ + μᵢ for every movie i and user j: (movies, users)."""
    X, W, b, Ymean = map(np.asarray, (X, W, b, Ymean))
    return X @ W.T + b.reshape(1, -1) + Ymean.reshape(-1, 1)


def cofi_cost_func(
    X: ArrayLike, W: ArrayLike, b: ArrayLike, Y: ArrayLike, R: ArrayLike, lambda_: float
) -> float:
    """J = ½ Σ_{r(i,j)=1} (w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ - y⁽ⁱʲ⁾)² + (λ/2) (Σ w² + Σ x²), a rating at a time."""
    X, W, b, Y = (np.asarray(each, dtype=float) for each in (X, W, b, Y))
    b = b.ravel()
    J = sum((W[j] @ X[i] + b[j] - Y[i, j]) ** 2 for i, j in np.argwhere(R)) / 2
    return float(J + lambda_ / 2 * (np.sum(W**2) + np.sum(X**2)))


def fold_in_user(
    X: ArrayLike, y: ArrayLike, r: ArrayLike, Ymean: ArrayLike, lambda_: float
) -> tuple[np.ndarray, float]:
    """The ``(w, b)`` of one user, when the movies' features are known. y and r are (movies,).

    It minimises ½ Σ_{r(i)=1} (w·x⁽ⁱ⁾ + b - (y⁽ⁱ⁾ - μᵢ))² + (λ/2) Σ w², which is ridge regression.
    """
    rated = np.ravel(r) != 0
    target = np.ravel(y)[rated].astype(float) - np.ravel(Ymean)[rated]
    return solve_user(np.asarray(X)[rated], target, lambda_)


def solve_user(
    X: np.ndarray,
    target: np.ndarray,
    lambda_: float,
    lambda_b: float = 0.0,
    weights: np.ndarray | None = None,
) -> tuple[np.ndarray, float]:
    """The ``(w, b)`` that minimise Σ weight (w·x + b - target)² + λ Σ w² + λ_b b²."""
    A = np.column_stack([X, np.ones(len(X))])
    weighted = A.T if weights is None else A.T * weights
    penalty = np.diag([lambda_] * X.shape[1] + [lambda_b])
    system = weighted @ A + penalty, weighted @ target
    # With no ratings, or next to no penalty, many answers fit as well; lstsq picks the smallest.
    settled = len(X) and lambda_ > 1e-8 * np.trace(system[0])
    solution = np.linalg.solve(*system) if settled else np.linalg.lstsq(*system)[0]
    return solution[:-1], float(solution[-1])


def solve_binary_user(
    X: np.ndarray, y: np.ndarray, offset: np.ndarray, lambda_: float, lambda_b: float
) -> tuple[np.ndarray, float]:
    """The same for labels: the cross-entropy of g(w·x + b + offset), by Newton's method."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(30):  # Each step is a weighted ridge regression.
        z = X @ w + b
        p = expit(z + offset)
        slope = np.maximum(p * (1 - p), 1e-9)
        new_w, new_b = solve_user(X, z + (y - p) / slope, lambda_, lambda_b, slope)
        # Far from the answer a full step overshoots, so no logit may move by more than 2.
        move = np.abs(X @ new_w + new_b - z).max()
        share = 2 / max(move, 2)
        w, b = w + share * (new_w - w), b + share * (new_b - b)
        if move < 1e-3:
            break
    return w, b
