"""Two vectors for each item: one says who chooses it, and the other who rates it highly."""

import numpy as np

from tfml.recommend.base import with_blank_row
from tfml.recommend.collaborative.factors import Factors
from tfml.recommend.data.ratings import Ratings
from tfml.recommend.retrieval._fast import main_axes
from tfml.recommend.retrieval.lecture import ease_vectors

SPARE_AXES = 16
PENALTY = 0.15  # EASE's λ, as a share of the mean variance of the first twenty axes.
WORST = -0.1  # The weight of the lowest rating, which counts a little against like items.
TASTES = 32
MEAN_DOUBT = 5.0  # Imaginary average ratings for each item and each user.
TASTE_DOUBT = 10.0  # The penalty on each user's w.


def rank_scale(values: np.ndarray) -> np.ndarray:
    """A table from value to weight, (2, levels): twice the share of the values that are lower.

    A middling value counts about 1 and the highest nearly 2, in any unit.
    """
    levels, counts = np.unique(values, return_counts=True)
    weights = (2 * np.cumsum(counts) - counts) / len(values)
    kept = np.unique(np.linspace(0, len(levels) - 1, 1000).astype(int))
    return np.stack([levels[kept], weights[kept]])


def enthusiasm_scale(y: np.ndarray) -> np.ndarray:
    """The ``rank_scale`` of the ratings, stretched about 1 until the lowest counts as WORST."""
    levels, weights = rank_scale(y)
    if len(levels) == 1:  # Likes alone. A typed history can still hold a 0.
        return np.array([[levels[0] - 1, levels[0]], [WORST, 1]])
    return np.stack([levels, 1 + (weights - 1) * (1 - WORST) / (1 - weights[0])])


def damped_axes(
    ratings: Ratings,
    values: np.ndarray,
    amounts: np.ndarray,
    size: int,
    rng: np.random.Generator,
    guess: np.ndarray | None,
) -> tuple[np.ndarray, np.ndarray, float, np.ndarray]:
    """``(variances, axes, noise, popular)`` of the (users, items) matrix of these values.

    Undamped, the axes would describe little but the busiest users and the biggest hits. So each
    row and each column is divided by a root of its total ``amounts``; the columns' is ``popular``.
    """
    shape = len(ratings.users), len(ratings.items)
    busy = np.sqrt(np.bincount(ratings.user, amounts, shape[0]) + 1)
    popular = ((np.bincount(ratings.item, amounts, shape[1]) + 1) ** 0.25).astype(np.float32)
    A = ratings.by_user((values / busy[ratings.user] / popular[ratings.item]).astype(np.float32))
    # With every axis kept, the matrix would be rebuilt exactly and suggest nothing new.
    k = min(size, max(min(shape) // 3, min(2, min(shape) - 1), 1))
    variances, axes = main_axes(A, min(k + 1 + SPARE_AXES, *shape), rng, guess)
    return variances[:k], axes[:, :k], float(variances[k:].max(initial=0)), popular


def choice_vectors(
    ratings: Ratings,
    weights: np.ndarray,
    size: int,
    rng: np.random.Generator,
    earlier: tuple[np.ndarray, np.ndarray] | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Return ``(V, say)``. A user's vector is Σ weight · say[i] · V[i] over the items they chose.

    Its dot product with V[j] is EASE's score for item j. An ``earlier`` result saves work.
    """
    guess = None if earlier is None else earlier[0] * np.sqrt(earlier[1])[:, None]
    variances, axes, noise, popular = damped_axes(ratings, weights, weights, size, rng, guess)
    V, say = ease_vectors.unchecked(variances, axes, PENALTY * variances[:20].mean(), noise)
    V *= popular[:, None]  # This undoes the damping.
    return V, say / popular**2


def rating_factors(ratings: Ratings, rng: np.random.Generator) -> Factors:
    """The notes' x⁽ⁱ⁾ and μᵢ, found quickly: x comes from the main axes of what the means miss.

    It has no users. ``fold_in`` gives each one's w and b.
    """

    def shrunk_means(of: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
        return np.bincount(of, values, size) / (np.bincount(of, minlength=size) + MEAN_DOUBT)

    left = ratings.y - ratings.y.mean()
    item_means = shrunk_means(ratings.item, left, len(ratings.items))
    left -= item_means[ratings.item]
    left -= shrunk_means(ratings.user, left, len(ratings.users))[ratings.user]
    left /= left.std() or 1
    amounts = np.full(len(left), 0.1)  # It takes about ten ratings to show a taste.
    variances, axes, noise, popular = damped_axes(ratings, left, amounts, TASTES, rng, None)
    X = axes * np.sqrt(1 - noise / np.maximum(variances, noise)) / popular[:, None]
    X /= np.sqrt(np.mean(np.vecdot(X, X)[ratings.item])) or 1
    means = ratings.y.mean() + with_blank_row(item_means)
    penalties = TASTE_DOUBT, MEAN_DOUBT
    return Factors("ratings", with_blank_row(X), X[:0], means[:0], means, *penalties)
