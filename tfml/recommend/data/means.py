"""Mean normalisation that does not believe a single vote."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tfml.recommend.data.ratings import Ratings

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
    spread: float = 1.0  # The ratings' standard deviation, or 1 if they are all the same.


def shrunk_means(parts: Sequence[Ratings], shrinkage: float | None = None) -> Means:
    """Each item's mean as if it had ``shrinkage`` more votes, all average; the same for users.

    The two are found in turn, so that an item is not marked down for having had harsh raters.
    ``None`` estimates the shrinkage as (variance of the noise) / (variance of the true means),
    which has no unit. 0 gives the notes' plain means.
    """
    sizes = len(parts[0].items), len(parts[0].users)
    m = sum(map(len, parts))
    overall = sum(float(part.y.sum()) for part in parts) / m
    votes, totals = ([np.zeros(size) for size in sizes] for _ in range(2))
    squares = 0.0
    for part in parts:
        y = part.y - overall
        squares += float(np.sum(y**2))
        for side, position in enumerate((part.item, part.user)):
            votes[side] += np.bincount(position, minlength=sizes[side])
            totals[side] += np.bincount(position, y, sizes[side])

    offsets = [np.zeros(size) for size in sizes]
    extra = [5.0 if shrinkage is None else shrinkage] * 2
    for _ in range(1 if shrinkage == 0 else ROUNDS):
        left = totals[0] - sum(part.rated.T @ offsets[1] for part in parts)
        offsets[0] = item = left / np.maximum(votes[0] + extra[0], 1)
        left = totals[1] - sum(part.rated @ item for part in parts)
        offsets[1] = user = left / np.maximum(votes[1] + extra[1], 1)
        if shrinkage is None:
            # A mean of n votes counts as n / (n + shrinkage) of a free parameter.
            free = [np.sum(n / (n + more)) for n, more in zip(votes, extra, strict=True)]
            # Σ (y - item - user)², multiplied out so that it needs no pass over the ratings.
            gain = item @ (2 * totals[0] - votes[0] * item) + user @ (2 * left - votes[1] * user)
            noise = (squares - gain) / max(m - sum(free), 1)
            spread = [np.sum(each**2) / count for each, count in zip(offsets, free, strict=True)]
            extra = [float(np.clip(noise / s if s else np.inf, *SHRINKAGE_RANGE)) for s in spread]
    return Means(overall, overall + item, user, extra[0], extra[1], (squares / m) ** 0.5 or 1.0)


def positive_rate(mean: float, m: int) -> float:
    """The share of 1s among m labels, kept off 0 and 1 so that it has a logit."""
    return float((mean * m + 0.5) / (m + 1))
