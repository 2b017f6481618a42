"""Which items a list may hold, and the best of them for many users at once."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from tfml._base.blocks import blocks
from tfml._base.frames import as_pandas
from tfml._base.validation import check_option
from tfml.recommend.data.ids import locate
from tfml.recommend.retrieval.checks import item_ids

GROUPS = 256  # A row of scores is dealt into at least this many groups.
SCORES_AT_ONCE = 2**19
ROUNDING = 2e-5  # More than float32 can lose in a dot product, as a share of the scores' size.

Pairs = tuple[np.ndarray, np.ndarray]  # Rows of a batch, rising, and an item's position for each.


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
        row, item = _contenders(z, n)
        return first_places(row, item, z[row, item], n)

    def best_dots(
        self, W: np.ndarray, X: np.ndarray, offsets: np.ndarray, seen: Pairs, n: int
    ) -> Lists:
        """``best(W @ X.T + offsets, seen, n)``, in bounded memory.

        A matrix product rounds differently for one user than for many. So it only picks the
        contenders, in float32, and each of them is then scored by itself, in float64.
        """
        stock = np.flatnonzero(self.allowed)
        if len(stock) == 0:
            return Lists(stock, stock, np.zeros(0))
        if len(stock) < len(X):
            X, offsets = X[stock], offsets[stock]
            kept = self.allowed[seen[1]]
            seen = seen[0][kept], np.searchsorted(stock, seen[1][kept])
        rough_W, rough_X = W.astype(np.float32, copy=False), X.astype(np.float32, copy=False)
        rough_offsets, found = (offsets - offsets.min()).astype(np.float32), []
        for rows in blocks(len(W), len(X), at_least=max(16, SCORES_AT_ONCE // len(X))):
            z = rough_W[rows] @ rough_X.T
            z += rough_offsets
            if not self.include_seen:
                own = slice(*np.searchsorted(seen[0], [rows.start, rows.stop]))
                z[seen[0][own] - rows.start, seen[1][own]] = -np.inf
            row, item = _contenders(z, n, ROUNDING)
            row, exact = row + rows.start, offsets[item].astype(float)
            for part in blocks(len(row), X.shape[1]):
                exact[part] += np.einsum("ij,ij->i", W[row[part]], X[item[part]], dtype=float)
            found.append(first_places(row, stock[item], exact, n))
        return Lists(*map(np.concatenate, zip(*found, strict=True)))


def first_places(row: np.ndarray, item: np.ndarray, score: np.ndarray, n: int) -> Lists:
    """Each row's n highest scores. ``row`` must rise, and a tie goes to whichever comes first."""
    order = np.lexsort((-score, row))
    order = order[places_in_list(row) < n]
    return Lists(row[order], item[order], score[order])


def places_in_list(row: np.ndarray) -> np.ndarray:
    """0, 1, 2 and so on, starting again wherever the rising ``row`` changes."""
    lengths = np.bincount(row)
    return np.arange(len(row)) - (lengths.cumsum() - lengths)[row]


def _contenders(z: np.ndarray, n: int, slack: float = 0.0) -> Pairs:
    """Where each row's n highest scores are, with a few more and with no -inf. Nothing is sorted.

    Each row is dealt into groups. The winners of the n best groups are n different items, so
    nothing that scores below them all can be in the top n.
    """
    users, items = z.shape
    groups = min(items, max(GROUPS, 4 * n))
    winners = z[:, : items - items % groups].reshape(users, -1, groups).max(axis=1)
    lowest = np.finfo(z.dtype).min
    if n >= groups:
        return np.nonzero(z >= lowest)
    best = np.partition(winners, -n, axis=1)[:, -n:].astype(float).clip(lowest)
    bar = (best[:, 0] - slack * np.abs(best).max(axis=1)).clip(lowest).astype(z.dtype)
    return np.divmod(np.flatnonzero(z >= bar[:, None]), items)


def id_list(ids: Any, name: str) -> Any:
    """A collection of ids, as ``encode_ids`` takes it. One id, or a mask, would be misread."""
    ids = as_pandas(ids)
    if isinstance(ids, str | bytes) or not np.iterable(ids):
        raise TypeError(f"{name} must be a collection of ids. For one id, write [{ids!r}].")
    if np.ndim(ids if hasattr(ids, "ndim") else []) != 1:
        raise ValueError(f"{name} must be one column of ids, but has shape {ids.shape}.")
    if not isinstance(ids, np.ndarray | pd.Series | pd.Index):
        ids = np.fromiter(ids, dtype=object)
    if pd.api.types.infer_dtype(ids) == "boolean":
        raise TypeError(f"{name} takes ids, not True and False. Pass ids[mask] for a mask.")
    return ids


def _flags(items: np.ndarray, ids: Any, name: str) -> np.ndarray:
    flags = np.zeros(len(items) + 1, bool)  # Unknown ids land on the last.
    flags[locate(items, id_list(item_ids(as_pandas(ids), name), name), "item")] = True
    return flags[:-1]
