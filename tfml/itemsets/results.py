"""Numbered itemsets back into a frame of names, in one order whichever miner found them."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd

Counted = tuple[np.ndarray, np.ndarray]  # Itemsets of one size (n, k), and their counts (n,).


def dictionary_order(rows: np.ndarray) -> np.ndarray:
    """The permutation that sorts rows of item numbers as a dictionary sorts words."""
    # A row's columns are the digits of one number, which sorts far faster than they do.
    keys, base = np.zeros(len(rows), np.int64), int(rows.max(initial=0)) + 1
    while rows.shape[1]:
        room = 62 - int(keys.max(initial=0)).bit_length()
        digits, rows = np.hsplit(rows, [room // base.bit_length()])
        places = base ** np.arange(digits.shape[1], -1, -1, dtype=np.int64)
        keys = keys * places[0] + np.einsum("ij,j->i", digits, places[1:])
        if rows.shape[1]:  # The number is full. Its rank says as much in fewer digits.
            keys = np.unique(keys, return_inverse=True)[1]
    return keys.argsort()


def in_order(rows: np.ndarray, counts: np.ndarray) -> Counted:
    """Sort the items of each row, in place, and then the rows."""
    rows.sort(axis=1)
    order = dictionary_order(rows)
    return rows.take(order, axis=0), counts[order]


def by_size(batches: Iterable[Counted]) -> list[Counted]:
    """The batches of each size of itemset together and in order, the smallest size first."""
    alike = defaultdict(list)
    for rows, counts in batches:
        alike[rows.shape[1]].append((rows, counts))
    levels = (zip(*alike.pop(size), strict=True) for size in sorted(alike))
    return [in_order(*map(np.concatenate, level)) for level in levels]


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
