"""The ranker's training examples: some likes are hidden, and it is asked to find them."""

import numpy as np

from tfml.recommend.data.ratings import Ratings
from tfml.recommend.retrieval.ranking_features import Signals
from tfml.recommend.retrieval.sources import popular

USERS = 300  # Enough for so few weights.
MATCHES = 120
OTHERS = 30


def rehearse(
    model: Signals, hidden: Ratings, places: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The signals of some users' candidates, a row each, and which are among the ``hidden`` likes.

    ``model`` has not seen those. ``places`` has each user's place among its regions.
    """
    starts, signals, labels = hidden.user_starts(), [], []
    for j in rng.permutation(np.flatnonzero(np.diff(starts)))[:USERS]:
        visit, taste = model._visit_of(j, None, places[j])
        found = [
            visit.catalogue.best_matches(visit.vector, MATCHES + len(visit.watched)),
            # Some at random too, or the ranker would never learn what a poor match is worth.
            rng.integers(len(hidden.items), size=OTHERS),
        ]
        if visit.region:
            found.append(popular(visit, MATCHES))
        items = visit.unseen(np.unique(np.concatenate(found)))
        signals.append(model._signals(visit, taste, items))
        labels.append((items == hidden.item[starts[j] : starts[j + 1], None]).any(axis=0))
    return np.hstack(signals).T, np.concatenate(labels)
