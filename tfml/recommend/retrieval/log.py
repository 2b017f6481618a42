"""The log of who chose what, when, and how much of it. A pair may be in it many times."""

import datetime
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from tfml._base.frames import as_pandas
from tfml._base.labels import paired_rows
from tfml._base.validation import as_vector
from tfml.recommend.data.ids import locate
from tfml.recommend.data.ratings import Ratings, read_rows

COLUMNS = "user", "item", "y", "time", "count"


@dataclass(frozen=True)
class Log:
    """A row for each choice, sorted by user, then by item, and then by time."""

    users: np.ndarray  # The distinct ids, sorted.
    items: np.ndarray
    user: np.ndarray  # For each row, a position in users.
    item: np.ndarray
    y: np.ndarray
    time: np.ndarray | None = None
    count: np.ndarray | None = None
    dated: bool = False  # Whether the times were dates, which are kept as seconds since 1970.

    def __len__(self) -> int:
        return len(self.y)

    def rows(self, which: np.ndarray) -> Self:
        """Some of the rows, with the same numbering of users and items."""
        return replace(self, **{name: column[which] for name, column in self.columns().items()})

    def columns(self) -> dict[str, Any]:
        """Those that this log has, by name."""
        return {name: getattr(self, name) for name in COLUMNS if getattr(self, name) is not None}

    def sorted(self) -> Self:
        """In the one order that makes a model the same however its rows came."""
        key = self.user.astype(np.int64) * len(self.items) + self.item
        order = np.argsort(key, kind="stable")
        steps = np.diff(key[order], prepend=-1, append=-1)
        repeats = (steps[:-1] == 0) | (steps[1:] == 0)  # Only these have ties to break.
        tied = order[repeats]
        keys = [each[tied] for each in (self.count, self.y, self.time, key) if each is not None]
        order[repeats] = tied[np.lexsort(keys)]
        return self.rows(order)

    def merged(self) -> Self:
        """With one row for a pair at one time: the mean rating, and the total count.

        With no times, a pair that is rated again is merged too, but one bought again is not.
        """
        if self.time is None and (self.y == 1).all():
            return self
        differs = (
            np.zeros(len(self), bool) if self.time is None else np.diff(self.time, prepend=0) != 0
        )
        differs[self._firsts] = True
        firsts = np.flatnonzero(differs)
        y = np.add.reduceat(self.y, firsts) / np.diff(firsts, append=len(self))
        count = None if self.count is None else np.add.reduceat(self.count, firsts)
        return replace(self.rows(firsts), y=y, count=count)

    def joined(self, later: Self) -> Self:
        """The rows of both logs."""
        for name, column in ("times", "time"), ("counts", "count"):
            if (had := column in self.columns()) != (column in later.columns()):
                raise ValueError(
                    f"This model holds {'' if had else 'no '}{name}, so partial_fit "
                    f"{'needs' if had else 'cannot take'} {name}=. To change that, fit it anew."
                )
        if self.dated != later.dated:
            raise ValueError(f"times must be {'dates' if self.dated else 'numbers'}, as in fit.")
        users, items = (
            _union(self.users, later.users, "user"),
            _union(self.items, later.items, "item"),
        )
        parts = []
        for log in self, later:
            user, item = locate(users, log.users, "user"), locate(items, log.items, "item")
            renumbered = {"user": user[log.user], "item": item[log.item]}
            parts.append(log.columns() | {k: v.astype(np.int32) for k, v in renumbered.items()})
        both: Any = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return replace(self, users=users, items=items, **both).sorted()

    @cached_property
    def _firsts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.user, prepend=-1) | np.diff(self.item, prepend=-1))

    def total(self, values: np.ndarray) -> np.ndarray:
        """For each of the ``pairs``, the sum of its rows' values."""
        return np.add.reduceat(values, self._firsts)

    @cached_property
    def visits(self) -> np.ndarray:
        """How many rows each of the ``pairs`` has."""
        return np.diff(self._firsts, append=len(self))

    @cached_property
    def pairs(self) -> Ratings:
        """Each pair once, with its mean rating and its latest time."""
        last, y = self._firsts + self.visits - 1, self.total(self.y) / self.visits
        time = None if self.time is None else self.time[last]
        return Ratings(self.users, self.items, self.user[last], self.item[last], y, time)

    @cached_property
    def age(self) -> np.ndarray:
        """For each row, the share of all rows that came later.

        This clock needs no unit, and one mistyped date cannot make all the other rows ancient.
        """
        moment, _ = pd.factorize(self.y * 0 if self.time is None else self.time, sort=True)
        return 1 - np.bincount(moment).cumsum()[moment] / max(len(self), 1)


def _union(old: np.ndarray, new: np.ndarray, role: str) -> np.ndarray:
    return np.sort(np.concatenate([old, new[locate(old, new, role) < 0]]), kind="stable")


def read_log(X: Any, y: Any, times: Any, counts: Any, *, any_numbers: bool = False) -> Log:
    """The checked rows. Those with a count of 0 say that nothing happened, and are left out."""
    rows = read_rows(X, y, times, any_numbers=any_numbers)
    log = Log(rows.users, rows.items, rows.user, rows.item, rows.y, rows.time)
    if rows.time is not None:  # Dates have been counted from the earliest, which later rows lack.
        earliest = pd.Series(as_pandas(paired_rows(times, X, "times"))).iloc[rows.time.argmin()]
        if isinstance(earliest, datetime.date):
            log = replace(log, time=rows.time + pd.Timestamp(earliest).timestamp(), dated=True)
        elif isinstance(earliest, datetime.timedelta):
            log = replace(log, time=rows.time + earliest.total_seconds())
    if counts is not None:
        count = as_vector(paired_rows(counts, X, "counts"), "counts", length=len(log))
        if (count < 0).any():
            raise ValueError(
                f"counts has {(count < 0).sum():,} negative value(s), first at row "
                f"{np.argmax(count < 0)}. If those are returns, drop them or net them off."
            )
        if not count.any():
            raise ValueError("counts is 0 in every row: there is nothing to learn from.")
        log = replace(log, count=count).rows(count > 0)
    return log.sorted()
