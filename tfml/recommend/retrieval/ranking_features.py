"""What the ranker knows about a person and an item, learned from one set of ratings."""

from typing import Any

import numpy as np
from scipy import sparse

from tfml.recommend.base import Recommender
from tfml.recommend.collaborative.estimator import CollaborativeFilter
from tfml.recommend.data.ratings import Ratings
from tfml.recommend.retrieval.catalogue import Catalogue
from tfml.recommend.retrieval.item_vectors import enthusiasm_scale
from tfml.recommend.retrieval.ranker import ranking_signals
from tfml.recommend.retrieval.sources import Visit


class Signals(Recommender):
    """The part of ``RetrieveAndRank`` that is learned twice: for the rehearsal, and to serve."""

    def _learn_signals(
        self,
        X: Any,
        ratings: Ratings,
        kind: str,
        rating_model: CollaborativeFilter | None,
        regions: tuple[sparse.csr_array, list[str]] | None,
        n_components: int,
        rng: np.random.Generator,
    ) -> None:
        self._enthusiasm = enthusiasm_scale(ratings.y)
        weights = np.interp(ratings.y, *self._enthusiasm)
        self._catalogue = Catalogue.learn(ratings, weights, n_components, rng)
        if regions:
            self._catalogue.note_regions(*regions, ratings, weights)
        self.rating_model_ = rating_model
        self._stars_centre = float(rating_model._item_means[-1]) if rating_model else 0.0
        self._stars_unit = float(ratings.y.std()) or 1.0 if kind == "ratings" else 1.0
        self._note_ratings(X, [ratings], kind)
        latest = () if ratings.time is None else (-ratings.time,)
        order = np.lexsort((-ratings.y, *latest, ratings.user))
        self._seen_items, self._seen_ratings = ratings.item[order], ratings.y[order]
        # Matches are measured against the typical user's best hundred, so they have no unit.
        typical = self._catalogue.typical_user
        top = self._catalogue.matches(typical, self._catalogue.best_matches(typical, 100))
        self._match_unit = float(np.abs(top).mean()) or 1.0

    def _visit(self, items: np.ndarray, y: np.ndarray, user: Any, region: str | None) -> Visit:
        vector = self._catalogue.user_vector(items, np.interp(y, *self._enthusiasm), region)
        return Visit(user, region, items, y, vector, self._catalogue)

    def _visit_of(self, j: int, user: Any, place: int) -> tuple[Visit, Any]:
        """A known user's visit, and their (w, b) in the rating model."""
        rows, model = self._rows_of(j), self.rating_model_
        region = None if place < 0 else list(self._catalogue.typical_in_region)[place]
        visit = self._visit(
            self._seen_items[rows].copy(), self._seen_ratings[rows].copy(), user, region
        )
        return visit, (model._W[j], model._b[j]) if model else None

    def _signals(self, visit: Visit, taste: Any, items: np.ndarray) -> np.ndarray:
        catalogue, stars, generosity = self._catalogue, np.zeros(1), 0.0
        if self.rating_model_:
            w, b = taste
            stars = (self.rating_model_._z(w, b, items) - self._stars_centre) / self._stars_unit
            generosity = b / self._stars_unit
        match = catalogue.matches(visit.vector, items) / self._match_unit
        appeal = catalogue.appeal(visit.region, items) if catalogue.typical_in_region else None
        votes = catalogue.votes[items]
        return ranking_signals(match, stars, votes, generosity, len(visit.watched), appeal)
