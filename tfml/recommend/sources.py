"""Retrieval: cheap ways to find plausible items. A source is ``(visit, n) -> item ids``."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tfml.recommend.catalogue import Catalogue

RECENT_ITEMS = 10
TOP_GENRES = 3


@dataclass(frozen=True)
class Visit:
    """All that is known of the person whom a list is for."""

    user: Any  # None for someone given by their ratings alone.
    region: str | None
    watched: np.ndarray  # Positions in the catalogue, the latest (or else the best liked) first.
    ratings: np.ndarray
    vector: np.ndarray
    catalogue: Catalogue

    @property
    def items(self) -> np.ndarray:
        """The ids of the watched items, in the same order."""
        return self.catalogue.items[self.watched]

    def first_unseen(self, ranked: np.ndarray, n: int) -> np.ndarray:
        """The ids of the first n of these positions that the person has not watched."""
        head = ranked[: n + len(self.watched)]
        return self.catalogue.items[head[~self._is_watched[head]][:n]]

    @cached_property
    def _is_watched(self) -> np.ndarray:
        flags = np.zeros(len(self.catalogue.items), bool)
        flags[self.watched] = True
        return flags


Source = Callable[[Visit, int], Iterable[Any]]


def like_recent(visit: Visit, n: int) -> np.ndarray:
    """Half of n: the items most like each of the last ten watched."""
    recent = visit.watched[:RECENT_ITEMS]
    alike = visit.catalogue.most_alike(recent, -(-n // 2 // RECENT_ITEMS), without=visit.watched)
    return visit.catalogue.items[alike]


def top_genres(visit: Visit, n: int) -> np.ndarray:
    """About a sixth of n: the best-liked items of the person's three most watched genres."""
    catalogue = visit.catalogue
    genres = catalogue.commonest_genres(visit.watched)[:TOP_GENRES]
    each = -(-n * 15 // 100 // TOP_GENRES)
    lists = [visit.first_unseen(catalogue.best_in_genre[genre], each) for genre in genres]
    return np.concatenate([catalogue.items[:0], *lists])


def popular(visit: Visit, n: int) -> np.ndarray:
    """A tenth of n: the most watched in the person's region, or overall."""
    catalogue = visit.catalogue
    ranked = catalogue.popular_in_region.get(visit.region or "", catalogue.by_popularity)
    return visit.first_unseen(ranked, -(-n // 10))


def nearest_vectors(visit: Visit, n: int) -> np.ndarray:
    """n items: those whose learned vectors best match the person's."""
    return visit.first_unseen(visit.catalogue.best_matches(visit.vector, n + len(visit.watched)), n)


SOURCES: dict[str, Source] = {
    source.__name__: source for source in (like_recent, top_genres, popular, nearest_vectors)
}
