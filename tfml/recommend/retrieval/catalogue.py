"""All that retrieval needs to know about the items, worked out ahead of time."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from tfml._base.encoding import Storable
from tfml.recommend.base import with_blank_row
from tfml.recommend.data.ids import search
from tfml.recommend.data.ratings import Ratings
from tfml.recommend.retrieval._fast import largest_dots
from tfml.recommend.retrieval.lecture import top_k
from tfml.recommend.retrieval.regions import REGION_WORTH, Tags, regional_tastes
from tfml.recommend.two_tower.lecture import sq_dist, unit_vectors

# "More like this" looks among this many of the best-known items. The direction of a rarely
# watched item's vector is mostly noise.
WELL_KNOWN = 3000
DOUBT = 2.0  # Everyone is taken to have made this many average choices, besides their own.


@dataclass
class Catalogue(Storable):
    """The vectors and popular lists of a ``RetrieveAndRank``, which its ``fit`` makes.

    A source of your own finds it in ``visit.catalogue``. Everywhere here, an item is known by its
    position in ``items``, and not by its id.

    Parameters
    ----------
    items : array of shape (items,)
        The ids, sorted.
    votes : array of shape (items + 1,)
        Each item's number of ratings, and then a 0 for unknown items.
    by_popularity : array of shape (items,)
        The items, the most rated first.
    vectors : array of shape (items + 1, d)
        The items' vectors, the longest first, and then a row of zeros for unknown items.
    item_at_row : array of shape (items,)
        The item that each of those rows belongs to.
    say : array of shape (items,)
        How much each item tells about the person who chose it.
    typical_user : array of shape (d,)
        The vector of a person of whom nothing is known.
    best_in_genre : list of arrays
        Each genre's items, the most liked first.
    popular_in_region, typical_in_region : dict
        Each region's own ``by_popularity`` and ``typical_user``.
    shares_in_region : dict
        For each region, ``(members, own, rest)``. An item's share of the region's ratings is
        ``rest`` times its overall share, plus its entry of ``own`` if it is among ``members``.
    doubt : float
        How much of ``typical_user`` goes into everyone's vector. It matters for short histories.
    lift : array of shape (items,), optional
        What the ranker makes of each item whoever is asking, as a factor on its matches.

    Examples
    --------
    >>> from tfml.recommend import RetrieveAndRank
    >>> def biggest_hit(visit, n):
    ...     return visit.catalogue.items[visit.catalogue.by_popularity[:1]]
    >>> model = RetrieveAndRank(sources=[biggest_hit]).fit([(1, "a"), (1, "b"), (2, "b")])
    >>> model.candidates(3)["item"].tolist()
    ['b']
    """

    items: np.ndarray
    votes: np.ndarray
    by_popularity: np.ndarray
    vectors: np.ndarray
    item_at_row: np.ndarray
    say: np.ndarray
    typical_user: np.ndarray
    best_in_genre: list[np.ndarray] = field(default_factory=list)
    popular_in_region: dict[str, np.ndarray] = field(default_factory=dict)
    typical_in_region: dict[str, np.ndarray] = field(default_factory=dict)
    shares_in_region: dict[str, tuple[np.ndarray, np.ndarray, float]] = field(default_factory=dict)
    doubt: float = 0.0
    lift: np.ndarray | None = None

    def _state(self) -> dict[str, Any]:
        return {}  # Beyond the fields there is only what follows from them, below.

    # These are the same for every visit. Without them, each list would pass over all the items,
    # and ``nearest`` would scale thousands of vectors for every call.
    @cached_property
    def _row_of_item(self) -> np.ndarray:
        return with_blank_row(np.argsort(self.item_at_row), -1)

    @cached_property
    def _lift_and_reach(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's lift, and the greatest lifted length from that row on."""
        lift = np.ones(len(self.items), np.float32) if self.lift is None else self.lift
        lift, V = lift[self.item_at_row], self.vectors[:-1]
        return lift, np.maximum.accumulate((lift * np.sqrt(np.vecdot(V, V)))[::-1])[::-1]

    @cached_property
    def _directions(self) -> np.ndarray:
        return np.ascontiguousarray(unit_vectors.unchecked(self.vectors[:-1][:WELL_KNOWN]).T)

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
        """The log of how many times more often each item is chosen in a region than overall.

        Parameters
        ----------
        region : str or None
        items : array of shape (m,)

        Returns
        -------
        array of shape (m,)
            It is all 0 for a region with no ratings.
        """
        if region not in self.shares_in_region:
            return np.zeros(len(items))
        (members, own, rest), (shares, small) = self.shares_in_region[region], self._shares
        rows, overall = search(members, items), shares[items]
        return np.log((own[rows] * (rows >= 0) + rest * overall + small) / (overall + small))

    def vectors_of(self, items: np.ndarray) -> np.ndarray:
        """The vector v of each item.

        Parameters
        ----------
        items : array of shape (m,)

        Returns
        -------
        array of shape (m, d)
        """
        return self.vectors.take(self._row_of_item[items], axis=0)

    def matches(self, vector: np.ndarray, items: np.ndarray) -> np.ndarray:
        """v · vector, for each item.

        Parameters
        ----------
        vector : array of shape (d,)
        items : array of shape (m,)

        Returns
        -------
        array of shape (m,)
        """
        if len(items) > len(self.vectors) // 8:  # Ranking them all must not copy every vector.
            return (self.vectors @ vector)[self._row_of_item[items]]
        return self.vectors_of(items) @ vector

    def user_vector(self, items: np.ndarray, weights: np.ndarray, region: str | None) -> np.ndarray:
        """Σ weight · say · v over the items that someone chose, drawn towards their region.

        Parameters
        ----------
        items, weights : arrays of shape (m,)
            The chosen items, and how much each was liked. With none, the person is typical.
        region : str or None

        Returns
        -------
        array of shape (d,)
            A vector of length 1.
        """
        own = (weights * self.say[items]).astype(np.float32) @ self.vectors_of(items)
        own += self.doubt * self.typical_user
        typical = self.typical_in_region.get(region or "", self.typical_user)
        if not len(items):
            return unit_vectors.unchecked(typical)
        if region in self.shares_in_region:
            distinct = self.shares_in_region[region][1].sum()
            own = len(items) * unit_vectors.unchecked(own) + REGION_WORTH * distinct * typical
        return unit_vectors.unchecked(own + 1e-4 * typical)

    def best_matches(
        self, vector: np.ndarray, n: int, without: np.ndarray | None = None
    ) -> np.ndarray:
        """The n items with the largest lift × (v · vector).

        Parameters
        ----------
        vector : array of shape (d,)
        n : int
        without : array of shape (items,), optional
            True for each item to leave out.

        Returns
        -------
        array of shape (n,)
            The best comes first.
        """
        banned = np.zeros(len(self.items), bool) if without is None else without
        scan = self.vectors[:-1], *self._lift_and_reach
        rows = largest_dots(*scan, vector, n, lambda rows: banned[self.item_at_row[rows]])
        return self.item_at_row[rows]

    def most_alike(self, items: np.ndarray, n: int, without: np.ndarray) -> np.ndarray:
        """For each item in turn, the n well-known ones whose vectors point most nearly its way.

        Parameters
        ----------
        items : array of shape (m,)
        n : int
        without : array
            The items to leave out. So is any that points away from the given item.

        Returns
        -------
        array
            At most m × n items, which may repeat.
        """
        cosines = self.vectors_of(items) @ self._directions
        excluded = self._row_of_item[without]
        cosines[:, excluded[excluded < cosines.shape[1]]] = -np.inf
        n = min(n, cosines.shape[1])
        rows = np.argpartition(cosines, -n, axis=1)[:, -n:]
        return self.item_at_row[rows[np.take_along_axis(cosines, rows, axis=1) > 0]]

    def nearest(self, item: int, n: int) -> tuple[np.ndarray, np.ndarray]:
        """The n other well-known items whose vectors, at length 1, are nearest to this item's.

        Parameters
        ----------
        item, n : int

        Returns
        -------
        items, distances : arrays of shape (n,)
            The nearest comes first. The distances are squared.
        """
        known = self._directions.T if n < WELL_KNOWN else unit_vectors(self.vectors[:-1][: n + 1])
        v = unit_vectors.unchecked(self.vectors[self._row_of_item[item]])
        rows = top_k.unchecked(known @ v, n + 1)  # At length 1, a larger dot product is nearer.
        rows = rows[self.item_at_row[rows] != item]
        distances = sq_dist.unchecked(known[rows], v)
        order = top_k.unchecked(-distances, n)
        return self.item_at_row[rows[order]], distances[order]

    def commonest_genres(self, items: np.ndarray) -> np.ndarray:
        """The genres of some items, the commonest first.

        Parameters
        ----------
        items : array of shape (m,)

        Returns
        -------
        array
            Positions in ``best_in_genre``.
        """
        if not self.best_in_genre:
            return np.zeros(0, int)
        counts = np.bincount(self._genres[items].indices)
        return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]


def learn_catalogue(
    ratings: Ratings, weights: np.ndarray, V: np.ndarray, say: np.ndarray, regions: Tags | None
) -> Catalogue:
    """The catalogue of these ratings, each with its weight, and of their ``choice_vectors``."""
    votes = np.bincount(ratings.item, minlength=len(ratings.items))
    order = np.argsort(-np.vecdot(V, V), kind="stable")
    everyone = (np.bincount(ratings.item, weights, len(V)).astype(np.float32) * say) @ V
    typical, popular = unit_vectors(everyone), np.argsort(-votes, kind="stable")
    more: dict[str, Any] = {"doubt": DOUBT * float(np.linalg.norm(everyone)) / len(ratings)}
    if regions:
        user_vectors = ratings.by_user((weights * say[ratings.item]).astype(np.float32)) @ V
        more |= regional_tastes(regions, ratings, votes, user_vectors, typical)
    votes, V = with_blank_row(votes), with_blank_row(V[order])
    return Catalogue(ratings.items, votes, popular, V, order, say, typical, **more)


def best_in_genres(genres: list[np.ndarray], likes: np.ndarray) -> list[np.ndarray]:
    """Each genre's items, by their number of ``likes``."""
    return [members[np.lexsort((members, -likes[members]))] for members in genres]
