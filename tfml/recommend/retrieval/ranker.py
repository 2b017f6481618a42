"""Ranking: the notes' binary-label model, where 1 means "went on to watch it, and liked it"."""

from typing import Any

import numpy as np
from scipy.special import logit

from tfml.recommend.collaborative.logistic import solve_binary_user
from tfml.recommend.data.means import positive_rate

# Each signal, and the weight that it keeps if there are too few ratings to learn a better one.
PRIOR = {
    "match": 1.0,
    "predicted rating": 0.5,
    "popularity": 0.0,
    "user's generosity": 0.0,
    "user's activity": 0.0,
    "regional appeal": 2.0,  # Only in a model that was given regions.
}
PULL_TO_PRIOR = 20.0
REGION_FADES_AT = 10  # Items watched. The more a person has chosen, the less their region says.


def ranking_signals(
    match: np.ndarray,
    stars: Any,
    votes: np.ndarray,
    generosity: float,
    watched: int,
    appeal: np.ndarray | None,
) -> np.ndarray:
    """(signals, items), in the order of PRIOR.

    A user's generosity and activity cannot change the order of their list, but without them the
    other weights would have to explain why some users like more than others do.
    """
    signals = np.empty((len(PRIOR) - (appeal is None), len(match)))
    signals[0], signals[1], signals[2] = np.log(np.maximum(match, 0) + 0.1), stars, np.log1p(votes)
    signals[3], signals[4] = generosity, np.log1p(watched)
    if appeal is not None:
        signals[5] = appeal / np.sqrt(1 + watched / REGION_FADES_AT)
    return signals


def prior_weights(count: int) -> np.ndarray:
    return np.array(list(PRIOR.values()))[:count]


def learn_weights(signals: np.ndarray, liked: np.ndarray) -> tuple[np.ndarray, float]:
    """The w and b of g(w · signals + b) with the least cross-entropy. A row is a candidate."""
    prior = prior_weights(signals.shape[1])
    if not liked.any():
        return prior, 0.0
    centre, start = signals.mean(axis=0), logit(positive_rate(liked.mean(), len(liked)))
    x = signals - centre
    change, b = solve_binary_user(x, liked, x @ prior + start, PULL_TO_PRIOR, 1e-3)
    return prior + change, float(start + b - (prior + change) @ centre)
