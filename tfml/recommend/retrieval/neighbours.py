"""People like you: what was chosen by those whose histories are most like a person's own."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from tfml._base.blocks import blocks
from tfml.recommend.data.ratings import Ratings
from tfml.recommend.retrieval.lecture import top_k

PANEL = 5000  # Neighbours are sought among this many users, so the work for each list is bounded.
NEIGHBOURS = 20
SHARPNESS = 4  # A neighbour's say is this power of their likeness.
SUGGESTIONS = 50


@dataclass(frozen=True)
class Panel:
    """The users among whom neighbours are sought."""

    members: np.ndarray
    rarity: np.ndarray  # Sharing a rare item makes two people more alike than sharing a hit.
    directions: sparse.csr_array  # (items, members): each one's history, at length 1.
    votes: sparse.csr_array  # (members, items)

    @classmethod
    def of(cls, ratings: Ratings, enthusiasm: np.ndarray) -> Self:
        everyone = np.flatnonzero(np.diff(ratings.user_starts()))
        members = everyone[np.unique(np.linspace(0, len(everyone) - 1, PANEL).astype(int))]
        rarity = (np.bincount(ratings.item, minlength=len(ratings.items)) + 1) ** -0.25
        values = rarity[ratings.item]
        values /= np.sqrt(np.bincount(ratings.user, values**2))[ratings.user]
        directions = ratings.by_user(values.astype(np.float32))[members].T.tocsr()
        votes = ratings.by_user((1 + enthusiasm).astype(np.float32))[members]
        return cls(members, rarity.astype(np.float32), directions, votes)

    def suggestions(
        self, histories: sparse.csr_array, selves: np.ndarray
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each history, ``(items, votes)``: the new items that its neighbours most favour.

        ``selves`` are the histories' positions among the users. Nobody is their own neighbour.
        """
        found, k = [], min(NEIGHBOURS, len(self.members))
        for rows in blocks(len(selves), len(self.members), at_least=128):
            chosen = histories[rows]
            likeness = (chosen.multiply(self.rarity).tocsr() @ self.directions).toarray()
            likeness[selves[rows, None] == self.members] = 0
            nearest = np.argpartition(-likeness, k - 1, axis=1)[:, :k]
            say = np.take_along_axis(likeness, nearest, axis=1).astype(float) ** SHARPNESS
            say /= say.sum(axis=1, keepdims=True) + 1e-300
            starts = k * np.arange(len(say) + 1)
            votes = (
                sparse.csr_array((say.ravel(), nearest.ravel(), starts), likeness.shape)
                @ self.votes
            )
            votes -= votes.multiply(chosen != 0)
            for start, end in zip(votes.indptr[:-1], votes.indptr[1:], strict=True):
                best = start + top_k.unchecked(votes.data[start:end], SUGGESTIONS + 1)
                # Votes count from the first one that is dropped, so that the cut leaves no step.
                floor, best = votes.data[best[SUGGESTIONS:]].sum(), best[:SUGGESTIONS]
                found.append((votes.indices[best], votes.data[best] - floor))
        return found
