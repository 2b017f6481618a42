"""Numbered itemsets back into a frame of names, in one order whichever miner found them."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd

Counted = tuple[np.ndarray, np.ndarray]  # Itemsets of one size (n, k), and their counts (n,).


def dictionary_order(rows: np.ndarray) -> np.ndarray:
    """The permutation that sorts rows of item numbers as a dictionary sorts words."""
    base = int(rows.max(initial=1)) + 1
    width = 63 // base.bit_length()
    # As digits of one integer, many columns are sorted for the price of one.
    parts = [rows[:, j : j + width] for j in range(0, rows.shape[1], width)]
    words = [part @ base ** np.arange(part.shape[1], dtype=np.int64)[::-1] for part in parts]
    return np.lexsort(words[::-1]) if len(words) > 1 else words[0].argsort()


def in_order(rows: np.ndarray, counts: np.ndarray) -> Counted:
    """Sort the items of each row, in place, and then the rows."""
    rows.sort(axis=1)
    order = dictionary_order(rows)
    return rows.take(order, axis=0), counts[order]


def named(rows: np.ndarray, names: np.ndarray) -> Iterable[tuple]:
    """Each row of item numbers as a tuple of names."""
    pieces = (rows[start : start + 4096] for start in range(0, len(rows), 4096))
    return chain.from_iterable(zip(*names[piece.T].tolist(), strict=True) for piece in pieces)


def itemset_frame(levels: list[Counted], names: np.ndarray, n_baskets: int) -> pd.DataFrame:
    """The frame of ``levels``, which are already in order."""
    counts = np.concatenate([np.empty(0, np.int64), *(counts for _, counts in levels)])
    tuples = chain.from_iterable(named(rows, names) for rows, _ in levels)
    itemsets = pd.Series(np.fromiter(tuples, object, len(counts)), dtype=object, copy=False)
    return pd.DataFrame(
        {"itemset": itemsets, "count": counts, "support": counts / n_baskets}, copy=False
    )
