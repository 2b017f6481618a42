"""Mean normalisation that does not believe a single vote."""

from dataclasses import dataclass

import numpy as np

from tfml.recommend.ratings import Ratings

ROUNDS = 6
SHRINKAGE_RANGE = (1.0, 100.0)


@dataclass(frozen=True)
class Means:
    """rating ≈ item[i] + user[j], before any features are learned."""

    overall: float
    item: np.ndarray  # μᵢ
    user: np.ndarray  # How far above μᵢ this user tends to rate.
    item_shrinkage: float
    user_shrinkage: float

    def residuals(self, ratings: Ratings) -> np.ndarray:
        return ratings.y - self.item[ratings.item] - self.user[ratings.user]


def shrunk_means(ratings: Ratings, shrinkage: float | None = None) -> Means:
    """Each item's mean as if it had ``shrinkage`` more votes, all average; the same for users.

    The two are found in turn, so that an item is not marked down for having had harsh raters.
    ``None`` estimates the shrinkage as (variance of the noise) / (variance of the true means),
    which has no unit. 0 gives the notes' plain means.
    """
    overall = float(ratings.y.mean())
    y = ratings.y - overall
    sides = ratings.item.astype(np.intp), ratings.user.astype(np.intp)
    sizes = len(ratings.items), len(ratings.users)
    votes = [np.bincount(side, minlength=size) for side, size in zip(sides, sizes, strict=True)]
    offsets = [np.zeros(size) for size in sizes]
    extra = [5.0 if shrinkage is None else shrinkage] * 2
    for _ in range(1 if shrinkage == 0 else ROUNDS):
        for this, other in (0, 1), (1, 0):
            left = y - offsets[other][sides[other]]
            total = np.bincount(sides[this], left, sizes[this])
            offsets[this] = total / np.maximum(votes[this] + extra[this], 1)
        if shrinkage is None:
            # A mean of n votes counts as n / (n + shrinkage) of a free parameter.
            free = [np.sum(n / (n + more)) for n, more in zip(votes, extra, strict=True)]
            noise = np.sum(np.square(left - offsets[1][sides[1]])) / max(len(y) - sum(free), 1)
            spread = [np.sum(each**2) / count for each, count in zip(offsets, free, strict=True)]
            extra = [float(np.clip(noise / s if s else np.inf, *SHRINKAGE_RANGE)) for s in spread]
    return Means(overall, overall + offsets[0], offsets[1], *extra)


def positive_rate(labels: np.ndarray) -> float:
    """The share of 1s, kept off 0 and 1 so that it has a logit."""
    return float((labels.sum() + 0.5) / (len(labels) + 1))
