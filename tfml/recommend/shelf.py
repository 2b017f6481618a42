"""Which items a list may hold, and the best of them for many users at once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from tfml._base.blocks import blocks
from tfml._base.frames import as_pandas
from tfml._base.validation import check_option
from tfml.recommend._fast import Pairs, contenders, dot_contenders
from tfml.recommend.data.ids import locate
from tfml.recommend.retrieval.checks import item_ids
from tfml.recommend.retrieval.lecture import top_k


class Lists(NamedTuple):
    """The lists of a batch of users, one after another, each with its best item first."""

    row: np.ndarray  # Whose list this place is in, counted within the batch.
    item: np.ndarray  # A position in the model's items_.
    score: np.ndarray


@dataclass(frozen=True)
class Shelf:
    """What may be listed: a flag for each of the model's items, and whether repeats may."""

    allowed: np.ndarray
    include_seen: bool

    @classmethod
    def read(cls, items: np.ndarray, include_seen: bool, among: Any, exclude: Any) -> Self:
        """From the arguments of ``recommend``. An id that is not among ``items`` has no effect."""
        check_option("include_seen", include_seen, (False, True))
        allowed = np.ones(len(items), bool) if among is None else _flags(items, among, "among")
        if exclude is not None:
            allowed &= ~_flags(items, exclude, "exclude")
        return cls(allowed, bool(include_seen))

    def keeping(self, flags: np.ndarray) -> Self:
        """Without the items whose flag is False."""
        return replace(self, allowed=self.allowed & flags)

    def best(self, z: np.ndarray, seen: Pairs, n: int) -> Lists:
        """Each row's top n, from scores z of shape (users, items), which are overwritten."""
        z[:, ~self.allowed] = -np.inf
        if not self.include_seen:
            z[seen] = -np.inf
        row, item = contenders(z, n)
        return first_places(row, item, z[row, item], n)

    def best_dots(
        self,
        W: np.ndarray,
        X: np.ndarray,
        offsets: np.ndarray,
        seen: Pairs,
        n: int,
        score: Callable[[np.ndarray, np.ndarray], np.ndarray],
    ) -> Lists:
        """Each row's top n by ``score(rows, items)``, which must rank like ``W @ X.T + offsets``.

        A product of matrices rounds differently for one user than for many. So it only picks the
        contenders, and ``score`` has the last word on each pair.
        """
        stock = np.flatnonzero(self.allowed)
        if len(stock) == 0:
            return Lists(stock, stock, np.zeros(0))
        banned = (stock[:0], stock[:0]) if self.include_seen else seen
        if len(stock) < len(X):
            X, offsets, kept = X[stock], offsets[stock], self.allowed[banned[1]]
            banned = banned[0][kept], np.searchsorted(stock, banned[1][kept])
        found = []
        for row, place in dot_contenders(W, X, offsets, banned, n):
            item, z = stock[place], np.empty(len(row))
            for part in blocks(len(row), X.shape[1]):
                z[part] = score(row[part], item[part])
            found.append(first_places(row, item, z, n))
        return Lists(*map(np.concatenate, zip(*found, strict=True)))


def first_places(row: np.ndarray, item: np.ndarray, score: np.ndarray, n: int) -> Lists:
    """Each row's n highest scores. ``row`` must rise, and a tie goes to whichever comes first."""
    if row.any():  # One sort does the work of top_k for every row.
        order = np.lexsort((-score, row))[places_in_list(row) < n]
    else:
        order = top_k.unchecked(score, n)
    return Lists(row[order], item[order], score[order])


def places_in_list(row: np.ndarray) -> np.ndarray:
    """0, 1, 2 and so on, starting again wherever the rising ``row`` changes."""
    lengths = np.bincount(row)
    return np.arange(len(row)) - (lengths.cumsum() - lengths)[row]


def id_list(ids: Any, name: str) -> Any:
    """A collection of ids, as ``encode_ids`` takes it. One id, or a mask, would be misread."""
    ids = as_pandas(ids)
    if isinstance(ids, str | bytes) or not np.iterable(ids):
        raise TypeError(f"{name} must be a collection of ids. For one id, write [{ids!r}].")
    if len(shape := getattr(ids, "shape", [0])) != 1:
        raise ValueError(f"{name} must be one column of ids, but has shape {shape}.")
    if not isinstance(ids, np.ndarray | pd.Series | pd.Index):
        ids = np.fromiter(ids, dtype=object)
    if pd.api.types.infer_dtype(ids) == "boolean":
        raise TypeError(f"{name} takes ids, not True and False. Pass ids[mask] for a mask.")
    return ids


def _flags(items: np.ndarray, ids: Any, name: str) -> np.ndarray:
    flags = np.zeros(len(items) + 1, bool)  # Unknown ids land on the last.
    flags[locate(items, id_list(item_ids(as_pandas(ids), name), name), "item")] = True
    return flags[:-1]
