"""Users' own ids, whole numbers or text, and their positions in a model's arrays."""

import numbers
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.frames import as_pandas
from tfml._base.validation import listed


def encode_ids(values: Any, role: str, first_row: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return ``(positions, ids)``: the distinct ids in order, and where each value is among them.

    Sorting makes a model the same whatever order its rows came in.
    """
    values = as_pandas(values)
    if not isinstance(values, np.ndarray | pd.Series | pd.Index):
        values = np.fromiter(values, dtype=object)  # NumPy's own guess would turn 1 into "1".
    try:
        codes, distinct = pd.factorize(values)
    except TypeError as error:
        raise TypeError(f"Each {role} id must be a whole number or text: {error}.") from None
    if (codes < 0).any():
        where = missing_at(values, np.flatnonzero(codes < 0), first_row)
        raise ValueError(f"The {role} id {where}. Drop those rows.")
    ids = _integers_or_text(np.asarray(distinct), role)
    order = np.argsort(ids)
    position = np.empty(len(ids), dtype=np.int32)
    position[order] = np.arange(len(ids))
    return position[codes], ids[order]


def encode_training_ids(values: Any, role: str) -> tuple[np.ndarray, np.ndarray]:
    """``encode_ids``, but blank text is refused, or all such rows would count as one id."""
    positions, ids = encode_ids(values, role)
    if blank := [k for k, each in enumerate(ids) if isinstance(each, str) and not each.strip()]:
        where = missing_at(values, np.flatnonzero(np.isin(positions, blank)), 0, "blank")
        raise ValueError(f"The {role} id {where}. Drop those rows.")
    return positions, ids


def missing_at(column: Any, gaps: np.ndarray, first_row: int, how: str = "NaN") -> str:
    """Where a column has gaps, in words. After a filter, a row's label is not its position."""
    name, row = getattr(column, "name", None), first_row + gaps[0]
    label = listed(column.index[gaps[:1]]) if isinstance(column, pd.Series) else str(row)
    return (
        f"{'' if name is None else f'(column {name!r}) '}is missing ({how}) in {len(gaps):,} "
        f"row(s), first at row {row}{'' if label == str(row) else f' (index {label})'}"
    )


def locate(known: np.ndarray, values: Any, role: str) -> np.ndarray:
    """The position of each value among the sorted ``known`` ids, or -1 where it is new."""
    one_number = type(values) is list and len(values) == 1 and isinstance(values[0], int | np.int64)
    if one_number and (one := np.array(values)).dtype == known.dtype == np.int64:
        return search(known, one)  # Every list asks this, and it needs none of the checks below.
    codes, ids = encode_ids(values, role)
    if len(ids) == 0:
        return codes
    if isinstance(ids[0], str) != isinstance(known[0], str):
        kinds = "text" if isinstance(known[0], str) else "whole numbers"
        raise TypeError(
            f"The {role} ids here are {kinds}, such as {listed(known[:1])}, but {listed(ids[:1])} "
            "is not. Convert one side, for example with .astype(str) or .astype(int)."
        )
    if ids.dtype != known.dtype:  # Some are too large for int64.
        ids, known = ids.astype(object), known.astype(object)
    return search(known, ids)[codes]


def search(known: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """``locate``, for ids that need no checking."""
    position = np.minimum(np.searchsorted(known, ids), len(known) - 1)
    return np.where(known[position] == ids, position, -1)


def _integers_or_text(ids: np.ndarray, role: str) -> np.ndarray:
    if ids.dtype.kind == "i":
        return ids.astype(np.int64)
    # Floats are how integers arrive from an array that they shared with the ratings.
    exact_below = 2 ** (np.finfo(ids.dtype if ids.dtype.kind == "f" else float).nmant + 1)
    members = list(ids) if ids.dtype.kind in "mM" else ids.tolist()
    if members and all(isinstance(each, bytes) for each in members):  # As TensorFlow gives text.
        members = [each.decode() for each in members]
    text = [str(each) for each in members if isinstance(each, str)]
    if len(text) == len(members):
        return np.array(text, dtype=object)
    for each in members:
        whole = isinstance(each, numbers.Integral) or (
            isinstance(each, float | np.floating) and abs(each) < exact_below and each % 1 == 0
        )
        if not whole and not isinstance(each, str):
            raise TypeError(
                f"The {role} id {each!r} is neither text nor an exact whole number. Is this the "
                f"{role} column? If so, read it as text."
            )
        if whole and text:
            raise TypeError(
                f"The {role} ids mix numbers and text, such as {each!r} and {text[0]!r}. "
                "Convert them all with .astype(str)."
            )
    integers = [int(each) for each in members]
    return np.array(integers, dtype=np.int64 if max(map(abs, integers)) < 2**63 else object)
