"""A list of ratings: read from the user's two columns of ids, checked, and kept in one order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from tfml._base.frames import as_pandas
from tfml._base.labels import paired_rows
from tfml._base.validation import as_matrix, as_vector, column_names, listed
from tfml.recommend.data.ids import encode_ids, encode_training_ids, locate, missing_at
from tfml.recommend.data.scale import check_scale

MAX_DENSE_CELLS = 200_000_000
MAX_RATING = 1e30  # The learned vectors are float32.
HELD_OUT_SHARE = 0.1

_WORD_START = "(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"  # There is no book in "facebook_id".
_USERS = "user|customer|(re)?viewer|member|reader|visitor"
_ITEMS = "item|movie|film|product|book|song|article"
_USER_WORDS = re.compile(f"{_WORD_START}(?i:{_USERS})")
_ITEM_WORDS = re.compile(f"{_WORD_START}(?i:{_ITEMS})")
# A plain name, such as "movieId" or "raw_user_id", leaves no doubt. "booker_id" only hints.
_ID = "s?[ _.-]?(id|idx|index|key|code|no|number|name|title|uuid)?$"
_PLAIN_USER = re.compile(f"{_WORD_START}(?i:({_USERS}){_ID})")
_PLAIN_ITEM = re.compile(f"{_WORD_START}(?i:({_ITEMS}|title|asin|isbn|sku){_ID})")


@dataclass(frozen=True)
class Ratings:
    """One row for each (user, item) pair, sorted by user and then by item."""

    users: np.ndarray  # The distinct ids, sorted.
    items: np.ndarray
    user: np.ndarray  # For each row, a position in users.
    item: np.ndarray
    y: np.ndarray
    time: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.y)

    def rows(self, which: np.ndarray) -> Self:
        """Some of the rows, with the same numbering of users and items."""
        time = None if self.time is None else self.time[which]
        return replace(
            self, user=self.user[which], item=self.item[which], y=self.y[which], time=time
        )

    def user_starts(self) -> np.ndarray:
        """User j's rows are ``starts[j]:starts[j + 1]``."""
        return np.searchsorted(self.user, np.arange(len(self.users) + 1, dtype=self.user.dtype))

    def by_user(self, values: np.ndarray) -> sparse.csr_array:
        """One value for each row, as a sparse (users, items) matrix."""
        shape = len(self.users), len(self.items)
        return sparse.csr_array((values, self.item, self.user_starts()), shape)

    def matrices(self, most_cells: int) -> tuple[np.ndarray, np.ndarray]:
        """The notes' Y and R, (items, users)."""
        shape = len(self.items), len(self.users)
        if shape[0] * shape[1] > most_cells:
            raise ValueError(
                f"{shape[0]:,} items by {shape[1]:,} users is past the limit of {most_cells:,} "
                "cells. CollaborativeFilter() with its defaults needs no dense matrix."
            )
        Y, R = np.zeros(shape), np.zeros(shape)
        Y[self.item, self.user] = self.y
        R[self.item, self.user] = 1
        return Y, R

    @cached_property
    def rated(self) -> sparse.csr_array:
        """The notes' R, transposed: 1 where a user has rated an item."""
        return self.by_user(np.ones(len(self)))


def hold_out(ratings: Ratings, rng: np.random.Generator) -> np.ndarray | None:
    """A mask of the rows on which a fit checks itself, or None if there is not one to spare."""
    held_out = rng.permutation(len(ratings)) < int(HELD_OUT_SHARE * len(ratings))
    return held_out if held_out.any() else None


def seen_items(parts: Sequence[Ratings]) -> tuple[np.ndarray, np.ndarray]:
    """``(starts, items)``: user j has rated ``items[starts[j]:starts[j + 1]]``."""
    starts = np.asarray(sum(part.user_starts() for part in parts))
    items, free = np.empty(starts[-1], np.int32), starts.copy()
    for part in parts:
        own = part.user_starts()
        items[(free - own)[part.user] + np.arange(len(part))] = part.item
        free[:-1] += np.diff(own)
    return starts, items


def id_columns(X: Any) -> tuple[Any, Any]:
    """The user column and the item column: in that order, unless a frame's names say otherwise."""
    if hasattr(X, "element_spec"):
        raise TypeError(
            "Only TwoTower.fit reads a stream, and only a tf.data.Dataset that is not distributed. "
            "Elsewhere X is an array or a frame of ids: to predict a stream, pass each batch."
        )
    X = as_pandas(X)
    names = column_names(X) or []
    if not isinstance(X, pd.DataFrame | np.ndarray):
        X = np.array(X, dtype=object)
    if X.ndim != 2 or X.shape[1] != 2:
        raise ValueError(
            f"X must have two columns, user id and item id, but has shape {X.shape}"
            f"{f' ({listed(names)})' if names else ''}. The ratings go in y."
        )
    first, second = (X.iloc[:, 0], X.iloc[:, 1]) if isinstance(X, pd.DataFrame) else X.T
    return (second, first) if item_comes_first(names) else (first, second)


def role_hint(name: str) -> int:
    """1 if a column's name says "user", -1 if it says "item", or else 0."""
    return bool(_USER_WORDS.search(name)) - bool(_ITEM_WORDS.search(name))


def item_comes_first(names: list[str] | None) -> bool:
    hints = [role_hint(name) for name in names or []]
    return len(hints) == 2 and hints[0] < hints[1]


def check_column_order(names: list[str] | None) -> None:
    """Names overrule the order "user, item" only if both are plain. A mere hint is refused."""
    if names and item_comes_first(names):
        first, second = names
        if not (_PLAIN_ITEM.search(first) and _PLAIN_USER.search(second)):
            raise ValueError(
                f"X's first column should hold the users and its second the items, but the names "
                f"{listed(names)} hint at the reverse. Rename the columns 'user' and 'item', in "
                "whichever order is true."
            )


def with_plain_names(X: Any) -> Any:
    """A frame that is read item first, with names that say so plainly. Any other X as it is."""
    return X.set_axis(["item", "user"], axis=1) if item_comes_first(column_names(X)) else X


def read_ratings(
    X: Any, y: Any, times: Any = None, *, any_numbers: bool = False
) -> tuple[Ratings, str]:
    """The ratings, with their repeats merged, and their ``kind_of``. No y means likes.

    y must pass ``check_scale``, unless it may hold ``any_numbers``.
    """
    rows = read_rows(X, y, times, any_numbers=any_numbers)
    return merge_repeats(rows), kind_of(rows.y)


def read_rows(X: Any, y: Any, times: Any = None, *, any_numbers: bool = False) -> Ratings:
    """The checked rows as they were given: not yet sorted, and with their repeats."""
    user_ids, item_ids = id_columns(X)
    check_column_order(column_names(X))
    if len(user_ids) == 0:
        raise ValueError("X has no rows: there is nothing to learn from.")
    # Only pandas has row labels to pair by, so the others are converted afterwards.
    y, times = as_pandas(paired_rows(y, X)), paired_rows(times, X, "times")
    user, users = encode_training_ids(user_ids, "user")
    item, items = encode_training_ids(item_ids, "item")
    values = np.ones(len(user)) if y is None else rating_values(y, user_ids, item_ids)
    if not any_numbers:
        check_scale(values, getattr(y, "name", None))
    time = None if times is None else as_times(times, len(user))
    return Ratings(users, items, user, item, values, time)


def kind_of(y: np.ndarray) -> str:
    """Which of three kinds these are: "ratings", "binary" (0s and 1s) or "likes" (only 1s)."""
    if ((y != 0) & (y != 1)).any():
        return "ratings"
    return "likes" if y.all() else "binary"


def merge_repeats(raw: Ratings) -> Ratings:
    """Sort the rows. A repeated pair counts once, with its mean rating and its latest time."""
    key = raw.user.astype(np.int64) * len(raw.items) + raw.item
    order = np.argsort(key)
    first = np.flatnonzero(np.diff(key[order], prepend=-1))
    y = np.add.reduceat(raw.y[order], first) / np.diff(first, append=len(key))
    time = None if raw.time is None else np.maximum.reduceat(raw.time[order], first)
    return replace(raw, user=raw.user[order[first]], item=raw.item[order[first]], y=y, time=time)


def rating_values(y: Any, user_ids: Any, item_ids: Any, first_row: int = 0) -> np.ndarray:
    """y as finite floats. The ids are there to say whose rating is missing."""
    if np.shape(y) == (len(user_ids),) and len(gaps := np.flatnonzero(pd.isna(y))):
        user, item = (encode_ids(ids.take(gaps[:1]), "")[1] for ids in (user_ids, item_ids))
        raise ValueError(
            f"The rating {missing_at(y, gaps, first_row)}: user {listed(user)}, item "
            f"{listed(item)}. Drop those rows."
        )
    if first_row:  # So that an error counts rows from the start of the stream.
        as_matrix(y[:, None], "y", first_row=first_row)
    values = as_vector(y, length=len(user_ids))
    if np.abs(values).max() > MAX_RATING:
        raise ValueError(f"y holds ratings beyond ±{MAX_RATING:g}. Rescale them.")
    return values


def as_times(times: Any, length: int) -> np.ndarray:
    """Numbers or dates, as numbers in the same order."""
    column = pd.Series(as_pandas(times))
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object).infer_objects()
    if column.dtype == object and pd.api.types.infer_dtype(column) in ("date", "datetime"):
        column = pd.to_datetime(column, utc=True)
    if column.dtype.kind in "mM":
        column = (column - column.min()).dt.total_seconds()
    return as_vector(column, "times (numbers, or dates from pandas.to_datetime)", length=length)


def read_history(
    items: np.ndarray, ratings: Any, scale: tuple[float, float] = (-np.inf, np.inf)
) -> tuple[np.ndarray, np.ndarray]:
    """One person's ``{item: rating}`` as positions in ``items`` (-1 if new) and ratings.

    ``scale`` is the lowest and the highest rating allowed.
    """
    if not hasattr(ratings, "items") or hasattr(ratings, "columns"):
        raise TypeError(f"Give the ratings as a dict, {{item: rating}}; got {ratings!r:.80}.")
    given = list(ratings.items())
    if gaps := [item for item, rating in given if pd.isna(rating)]:
        raise ValueError(f"The rating of item {listed(gaps)} is missing (NaN). Leave it out.")
    values = as_vector([rating for _, rating in given], "The list of ratings")
    low, high = scale
    rounding = 1e-6 * max(abs(low), abs(high))  # Either side may have been float32.
    if len(wrong := np.flatnonzero((values < low - rounding) | (values > high + rounding))):
        raise ValueError(
            f"Item {listed([given[wrong[0]][0]])} is rated {values[wrong[0]]:g}, outside the scale "
            f"of the training ratings, which ranged from {low:g} to {high:g}."
        )
    # A Series can repeat an item. As in training, it counts once, with its mean.
    codes, distinct = pd.factorize(
        np.fromiter((item for item, _ in given), object), use_na_sentinel=False
    )
    positions = locate(items, distinct, "item")
    if len(positions) and (positions < 0).all():
        raise ValueError(
            f"None of the rated items ({listed(distinct)}) is known to this model, whose ids are "
            f"like {listed(items[:3])}. For someone with no known ratings, pass {{}}."
        )
    return positions, np.bincount(codes, values) / np.bincount(codes)


def rating_matrix(X: Any, y: Any = None) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The notes' matrices Y and R, from a list of ratings. They may have 200 million cells.

    Parameters
    ----------
    X : table of shape (ratings, 2)
        A user id and an item id in each row.
    y : array of shape (ratings,) or None
        The ratings. None means that each is 1.

    Returns
    -------
    Y, R : arrays of shape (items, users)
        The ratings, and 1 where there is one. Elsewhere both are 0.
    items, users : arrays
        The ids of the rows and of the columns, sorted.

    Examples
    --------
    >>> Y, R, items, users = rating_matrix([("Ann", "a"), ("Bo", "a"), ("Bo", "b")], [5, 4, 1])
    >>> Y
    array([[5., 4.],
           [0., 1.]])
    """
    ratings, _ = read_ratings(X, y, any_numbers=True)
    return *ratings.matrices(MAX_DENSE_CELLS), ratings.items, ratings.users
