"""Baskets in any of their usual forms, read into one: numbered items, each once in a basket."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sized
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.validation import listed
from tfml.itemsets.ragged import kept_lengths

# The words by which the two columns of a long table are known without being told.
_ROLE_WORDS = {
    "basket": {"basket", "cart", "invoice", "order", "receipt", "tid", "transaction"},
    "item": {"item", "product", "sku"},
}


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
        owners = np.repeat(np.arange(len(self)), kept_lengths(keep, self.lengths))
        return _assemble(self.names[items], owners, codes[keep], len(self))


def read_baskets(data: Any, basket: Hashable = None, item: Hashable = None) -> Baskets:
    """Read lists of items, a long table or a one-hot table. The items are numbered by name."""
    if hasattr(data, "__dask_graph__"):
        raise TypeError(
            f"This would load a whole Dask {type(data).__name__} into one process. Mine a bag of "
            "baskets where it is with pfp(bag, ...), or if the data fits, pass data.compute()."
        )
    if isinstance(data, pd.DataFrame):
        found = _from_frame(data, basket, item)
    elif hasattr(data, "columns"):  # Looping over another library's table gives its columns.
        raise TypeError(f"Turn this {type(data).__name__} into a pandas table first (to_pandas).")
    elif basket is not None or item is not None:
        raise TypeError(f"basket= and item= name columns of a DataFrame; got {_kind(data)}.")
    elif hasattr(data, "tocoo"):
        entries = data.tocoo()
        n_baskets, n_items = data.shape
        found = _from_flags(range(n_items), entries.row, entries.col, entries.data, n_baskets)
    elif isinstance(data, np.ndarray) and data.ndim == 2 and _holds_flags(data):
        found = _from_one_hot(pd.DataFrame(data))
    else:
        _refuse_padding(data)
        found, widths = read_lists(data.values() if isinstance(data, Mapping) else data)
        refuse_rows_of_flags(found.names, len(found), widths)
    refuse_no_baskets(len(found))
    return found


def read_lists(lists: Any, what: str = "basket", where: str = "") -> tuple[Baskets, set[int]]:
    """Read a collection of collections of items. An error speaks of "``what`` 3``where``".

    Also returns the lengths that they had as they were listed, repeats and all.
    """
    if not _is_collection(type(lists)):
        raise TypeError(f"Expected a list of {what}s, each a list of items; got {_kind(lists)}.")
    rest, seen, pieces = iter(lists), _Numbers(), [np.empty(0, np.intp)]
    lengths: list[int] = []
    # A few at a time: from a generator, the baskets never pile up as Python objects.
    while some := list(islice(rest, 256)):
        kinds = set(map(type, some))
        if not all(map(_is_collection, kinds)):
            i = next(i for i, each in enumerate(some) if not _is_collection(type(each)))
            raise TypeError(
                f"Each {what} must be a list, tuple or set of items, but {what} "
                f"{len(lengths) + i}{where} is {_kind(some[i])}. Write ['milk'] for one item, and "
                "split text into items first."
            )
        if not all(issubclass(kind, Sized) for kind in kinds):
            some = [list(each) for each in some]
        lengths += map(len, some)
        pieces.append(seen.of(chain.from_iterable(some)))
    ranks, names = _by_name(seen)
    codes, owners = ranks[np.concatenate(pieces)], np.arange(len(lengths)).repeat(lengths)
    if (codes < 0).any():
        raise ValueError(
            f"There is a missing item (None or NaN) in {what} {owners[codes.argmin()]}{where}. "
            "Leave missing items out."
        )
    return _assemble(names, owners, codes, len(lengths)), set(lengths)


def refuse_lookalikes(names: Iterable[Any], what: str = "item") -> None:
    """The number 1 beside the text "1" is one id read in two ways more often than two ids."""
    names = list(names)
    if text := {name for name in names if isinstance(name, str)}:
        for name in names:
            if not isinstance(name, str) and str(name) in text:
                raise ValueError(
                    f"The {what} {name} appears both as {type(name).__name__} and as the text "
                    f"{str(name)!r}. Give all {what}s one type."
                )


def _kind(value: Any) -> str:
    return f"the {type(value).__name__} {value!r:.40}"


def _is_collection(kind: type) -> bool:
    return issubclass(kind, Iterable) and not issubclass(kind, str | bytes | Mapping)


def _holds_flags(values: np.ndarray) -> bool:
    return values.dtype.kind in "biuf" and bool(((values == 0) | (values == 1)).all())


def refuse_no_baskets(n_baskets: int) -> None:
    if not n_baskets:
        raise ValueError("There are no baskets: the input is empty.")


def refuse_rows_of_flags(names: np.ndarray, n_baskets: int, widths: set[int]) -> None:
    """The rows of a one-hot table would pass for baskets of the items 0 and 1."""
    if len(names) != 2 or names.tolist() != [0, 1] or n_baskets == 1:
        return
    if isinstance(names[0], bool) or (len(widths) == 1 and min(widths) > 2):
        raise ValueError(
            "These lists hold only 0 and 1, like the rows of a one-hot table. If they are, "
            "pass pandas.DataFrame(rows, columns=item_names); if they are baskets, pass sets."
        )


def _refuse_padding(rows: Any) -> None:
    """An array of counts would pass for baskets of the items 0, 1 and 2."""
    numeric_table = isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in "iuf"
    if numeric_table and (np.count_nonzero(rows == 0, axis=1) > 1).any():
        raise ValueError(
            "The rows of this array repeat 0, so they look like counts or padded baskets. For "
            "counts pass array > 0; for baskets pass a list of lists, with no padding."
        )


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
    """Each value's position among the sorted distinct names (-1 if missing), and the names."""
    codes = (seen := _Numbers()).of(values)
    ranks, names = _by_name(seen)
    return ranks[codes], names


def _by_name(distinct: Iterable[Any]) -> tuple[np.ndarray, np.ndarray]:
    plain = (name.item() if isinstance(name, np.number | np.str_) else name for name in distinct)
    names = np.fromiter(plain, object)
    present = np.flatnonzero(~pd.isna(names)).tolist()
    try:
        order = sorted(present, key=names.__getitem__)
    except TypeError:
        refuse_lookalikes(names)
        order = sorted(present, key=lambda j: (type(names[j]).__name__, repr(names[j])))
    rank = np.full(len(names), -1)
    rank[order] = np.arange(len(order))
    return rank, names[order]


def _assemble(names: np.ndarray, owners: np.ndarray, codes: np.ndarray, n_baskets: int) -> Baskets:
    shift = len(names).bit_length()
    pairs = owners.astype(np.int64, copy=False) << shift | codes
    if not (pairs[1:] > pairs[:-1]).all():
        pairs.sort()
        pairs = pairs[np.append(True, pairs[1:] != pairs[:-1])]
        owners, codes = pairs >> shift, pairs & ((1 << shift) - 1)
    return Baskets(names, codes, np.bincount(owners, minlength=n_baskets))


def _from_frame(frame: pd.DataFrame, basket: Hashable, item: Hashable) -> Baskets:
    labels = list(frame.columns)
    if frame.columns.has_duplicates:
        raise ValueError(f"Column {frame.columns[frame.columns.duplicated()][0]!r} is repeated.")
    for role, label in ("basket", basket), ("item", item):
        if label is not None and label not in labels:
            raise ValueError(f"{role}={label!r} is not one of the columns {listed(labels, 20)}.")
    told = basket is not None or item is not None or set(labels) == {"basket", "item"}
    if not told and all(_holds_flags(np.asarray(column)) for _, column in frame.items()):
        return _from_one_hot(frame)

    basket = _column_for("basket", labels) if basket is None else basket
    item = _column_for("item", labels) if item is None else item
    if len(labels) == 2 and (basket is None) != (item is None):
        [other] = set(labels) - {basket, item}
        basket, item = (other, item) if basket is None else (basket, other)
    if basket is None or item is None or basket == item:
        return _from_one_hot(frame)
    return _from_long_table(frame[basket], frame[item])


def _column_for(role: str, labels: list[Hashable]) -> Hashable:
    """The one label, such as ``order_id`` or ``InvoiceNo``, that names this role."""
    pattern = f"({'|'.join(_ROLE_WORDS[role])})s?[ _]?(id|no|number|name|code)?"
    matches = [label for label in labels if re.fullmatch(pattern, str(label), re.IGNORECASE)]
    return matches[0] if len(matches) == 1 else None


def _from_long_table(basket_column: pd.Series, item_column: pd.Series) -> Baskets:
    owners, basket_ids = pd.factorize(basket_column)
    if basket_column.dtype == object:
        refuse_lookalikes(basket_ids, "basket")
    if item_column.dtype == object and any(map(_is_collection, set(map(type, item_column)))):
        raise TypeError(
            f"Column {item_column.name!r} holds collections of items. If each is a basket, pass "
            "that column alone."
        )
    codes, names = number_items(item_column)
    for column, numbers in (basket_column, owners), (item_column, codes):
        if (numbers < 0).any():
            raise ValueError(
                f"Column {column.name!r} has a missing value at row {numbers.argmin()}. "
                "Drop those rows (dropna)."
            )
    return _assemble(names, owners, codes, len(basket_ids))


def _from_one_hot(frame: pd.DataFrame) -> Baskets:
    holders = [np.empty(0, np.intp)]
    for label, column in frame.items():
        values = np.asarray(column)
        if not _holds_flags(values) and len(odd := column[~column.isin([0, 1, False, True])]):
            raise ValueError(
                f"This table is not one-hot: column {label!r} holds {listed(odd.tolist()[:1])}. "
                "For counts, move ids to the index and pass table > 0. For a row per basket and "
                "item, call those columns 'basket' and 'item', or name them with basket= and "
                "item=. If each row lists one basket, pass "
                "[row.dropna() for _, row in table.iterrows()]."
            )
        holders.append(np.flatnonzero(values))
    columns = np.repeat(np.arange(frame.shape[1]), [len(each) for each in holders[1:]])
    return _from_flags(frame.columns, np.concatenate(holders), columns, np.ones(1), len(frame))


def _from_flags(
    labels: Any, rows: np.ndarray, columns: np.ndarray, values: np.ndarray, n_baskets: int
) -> Baskets:
    if not _holds_flags(values):
        raise ValueError("A one-hot table may hold only 0 and 1. Pass table > 0.")
    if not values.all():
        rows, columns = rows[values != 0], columns[values != 0]
    codes, names = number_items(labels)
    if (codes < 0).any():
        raise ValueError(f"Column {codes.argmin()} of the one-hot table has no name. Drop it.")
    return _assemble(names, rows, codes[columns], n_baskets)
