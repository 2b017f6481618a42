"""What is worked out ahead of time about each of some people, for all their lists."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tfml.recommend.shelf import places_in_list


@dataclass(frozen=True)
class ItemTable:
    """A few items for each person, with some named numbers for each of those."""

    starts: np.ndarray  # Person j's entries are starts[j]:starts[j + 1].
    item: np.ndarray
    columns: dict[str, np.ndarray]

    @classmethod
    def of_votes(cls, lists: list[tuple[np.ndarray, np.ndarray]]) -> Self:
        """From each person's ``(items, votes)``."""
        starts = np.cumsum([0, *(len(items) for items, _ in lists)])
        item, votes = map(np.concatenate, zip(*lists, strict=True))
        return cls(starts, item.astype(np.int32), {"votes": votes.astype(np.float32)})

    def of(self, person: int) -> slice:
        """One person's entries."""
        return slice(*self.starts[person : person + 2])

    def entries(self, people: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """All the entries of these people, after the place in ``people`` of each one's owner."""
        owner = np.repeat(np.arange(len(people)), self.starts[people + 1] - self.starts[people])
        return owner, self.starts[people][owner] + places_in_list(owner)

    @cached_property
    def _index(self) -> tuple[np.ndarray, np.ndarray]:
        owner = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        keys = np.append((owner << 32) + self.item, np.iinfo(np.int64).max)
        order = np.argsort(keys)
        return keys[order], order

    def find(self, people: np.ndarray, items: np.ndarray) -> np.ndarray:
        """The entry of each pair of a person and an item, or -1 if it has none."""
        (keys, order), wanted = self._index, (people.astype(np.int64) << 32) + items
        place = np.searchsorted(keys, wanted)
        return np.where(keys[place] == wanted, order[place], -1)


@dataclass(frozen=True)
class People:
    """Each array has a row for each person."""

    vectors: np.ndarray  # To be matched with the catalogue's.
    W: np.ndarray  # Their w and b in the rating model.
    b: np.ndarray
    places: np.ndarray  # Among the catalogue's regions, or -1.
    signals: dict[str, np.ndarray]
    # The latest first, with each item's "rating", its "weight" in the vector, and its signals.
    history: ItemTable
    suggestions: ItemTable  # The best first, with their "votes".
    links: ItemTable | None = None  # The best items by exact EASE, with their "lead".
    focus: float = 0.0  # From 0 to 1: how far a typed history is a short list of favourites.
