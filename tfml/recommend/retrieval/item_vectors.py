"""Vectors that say what people choose to watch: the main axes of the who-watched-what matrix."""

import numpy as np

from tfml.recommend.data.ratings import Ratings
from tfml.recommend.retrieval._fast import main_axes

SPARE_AXES = 16


def enthusiasm_scale(y: np.ndarray) -> np.ndarray:
    """A table from rating to weight, (2, levels): twice the share of ratings that are lower.

    A middling rating counts about 1 and the best nearly 2, on any scale.
    """
    levels, counts = np.unique(y, return_counts=True)
    weights = (2 * np.cumsum(counts) - counts) / len(y)
    kept = slice(None, None, len(levels) // 1000 + 1)
    return np.stack([levels[kept], weights[kept]])


def choice_vectors(
    ratings: Ratings, weights: np.ndarray, n_components: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return ``(V, say)``. A user's vector is Σ weight · say[i] · V[i] over the items they chose.

    Its dot product with V[i] rebuilds their row of the matrix from its main axes, as in PCA, and
    is high also for the items that they have yet to choose.
    """
    shape = len(ratings.users), len(ratings.items)
    # Undamped, the axes would describe little but the busiest users and the biggest hits.
    busy = np.sqrt(np.bincount(ratings.user, weights, shape[0]) + 1)
    popular = (np.bincount(ratings.item, weights, shape[1]) + 1) ** 0.25
    damped = (weights / busy[ratings.user] / popular[ratings.item]).astype(np.float32)
    A = ratings.by_user(damped)

    # With every axis kept, the matrix would be rebuilt exactly and suggest nothing new.
    k = min(n_components, max(min(shape) // 3, min(2, min(shape) - 1), 1))
    variances, axes = main_axes(A, min(k + 1 + SPARE_AXES, *shape), rng)
    # Axes fade out as they near the first one that is dropped, which stands for the noise.
    noise = variances[k] if k < len(variances) else 0.0
    trust = np.sqrt(1 - noise / np.maximum(variances[:k], max(noise, 1e-12)))
    V = axes[:, :k] * trust.astype(np.float32)
    V *= popular[:, None].astype(np.float32)
    return V, (popular**-2).astype(np.float32)
