"""Which items are of a kind with the few that a newcomer has rated.

Five stars for eight cartoons hardly lowers the rating that anyone would give The Godfather, so a
list of the highest predictions is the same for everybody. The cartoons do tell what this person
would pick, and that is measured here.
"""

import numpy as np
from scipy import sparse

BOLDNESS = 6.0  # The bonus for the closest kin, in standard deviations of the ratings.
LONG_HISTORY = 50  # With so many ratings the bonus is halved, since the predictions know more.
FEW_VOTES = 5


def taste_bonus(
    X: np.ndarray, fans: sparse.csr_array, votes: np.ndarray, items: np.ndarray, feeling: np.ndarray
) -> np.ndarray:
    """A bonus for the kin of the ``items`` that were liked, and a cost for those of the others.

    ``feeling`` is each rating's distance from the overall mean, in standard deviations. ``fans`` is
    (users, items), with 1 for a rating that is not below that mean.
    """
    bonus = np.zeros(len(X))
    for sign in 1, -1:
        weights = np.bincount(items, np.maximum(sign * feeling, 0), len(X))
        if weights.any():
            share = weights.sum() / max(np.abs(feeling).sum(), len(items))
            bonus += sign * share * kinship(X, fans, votes, weights)
    return bonus * BOLDNESS / (1 + len(items) / LONG_HISTORY)


def within_scale(predicted: np.ndarray, bonus: np.ndarray, low: float, high: float) -> np.ndarray:
    """The sum of the two, squeezed so that the bonus takes no rating past ``low`` or ``high``."""
    widened = high - low + np.ptp(bonus)
    return low + (predicted - low + bonus - bonus.min()) * (high - low) / (widened or 1)


def kinship(
    X: np.ndarray, fans: sparse.csr_array, votes: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """From 0 to 1: how like each item is to those with a weight, in features and in fans."""
    directions = X / np.maximum(np.linalg.norm(X, axis=1, keepdims=True), 1e-30)
    by_features = directions @ (weights @ directions)  # A sum of cosines.

    # Squared, so that one person who likes several of the items outweighs several who like one.
    likes = fans.sum(axis=1)
    overlap = (fans @ weights) ** 2 / np.sqrt(likes + 1)
    beyond_chance = overlap - likes * overlap.sum() / likes.sum()
    by_fans = beyond_chance @ fans / (fans.sum(axis=0) + FEW_VOTES)

    trust = (weights == 0) * votes / (votes + FEW_VOTES)
    return (up_to_one(trust * by_features) + up_to_one(trust * by_fans)) / 2


def up_to_one(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0) / max(values.max(), 1e-30)
