"""Numbers that are not ratings: codes for "no answer", slips such as 45 for 4.5, and quantities.

Once squared, they would outweigh the real ratings, and only their owner knows what they stand for.
So they are refused. They are known by where they lie, whatever share of the rows they fill.
"""

import re
from itertools import product

import numpy as np

from tfml._base.validation import listed

USUAL_CODES = (-99, -9, -8, -7, -2, -1, 8, 9, 77, 88, 97, 98, 99, 999)
MOST_STRAYS = 12  # Distinct values, at each end of the scale.
COUNT_NAMES = re.compile(r"(?i)(.*[ _])?(quantity|qty|units|plays|(play|view|click)?counts?)")
RATING_NAMES = re.compile(r"(?i)(.*[ _])?(stars?|ratings?)[ _].*")  # Such as "star_count".
USE_COUNTS = (
    "Quantities and plays go in RetrieveAndRank().fit(X, counts=...). You can also leave y out, so "
    "that each row is a like, or predict numpy.log1p(y)."
)


def check_scale(y: np.ndarray, name: object = None) -> None:
    """Refuse a y that holds anything but ratings on one scale. ``name`` is its column's."""
    values, rows = np.unique(y, return_counts=True)
    scale = rating_scale(values, rows)
    low, high = values[scale][[0, -1]]
    if are_quantities(values[scale], rows[scale], str(name)):
        raise ValueError(
            f"y looks like quantities, not ratings: its whole numbers have a median of "
            f"{np.median(y):g} and run up to {values[-1]:g}. {USE_COUNTS}"
        )
    if len(strays := np.delete(values, scale)):
        raise ValueError(
            f"y holds {listed(strays)} in {len(y) - rows[scale].sum():,} row(s), apart from the "
            f"other ratings, which run from {low:g} to {high:g}. If that is a slip or a code for "
            f'"no answer", drop those rows. If it is a true rating, number the levels of the scale '
            f"1, 2, 3 and so on. {USE_COUNTS}"
        )


def rating_scale(values: np.ndarray, rows: np.ndarray) -> slice:
    """Which of the sorted distinct ``values``, each found in so many ``rows``, make the scale."""
    size, before = len(values), np.append(0, np.cumsum(rows))
    if size == 2 and abs(values[0]) <= 10 and values[1] in (999, 9999):
        return slice(0, 1)  # Likes have one level, and so no width to measure a gap by.
    for below, above in sorted(product(range(MOST_STRAYS + 1), repeat=2), key=sum)[1:]:
        scale = slice(below, max(size - above, 0))
        levels = values[scale]
        if len(levels) < 2:
            continue
        m = before[scale.stop] - before[below]
        if below + above > len(levels) and m < 0.9 * before[-1]:
            continue  # A scale has most of the distinct values, or else nearly all the rows.
        ends = [each for each in (values[:below][::-1], values[scale.stop :]) if len(each)]
        if all(stand_apart(strays, levels, m) for strays in ends):
            inner = rating_scale(levels, rows[scale])  # A 999 can hide a -1.
            return slice(below + inner.start, below + inner.stop)
    return slice(0, size)


def stand_apart(strays: np.ndarray, levels: np.ndarray, m: int) -> bool:
    """Whether ``strays``, nearest first, are no part of a scale seen at ``levels`` in m ratings."""
    low, high, steps = levels[0], levels[-1], len(levels) - 1
    # Few ratings leave gaps by chance, so a gap among them counts for less.
    gap = max(low - strays[0], strays[0] - high) / (1 + 200 / m**2)
    if gap > (high - low) * (3 + 30 / steps**2):  # Two or three levels show little of a scale.
        return True
    # Nearer than that, only the numbers that people use as codes are suspect.
    codes = set(strays.tolist())
    if low < 0 or not codes <= {0, *USUAL_CODES}:
        return False
    if steps >= 4 and gap > 0.9 * (high - low):  # Such as 0 beside 60 to 100.
        return True
    if steps >= 4 and codes == {-1} and high > 4:  # No scale has one step below 0 and five above.
        return bool(gap > 0.5)
    if steps > 20 and strays[0] > high:  # The thin top of 0 to 100 can skip from 94 to 97.
        return False
    step = (high - low) / steps
    is_even = np.allclose(np.diff(levels), step) and (steps >= 2 or (low, high) == (0, 1))
    return bool(is_even and gap > 1.5 * step and 0 not in codes)  # Such as 9 beside 1 to 7.


def are_quantities(values: np.ndarray, rows: np.ndarray, name: str) -> bool:
    """Whole numbers that are named as counts, or that crowd near 0 and then trail far upwards."""
    high = values[-1]
    if high <= 1 or (values % 1).any():
        return False
    if COUNT_NAMES.fullmatch(name) and not RATING_NAMES.fullmatch(name):
        return True
    median = values[np.searchsorted(np.cumsum(rows), rows.sum() / 2)]
    has_round_top = high <= 10 or (high in (100, 1000) and values[0] >= 0)  # As scales do.
    mostly_positive = rows[values < 0].sum() < rows.sum() / 10  # Goods can be returned.
    # Whole minutes and the like have a tail too, but a shorter one, and they start further from 0.
    has_long_tail = high > median * np.clip(2 * median, 10, 100)
    return bool(len(values) > 5 and mostly_positive and not has_round_top and has_long_tail)
