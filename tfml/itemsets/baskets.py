"""Baskets as the miners hold them: numbered items, each once in a basket."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.frames import as_pandas

MISSING, BLANK = -1, -2  # The codes of None and NaN, and of an empty cell.


@dataclass(frozen=True)
class Baskets:
    """``codes`` lists each basket's items in turn, ascending, as positions in ``names``."""

    names: np.ndarray
    codes: np.ndarray
    lengths: np.ndarray

    def __len__(self) -> int:
        return len(self.lengths)

    def __sizeof__(self) -> int:
        """Dask asks this, to know when to move data from a worker's memory to its disk."""
        return self.codes.nbytes + self.lengths.nbytes + 64 * len(self.names)

    @property
    def longest(self) -> int:
        return int(self.lengths.max(initial=0))

    def owners(self) -> np.ndarray:
        """The basket of each entry of ``codes``."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def item_counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.names))

    def keeping(self, items: np.ndarray) -> "Baskets":
        """The same baskets with only ``items``, which are numbered anew in the order given."""
        renumbered = np.full(len(self.names), -1)
        renumbered[items] = np.arange(len(items))
        codes = renumbered[self.codes]
        keep = codes >= 0
        return assemble(self.names[items], self.owners()[keep], codes[keep], len(self))

    def as_sets(self) -> list[set]:
        items = iter(self.names[self.codes].tolist())
        empty: set = set()  # Shared, since most baskets are empty once other items are dropped.
        return [set(islice(items, n)) if n else empty for n in self.lengths.tolist()]


def read_lists(lists: Any, what: str = "basket", where: str = "") -> tuple[Baskets, set[int]]:
    """Read a collection of collections of items. An error speaks of "``what`` 3``where``".

    Also returns the lengths that they had as they were listed, repeats and all.
    """
    if not is_collection(type(lists := as_pandas(lists))):
        raise TypeError(
            f"Expected a list of {what}s, each a list of items; got {described(lists)}."
        )
    rest, seen, pieces = iter(lists), _Numbers(), [np.empty(0, np.intp)]
    lengths: list[int] = []
    # A few at a time: from a generator, the baskets never pile up as Python objects.
    while some := list(islice(rest, 256)):
        kinds = set(map(type, some))
        if not all(map(is_collection, kinds)):
            i = next(i for i, each in enumerate(some) if not is_collection(type(each)))
            raise TypeError(
                f"Each {what} must be a list, tuple or set of items, but {what} "
                f"{len(lengths) + i}{where} is {described(some[i])}. Write ['milk'] for one "
                "item, and split text into items first."
            )
        if not kinds <= {list, tuple, set, frozenset}:
            some = [list(as_pandas(each)) for each in some]
        lengths += map(len, some)
        pieces.append(seen.of(chain.from_iterable(some)))
    ranks, names = _by_name(seen)
    codes, owners = ranks[np.concatenate(pieces)], np.arange(len(lengths)).repeat(lengths)
    if (missing := codes == MISSING).any():
        raise ValueError(
            f"There is a missing item (None or NaN) in {what} {owners[missing.argmax()]}{where}. "
            "If blank cells pad a table's rows, pass table.fillna('').to_numpy()."
        )
    return assemble(names, owners, codes, len(lengths)), set(lengths)


def refuse_lookalikes(names: Iterable[Any], what: str = "item") -> None:
    """1 beside "1", or "jam" beside " jam", is one id read in two ways more often than two ids."""
    names = list(names)
    if text := {name for name in names if isinstance(name, str)}:
        for name in names:
            if not isinstance(name, str) and str(name) in text:
                raise ValueError(
                    f"The {what} {name} appears both as {type(name).__name__} and as the text "
                    f"{str(name)!r}. Give all {what}s one type."
                )
            if isinstance(name, str) and name != (bare := name.strip()) and bare and bare in text:
                raise ValueError(
                    f"The {what} {bare!r} also appears as {name!r}. Strip the spaces (str.strip)."
                )


def described(value: Any) -> str:
    return f"the {type(value).__name__} {value!r:.40}"


def is_collection(kind: type) -> bool:
    return issubclass(kind, Iterable) and not issubclass(kind, str | bytes | Mapping)


class _Numbers(defaultdict):
    """Gives each new item the next number."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def of(self, items: Iterable[Any]) -> np.ndarray:
        try:
            if isinstance(items, pd.Series):
                codes, distinct = pd.factorize(items, use_na_sentinel=False)
                return self.of(distinct)[codes]
            return np.fromiter(map(self.__getitem__, items), np.intp)
        except TypeError as error:
            message = f"An item must be a name or a number, not a container ({error})."
            raise TypeError(message) from None


def number_items(values: Iterable[Any]) -> tuple[np.ndarray, np.ndarray]:
    """Each value's position among the sorted names (or MISSING or BLANK), and the names."""
    codes = (seen := _Numbers()).of(values)
    ranks, names = _by_name(seen)
    return ranks[codes], names


def _by_name(distinct: Iterable[Any]) -> tuple[np.ndarray, np.ndarray]:
    plain = (name.item() if isinstance(name, np.number | np.str_) else name for name in distinct)
    names = np.fromiter(plain, object)
    refuse_lookalikes(names)
    blank = np.array([isinstance(name, str | bytes) and not name.strip() for name in names], bool)
    present = np.flatnonzero(~pd.isna(names) & ~blank).tolist()
    try:
        order = sorted(present, key=names.__getitem__)
    except TypeError:
        order = sorted(present, key=lambda j: (type(names[j]).__name__, repr(names[j])))
    rank = np.where(blank, BLANK, MISSING)
    rank[order] = np.arange(len(order))
    return rank, names[order]


def assemble(names: np.ndarray, owners: np.ndarray, codes: np.ndarray, n_baskets: int) -> Baskets:
    """Baskets from the basket and the item of each entry, in any order and with any repeats."""
    if (blank := codes == BLANK).any():
        owners, codes = owners[~blank], codes[~blank]
    shift = len(names).bit_length()
    pairs = np.sort(owners.astype(np.int64, copy=False) << shift | codes)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return Baskets(names, pairs & ((1 << shift) - 1), np.bincount(pairs >> shift, None, n_baskets))
