"""What each step of training reads: a batch of ratings, as the two towers' inputs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tfml.autodiff import minibatches
from tfml.recommend.data.rating_features import RatingFeatures
from tfml.recommend.data.ratings import Ratings
from tfml.recommend.two_tower.inputs import TowerInputs

# A batch is left out of its own features, so it must be a small part of the whole.
FEWEST_BATCHES = 16
USUAL_BATCH = 2048
IDS_PER_ROW = 16  # Each step moves every id's vector, so many ids call for a larger batch.
RATINGS_SEEN = 600_000  # By default, over all epochs.
EPOCHS = 2, 8
DRAWN = 256  # For likes: how many random items each batch is compared with.
ZEROS_PER_LIKE = 16.0  # How much those weigh together.


class Side(NamedTuple):
    """Some users, or some items."""

    ids: np.ndarray  # Their positions.
    x: np.ndarray  # Their features.


class Batch(NamedTuple):
    """A row for each rating. For likes, ``others`` are the items that stand in for 0s."""

    users: Side
    items: Side
    y: np.ndarray
    others: Side
    weights: np.ndarray


def plan(
    parts: Sequence[Ratings], batch_size: int | None, epochs: int | None, rng: np.random.Generator
) -> tuple[Iterator[Ratings], int]:
    """The shuffled batches of every epoch, and how many they are, from what the user has set."""
    sizes, ids = [len(part) for part in parts], len(parts[0].users) + len(parts[0].items)
    usual = max(USUAL_BATCH, ids // IDS_PER_ROW)
    size = min(batch_size or usual, math.ceil(sum(sizes) / FEWEST_BATCHES))
    epochs = epochs or int(np.clip(round(RATINGS_SEEN / sum(sizes)), *EPOCHS))
    batches = (
        part.rows(rows)
        for _ in range(epochs)
        for part in map(parts.__getitem__, rng.permutation(len(parts)))
        for rows in minibatches(len(part), size, rng)
    )
    return batches, epochs * sum(math.ceil(m / size) for m in sizes)


@dataclass
class Examples:
    """Call it with some ratings, to get their ``Batch``."""

    users: TowerInputs
    items: TowerInputs
    derived: RatingFeatures
    rng: np.random.Generator

    def __call__(self, ratings: Ratings) -> Batch:
        user_columns, item_columns = self.derived.batch(ratings)
        x_u = self.users.with_derived(self.users.x[ratings.user], user_columns)
        x_m, drawn, weights = self.items.x[ratings.item], np.zeros(0, int), np.zeros(0)
        if self.derived.likes:
            # An item keeps its whole count: one short of it would mark the liked items out.
            drawn, weights = self._draw()
        else:
            x_m = self.items.with_derived(x_m, item_columns)
        sides, others = (Side(ratings.user, x_u), Side(ratings.item, x_m)), self.items.x[drawn]
        y, weights = ratings.y.astype(np.float32), weights.astype(np.float32)
        return Batch(*sides, y, Side(drawn, others), weights)

    @cached_property
    def _chances(self) -> tuple[np.ndarray, np.ndarray, int]:
        roots = np.sqrt(self.derived.votes()[1])
        return (
            roots / roots.sum(),
            roots.cumsum() / roots.cumsum()[-1],
            int(np.count_nonzero(roots)),
        )

    def _draw(self) -> tuple[np.ndarray, np.ndarray]:
        """Random items, and weights under which every item that has a like counts the same.

        The popular ones decide most lists, so they are drawn more often, and weigh less.
        """
        chance, up_to, liked = self._chances
        evenly_spaced = (np.arange(DRAWN) + self.rng.random()) / DRAWN
        drawn = np.searchsorted(up_to[:-1], evenly_spaced, side="right")
        return drawn, ZEROS_PER_LIKE / (DRAWN * liked * chance[drawn])
