"""A ``tf.data`` stream of ratings, read once and checked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.progress import progress_bar
from tfml._base.validation import listed
from tfml._deferred import tf
from tfml.recommend.data.ids import encode_ids
from tfml.recommend.data.ratings import rating_values, role_hint

CHUNK = 2**16  # Ratings that are checked together.
MOST_REPEATS = 20  # A stream that runs on this many times past its last new pair is endless.
WATCHED_PAIRS = 256
FORMS = "(user, item, rating) or ((user, item), rating)"


@dataclass
class Numbering:
    """Ids, numbered as they first come."""

    role: str
    numbers: dict[Any, int] = field(default_factory=dict)

    def of(self, ids: np.ndarray, first_row: int) -> np.ndarray:
        position, distinct = encode_ids(ids, self.role, first_row)
        numbers = [self.numbers.setdefault(each, len(self.numbers)) for each in distinct.tolist()]
        return np.array(numbers, np.int32)[position]


def column_names(stream: tf.data.Dataset) -> list[str | None]:
    """What the stream calls its users and its items, if anything."""
    return [name for name, _ in _named_columns(stream.element_spec)[:2]]


def read_chunks(
    stream: tf.data.Dataset, users: Numbering, items: Numbering
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The users' numbers, the items' numbers and the ratings, a chunk at a time."""
    _named_columns(stream.element_spec)  # From inside map, its error would be buried in a trace.
    if (length := stream.cardinality()) == tf.data.INFINITE_CARDINALITY:
        raise ValueError("The stream never ends. Leave out .repeat(), and set epochs= instead.")
    columns = stream.map(tf.autograph.experimental.do_not_convert(_flat_columns))
    chunks = columns.rebatch(CHUNK).as_numpy_iterator()
    m, last_news, watched = 0, 0, np.zeros(0, np.uint64)
    for user_ids, item_ids, y in progress_bar(chunks, description="Reading", unit="chunk"):
        user, item = users.of(user_ids, m), items.of(item_ids, m)
        yield user, item, rating_values(y, user_ids, item_ids, m)
        m += len(y)
        # A filter or a generator hides an endless stream from TensorFlow. The smallest hashes are
        # a fair sample of the distinct pairs, so they keep changing while new pairs arrive.
        smallest = np.union1d(watched, pair_hashes(user, item))[:WATCHED_PAIRS]
        if not np.array_equal(smallest, watched):
            last_news, watched = m, smallest
        if m > MOST_REPEATS * last_news and length == tf.data.UNKNOWN_CARDINALITY:
            raise ValueError(
                f"The stream seems never to end: after {m:,} ratings it only repeats the pairs of "
                f"its first {last_news:,}. Leave out .repeat(), and set epochs= instead. If it "
                "does end, give its length with tf.data.experimental.assert_cardinality."
            )
    if m == 0:
        raise ValueError("The stream has no ratings: it is empty, or its generator is used up.")


def pair_hashes(user: np.ndarray, item: np.ndarray) -> np.ndarray:
    """For each pair, a number that looks random and is the same whenever the pair comes."""
    return np.asarray(pd.util.hash_array(user.astype(np.int64) << 32 | item, categorize=False))


def _flat_columns(*element: Any) -> tuple[tf.Tensor, ...]:
    """Three vectors, whether the element is one rating or a batch."""
    columns = [tf.reshape(column, [-1]) for _, column in _named_columns(element)]
    if len(columns) == 2:  # X, with its two columns, and y.
        columns = [columns[0][0::2], columns[0][1::2], columns[1]]
    message = "A batch must have as many users and items as ratings."
    for ids in columns[:2]:
        tf.debugging.Assert(tf.size(ids) == tf.size(columns[2]), [message])
    return tuple(columns)


def _named_columns(element: Any) -> list[tuple[str | None, Any]]:
    """The tensors of an element, or their specs, in the order user, item, rating."""
    columns = _leaves(element)
    names = [name for name, _ in columns if name is not None]
    if len(columns) == 2 and columns[0][1].shape[-1:] == [2]:
        return [(None, column) for _, column in columns]
    if len(columns) != 3:
        raise ValueError(
            f"The stream must give {FORMS}, but its elements have {len(columns)} part(s)"
            f"{f' ({listed(names)})' if names else ''}. Pick the three with .map()."
        )
    if not names:
        return columns
    # TensorFlow sorts the keys of a dict, so only the names can say which is which.
    by_role = {_role(name): (name, part) for name, part in columns}
    if len(by_role) < 3:
        raise ValueError(
            f"The names {listed(names)} do not show which is the user and which the item. Use "
            f".map() to make the stream give {FORMS}."
        )
    return [by_role[1], by_role[-1], by_role[0]]


def _role(name: str | None) -> int:
    return 0 if name is None or "rating" in name.lower() else role_hint(name)  # As "user_rating".


def _leaves(element: Any, name: str | None = None) -> list[tuple[str | None, Any]]:
    if hasattr(element, "_asdict"):
        element = element._asdict()
    if isinstance(element, Mapping):
        return [leaf for key, part in element.items() for leaf in _leaves(part, str(key))]
    if isinstance(element, tuple):
        return [leaf for part in element for leaf in _leaves(part)]
    return [(name, element)]
