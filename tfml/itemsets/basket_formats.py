"""Baskets in their usual forms, told apart and read: lists, long tables and one-hot tables."""

import re
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.frames import as_pandas
from tfml._base.validation import listed
from tfml.itemsets.baskets import (
    MISSING,
    Baskets,
    assemble,
    described,
    is_collection,
    number_items,
    read_lists,
    refuse_lookalikes,
)

# The words by which the two columns of a long table are known without being told.
_ROLE_WORDS = {
    "basket": {"basket", "cart", "invoice", "order", "receipt", "tid", "transaction"},
    "item": {"item", "product", "sku"},
}


def read_baskets(data: Any, basket: Hashable = None, item: Hashable = None) -> Baskets:
    """Read lists of items, a long table or a one-hot table. The items are numbered by name."""
    refuse_dask(data := as_pandas(data))
    if isinstance(data, pd.DataFrame):
        found = _from_frame(data, basket, item)
    elif hasattr(data, "columns"):  # Looping over another library's table gives its columns.
        raise TypeError(f"Turn this {type(data).__name__} into a pandas table first (to_pandas).")
    elif basket is not None or item is not None:
        raise TypeError(f"basket= and item= name columns of a DataFrame; got {described(data)}.")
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


def _holds_flags(values: np.ndarray) -> bool:
    return values.dtype.kind in "biuf" and bool(((values == 0) | (values == 1)).all())


def refuse_dask(data: Any) -> None:
    if hasattr(data, "__dask_graph__"):
        raise TypeError(
            f"This would load a whole Dask {type(data).__name__} into one process. Mine a bag of "
            "baskets where it is with pfp(bag, ...), or if the data fits, pass data.compute()."
        )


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
    if basket_column.dtype.kind == "O":
        refuse_lookalikes(basket_ids, "basket")
        blank = [isinstance(name, str) and not name.strip() for name in basket_ids.tolist()]
        owners[np.isin(owners, np.flatnonzero(blank))] = MISSING
    if item_column.dtype == object and any(map(is_collection, set(map(type, item_column)))):
        raise TypeError(
            f"Column {item_column.name!r} holds collections of items. If each is a basket, pass "
            "that column alone."
        )
    codes, names = number_items(item_column)
    for column, numbers in (basket_column, owners), (item_column, codes):
        if (missing := numbers == MISSING).any():
            raise ValueError(
                f"Column {column.name!r} has a missing value at row {missing.argmax()}. "
                "Drop the rows in which it is blank."
            )
    return assemble(names, owners, codes, len(basket_ids))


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
    return assemble(names, rows, codes[columns], n_baskets)
