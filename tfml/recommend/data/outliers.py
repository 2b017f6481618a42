"""Stray ratings, such as a 9000 among stars, which would outweigh all the rest once squared."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from tfml.recommend.data.ratings import Ratings

GAP = 5  # An outlier lies this many times the range of the other ratings beyond them.


def usual_range(pieces: Iterable[np.ndarray], m: int) -> tuple[float, float]:
    """The lowest and the highest of m ratings, leaving out a few that a wide gap cuts off.

    "A few" is ten, or a thousandth. A long tail has no such gap, so it is left as it is.
    """
    few = min(max(10, m // 1000), m // 20, 100_000)
    ends = np.zeros(0)
    for y in pieces:
        ends = np.sort(np.concatenate([ends, y]))
        ends = np.delete(ends, slice(few + 1, -few - 1))
    low, high = ends[few::-1], ends[-few - 1 :]  # Each from the inside outwards.
    return -_before_gap(-low, -high[0]), _before_gap(high, low[0])


def _before_gap(rising: np.ndarray, start: float) -> float:
    spans = rising[:-1] - start
    gaps = np.flatnonzero((np.diff(rising) > GAP * spans) & (spans > 0))
    return float(rising[gaps[0] if len(gaps) else -1])


def outlier_cap(parts: Sequence[Ratings]) -> Callable[[Ratings], Ratings]:
    """A function that moves each outlier to the nearest usual rating, and says that it did."""
    low, high = usual_range((part.y for part in parts), sum(map(len, parts)))
    strays = [part.rows((part.y < low) | (part.y > high)) for part in parts]
    if first := next(filter(len, strays), None):
        user, item = first.users[first.user[:1]].tolist(), first.items[first.item[:1]].tolist()
        warnings.warn(
            f"{sum(map(len, strays)):,} rating(s) lie far outside the others' range, {low:g} to "
            f"{high:g}, and count as its nearest end. One is {first.y[0]:g}, from user {user[0]!r} "
            f"for item {item[0]!r}. Correct or drop them; for counts, use numpy.log1p.",
            stacklevel=3,
        )
    return lambda part: replace(part, y=part.y.clip(low, high))
