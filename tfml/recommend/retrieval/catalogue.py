"""All that retrieval needs to know about the items, worked out ahead of time."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from tfml._base.encoding import Storable
from tfml.recommend.base import with_blank_row
from tfml.recommend.data.ids import search
from tfml.recommend.data.ratings import Ratings
from tfml.recommend.neighbours import largest_dots, unit_rows
from tfml.recommend.retrieval.item_vectors import choice_vectors
from tfml.recommend.retrieval.lecture import top_k
from tfml.recommend.retrieval.regions import local_shares

# "More like this" looks among this many of the best-known items. The direction of a rarely
# watched item's vector is mostly noise.
WELL_KNOWN = 3000
# Imaginary typical users in each region, so that a region with few ratings or none has a taste.
REGION_SHRINKAGE = 1.0
# A region with a taste all of its own says as much about a person as this many of their choices.
REGION_WORTH = 4.0


@dataclass
class Catalogue(Storable):
    """Items are known here by their position in ``items``."""

    items: np.ndarray
    votes: np.ndarray
    by_popularity: np.ndarray
    vectors: np.ndarray  # Longest first, with a blank row at the end.
    item_at_row: np.ndarray
    say: np.ndarray  # How much each item tells about the person who chose it.
    typical_user: np.ndarray
    best_in_genre: list[np.ndarray] = field(default_factory=list)
    popular_in_region: dict[str, np.ndarray] = field(default_factory=dict)
    typical_in_region: dict[str, np.ndarray] = field(default_factory=dict)
    # The items watched there, sorted, and then their ``local_shares``.
    shares_in_region: dict[str, tuple[np.ndarray, np.ndarray, float]] = field(default_factory=dict)

    @classmethod
    def learn(
        cls, ratings: Ratings, weights: np.ndarray, n_components: int, rng: np.random.Generator
    ) -> Self:
        V, say = choice_vectors(ratings, weights, n_components, rng)
        votes = np.bincount(ratings.item, minlength=len(ratings.items))
        order = np.argsort(-np.einsum("ik,ik->i", V, V), kind="stable")
        everyone = np.bincount(ratings.item, weights, len(V)).astype(np.float32) * say
        typical, popular = unit_rows(everyone @ V), np.argsort(-votes, kind="stable")
        return cls(
            ratings.items,
            with_blank_row(votes),
            popular,
            with_blank_row(V[order]),
            order,
            say,
            typical,
        )

    def note_genres(self, tags: sparse.csr_array, likes: np.ndarray) -> None:
        """List each genre's items, (items, genres) in ``tags``, by their number of ``likes``."""
        columns = tags.tocsc()
        for members in np.split(columns.indices, columns.indptr[1:])[:-1]:
            self.best_in_genre.append(members[np.lexsort((members, -likes[members]))])

    def note_regions(
        self, tags: sparse.csr_array, names: list[str], ratings: Ratings, weights: np.ndarray
    ) -> None:
        """For each region, (users, regions) in ``tags``: what it watches, and its typical user."""
        watched = ratings.rated
        said = (weights * self.say[ratings.item]).astype(np.float32)
        chosen = sparse.csr_array(
            (said, self._row_of_item[ratings.item], watched.indptr), watched.shape
        )
        totals = tags.T @ unit_rows(chosen @ self.vectors[:-1])
        typical = unit_rows(totals + REGION_SHRINKAGE * self.typical_user)
        self.typical_in_region = dict(zip(names, typical, strict=True))
        table = (tags.T @ watched).tocsr().sorted_indices()
        for name, start, end in zip(names, table.indptr[:-1], table.indptr[1:], strict=True):
            if end > start:
                members, counts = table.indices[start:end], table.data[start:end]
                votes = self.votes[members]
                self.popular_in_region[name] = members[np.lexsort((-votes, -counts))]
                self.shares_in_region[name] = members, *local_shares(counts, votes, len(ratings))

    def _state(self) -> dict[str, Any]:
        return {}  # Beyond the fields there are only the caches below.

    @cached_property
    def _row_of_item(self) -> np.ndarray:
        return with_blank_row(np.argsort(self.item_at_row), -1)

    @cached_property
    def _directions(self) -> np.ndarray:
        return np.ascontiguousarray(unit_rows(self.vectors[:-1][:WELL_KNOWN]).T)

    @cached_property
    def _genres(self) -> sparse.csr_array:
        starts = np.cumsum([0, *map(len, self.best_in_genre)])
        members, shape = np.concatenate(self.best_in_genre), (len(self.items), len(starts) - 1)
        return sparse.csc_array((np.ones(len(members), np.int32), members, starts), shape).tocsr()

    @cached_property
    def _shares(self) -> tuple[np.ndarray, float]:
        """Each item's share of all ratings, and a share too small to tell a region by."""
        shares = self.votes / self.votes.sum()
        return shares, float(shares @ shares) / 4

    def appeal(self, region: str | None, items: np.ndarray) -> np.ndarray:
        """The log of how many times more often these items are chosen in a region than overall."""
        if region not in self.shares_in_region:
            return np.zeros(len(items))
        (members, own, rest), (shares, small) = self.shares_in_region[region], self._shares
        rows, overall = search(members, items), shares[items]
        return np.log((own[rows] * (rows >= 0) + rest * overall + small) / (overall + small))

    def vectors_of(self, items: np.ndarray) -> np.ndarray:
        return self.vectors.take(self._row_of_item[items], axis=0)

    def matches(self, vector: np.ndarray, items: np.ndarray) -> np.ndarray:
        """v · vector for each of these items."""
        rows = self._row_of_item[items]
        if len(rows) > len(self.vectors) // 8:  # Then copying them costs more than it saves.
            return (self.vectors @ vector)[rows]
        return self.vectors.take(rows, axis=0) @ vector

    def user_vector(self, items: np.ndarray, weights: np.ndarray, region: str | None) -> np.ndarray:
        """The unit vector of someone who chose these items; with none, the region's typical one."""
        own = (weights * self.say[items]).astype(np.float32) @ self.vectors_of(items)
        typical = self.typical_in_region.get(region or "", self.typical_user)
        if len(items) and region in self.shares_in_region:
            distinct = self.shares_in_region[region][1].sum()
            own = len(items) * unit_rows(own) + REGION_WORTH * distinct * typical
        return unit_rows(own + 1e-4 * typical)

    def best_matches(self, vector: np.ndarray, n: int) -> np.ndarray:
        return self.item_at_row[largest_dots(self.vectors[:-1], vector, n)]

    def most_alike(self, items: np.ndarray, n: int, without: np.ndarray) -> np.ndarray:
        """For each item in turn, the n well-known ones whose vectors point most nearly its way."""
        cosines = self.vectors_of(items) @ self._directions
        excluded = self._row_of_item[without]
        cosines[:, excluded[excluded < cosines.shape[1]]] = -np.inf
        n = min(n, cosines.shape[1])
        rows = np.argpartition(cosines, -n, axis=1)[:, -n:]
        return self.item_at_row[rows[np.take_along_axis(cosines, rows, axis=1) > 0]]

    def nearest(self, item: int, n: int) -> tuple[np.ndarray, np.ndarray]:
        """The n well-known others nearest in direction, and the unit vectors' squared distances."""
        known = self._directions if n < WELL_KNOWN else unit_rows(self.vectors[:-1][: n + 1]).T
        cosines = unit_rows(self.vectors[self._row_of_item[item]]) @ known
        rows = top_k(cosines, n + 1)
        rows = rows[self.item_at_row[rows] != item][:n]
        return self.item_at_row[rows], np.maximum(2 - 2 * cosines[rows], 0)

    def commonest_genres(self, items: np.ndarray) -> np.ndarray:
        if not self.best_in_genre:
            return np.zeros(0, int)
        counts = np.bincount(self._genres[items].indices)
        return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
