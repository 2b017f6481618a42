"""Ranking: the notes' binary-label model, where 1 means "went on to watch it, and liked it"."""

import numpy as np
from scipy.special import logit

from tfml.recommend.collaborative.logistic import solve_binary_user
from tfml.recommend.data.means import positive_rate
from tfml.recommend.data.ratings import Ratings
from tfml.recommend.retrieval.ranking_features import RankingFeatures
from tfml.recommend.retrieval.sources import popular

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
USERS = 300  # Enough for so few weights.
MATCHES = 120
OTHERS = 30


def training_examples(
    features: RankingFeatures, hidden: Ratings, places: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The signals of some users' candidates, a row each, and which are among the ``hidden`` likes.

    ``features`` has not seen those. ``places`` has each user's place among its regions.
    """
    starts, signals, labels = hidden.user_starts(), [], []
    for j in rng.permutation(np.flatnonzero(np.diff(starts)))[:USERS]:
        visit, taste = features.visit_of(j, None, places[j])
        found = [
            visit.catalogue.best_matches(visit.vector, MATCHES + len(visit.watched)),
            # Some at random too, or the ranker would never learn what a poor match is worth.
            rng.integers(len(hidden.items), size=OTHERS),
        ]
        if visit.region:
            found.append(popular(visit, MATCHES))
        items = visit.unseen(np.unique(np.concatenate(found)))
        signals.append(features.signals(visit, taste, items))
        labels.append((items == hidden.item[starts[j] : starts[j + 1], None]).any(axis=0))
    return np.hstack(signals).T, np.concatenate(labels)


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
