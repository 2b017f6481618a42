"""What the ranker knows about a person and an item, learned from one set of ratings."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tfml.recommend.collaborative.factors import Factors
from tfml.recommend.data.ratings import Ratings
from tfml.recommend.retrieval.catalogue import Catalogue, learn_catalogue
from tfml.recommend.retrieval.item_vectors import enthusiasm_scale
from tfml.recommend.retrieval.regions import Tags
from tfml.recommend.retrieval.sources import Visit

REGION_FADES_AT = 10  # Items watched. The more a person has chosen, the less their region says.


@dataclass(frozen=True)
class RankingFeatures:
    """Learned twice: with some ratings hidden, to train the ranker, and from all, to serve."""

    stars: Factors | None  # The rating model. Likes alone have none.
    catalogue: Catalogue
    enthusiasm: np.ndarray
    stars_centre: float
    stars_unit: float
    match_unit: float
    # User j's items and ratings, the latest first, are seen_starts[j]:seen_starts[j + 1].
    seen_starts: np.ndarray
    seen_items: np.ndarray
    seen_ratings: np.ndarray

    @classmethod
    def learn(
        cls, ratings: Ratings, stars: Factors | None, regions: Tags | None, size: int, rng: Any
    ) -> Self:
        enthusiasm = enthusiasm_scale(ratings.y)
        catalogue = learn_catalogue(ratings, np.interp(ratings.y, *enthusiasm), regions, size, rng)
        centre = float(stars.item_means[-1]) if stars else 0.0  # The μ of an item with no ratings.
        spread = float(ratings.y.std()) if stars and stars.kind == "ratings" else 1.0
        # Matches are measured against the typical user's best hundred, so they have no unit.
        typical = catalogue.typical_user
        top = catalogue.matches(typical, catalogue.best_matches(typical, 100))
        units = spread or 1.0, float(np.abs(top).mean()) or 1.0
        latest = () if ratings.time is None else (-ratings.time,)
        order = np.lexsort((-ratings.y, *latest, ratings.user))
        seen = ratings.user_starts(), ratings.item[order], ratings.y[order]
        return cls(stars, catalogue, enthusiasm, centre, *units, *seen)

    def visit(self, items: np.ndarray, y: np.ndarray, user: Any, region: str | None) -> Visit:
        """The visit of someone who gave these items the ratings y."""
        vector = self.catalogue.user_vector(items, np.interp(y, *self.enthusiasm), region)
        return Visit(user, region, items, y, vector, self.catalogue)

    def visit_of(self, j: int, user: Any, place: int) -> tuple[Visit, Any]:
        """User j's visit, and their taste: their (w, b) in the rating model."""
        rows = np.arange(0) if j < 0 else np.arange(*self.seen_starts[j : j + 2])
        region = None if place < 0 else list(self.catalogue.typical_in_region)[place]
        visit = self.visit(self.seen_items[rows], self.seen_ratings[rows], user, region)
        return visit, (self.stars.W[j], self.stars.b[j]) if self.stars else None

    def signals(self, visit: Visit, taste: Any, items: np.ndarray) -> np.ndarray:
        """(signals, items), in the order of the ranker's PRIOR.

        A user's generosity and activity cannot change the order of their list, but without them the
        other weights would have to explain why some users like more than others do.
        """
        catalogue, watched = self.catalogue, len(visit.watched)
        signals = np.zeros((6 if catalogue.typical_in_region else 5, len(items)))
        match = catalogue.matches(visit.vector, items) / self.match_unit
        signals[0] = np.log(np.maximum(match, 0) + 0.1)
        if self.stars:
            w, b = taste
            signals[1] = (self.stars.scores(w, b, items) - self.stars_centre) / self.stars_unit
            signals[3] = b / self.stars_unit
        signals[2], signals[4] = np.log1p(catalogue.votes[items]), np.log1p(watched)
        if catalogue.typical_in_region:
            fading = np.sqrt(1 + watched / REGION_FADES_AT)
            signals[5] = catalogue.appeal(visit.region, items) / fading
        return signals
