"""Retrieval: cheap ways to find plausible items. A source is ``(visit, n) -> items``.

Those here give positions in the catalogue, and a user's own give ids.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tfml.recommend.retrieval.catalogue import Catalogue

RECENT_ITEMS = 10
TOP_GENRES = 3


@dataclass(frozen=True)
class Visit:
    """All that is known of the person whom a list is for. Each source is handed one.

    Parameters
    ----------
    user : int, str or None
        The person's id. It is None for someone given by their ratings alone.
    region : str or None
    watched : array of shape (m,)
        Positions in the catalogue, the latest first. With no times, the best liked is first.
    ratings : array of shape (m,)
        The rating of each of those.
    vector : array of shape (n,)
        The person's taste, to be matched with the catalogue's vectors.
    catalogue : Catalogue
    suggested : array
        The positions of the items that people with like histories chose, the likeliest first.
    allowed : array of shape (items,), optional
        True for each item that ``among`` and ``exclude`` allow.

    Examples
    --------
    >>> from tfml.recommend import RetrieveAndRank
    >>> def sequels(visit, n):
    ...     return [f"{title} 2" for title in visit.items]
    >>> model = RetrieveAndRank(sources=[sequels]).fit([(1, "Jaws"), (2, "Jaws 2"), (2, "Up")])
    >>> model.candidates(1)["item"].tolist()
    ['Jaws 2']
    """

    user: Any
    region: str | None
    watched: np.ndarray
    ratings: np.ndarray
    vector: np.ndarray
    catalogue: Catalogue
    suggested: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    allowed: np.ndarray | None = None

    @property
    def items(self) -> np.ndarray:
        """The ids of the watched items, in the same order."""
        return self.catalogue.items[self.watched]

    def unseen(self, items: np.ndarray) -> np.ndarray:
        """Those items that the person has not watched, and that the list may hold.

        Parameters
        ----------
        items : array
            Positions in the catalogue.

        Returns
        -------
        array
            Some of them, in the same order.
        """
        return items[~self.ruled_out[items]]

    @cached_property
    def ruled_out(self) -> np.ndarray:
        """True for each item of the catalogue that is watched, or is not allowed."""
        flags = np.zeros(len(self.catalogue.items), bool) if self.allowed is None else ~self.allowed
        flags[self.watched] = True
        return flags


Source = Callable[[Visit, int], Iterable[Any]]


def _first_unseen(visit: Visit, ranked: np.ndarray, n: int) -> np.ndarray:
    return visit.unseen(ranked[: n + np.count_nonzero(visit.ruled_out)])[:n]


def like_recent(visit: Visit, n: int) -> np.ndarray:
    """Half of n: the items most like each of the last ten watched."""
    recent = visit.watched[:RECENT_ITEMS]
    return visit.catalogue.most_alike(recent, -(-n // 2 // RECENT_ITEMS), without=visit.watched)


def top_genres(visit: Visit, n: int) -> np.ndarray:
    """About a sixth of n: the best-liked items of the person's three most watched genres."""
    catalogue = visit.catalogue
    genres = catalogue.commonest_genres(visit.watched)[:TOP_GENRES]
    each = -(-n * 15 // 100 // TOP_GENRES)
    lists = [_first_unseen(visit, catalogue.best_in_genre[genre], each) for genre in genres]
    return np.concatenate([np.zeros(0, int), *lists])


def popular(visit: Visit, n: int) -> np.ndarray:
    """A tenth of n: the most watched in the person's region, or overall."""
    catalogue = visit.catalogue
    ranked = catalogue.popular_in_region.get(visit.region or "", catalogue.by_popularity)
    return _first_unseen(visit, ranked, -(-n // 10))


def nearest_vectors(visit: Visit, n: int) -> np.ndarray:
    """n items: those whose learned vectors best match the person's."""
    return visit.catalogue.best_matches(visit.vector, n, without=visit.ruled_out)


def neighbours(visit: Visit, n: int) -> np.ndarray:
    """Up to a quarter of n: the favourites of the people whose histories are most like this one."""
    return visit.unseen(visit.suggested)[: -(-n // 4)]


SOURCES: dict[str, Source] = {
    each.__name__: each for each in (like_recent, top_genres, popular, nearest_vectors, neighbours)
}
