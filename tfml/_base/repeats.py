"""Finding the rows of a table that repeat."""

import numpy as np

from tfml._base.blocks import blocks


def distinct_rows(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first occurs (ascending), and which of those each row of X is."""
    # Matching one number for each row is far quicker than matching the rows.
    keys = np.einsum("ij,j->i", X, np.sin(1 + np.arange(X.shape[1])))
    first, copy_of = _distinct_keys(keys.view(np.uint64))
    if len(first) < len(X):
        distinct = X.take(first, axis=0)
        if any((distinct.take(copy_of[b], axis=0) != X[b]).any() for b in blocks(*X.shape)):
            keys = np.unique(X + 0.0, axis=0, return_inverse=True)[1]  # Two rows shared a number.
            return _distinct_keys(keys.ravel().astype(np.uint64))
    return first, copy_of


def _distinct_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same for whole numbers."""
    first_copy = _first_copies(keys)
    first = np.flatnonzero(first_copy == np.arange(len(keys), dtype=first_copy.dtype))
    numbers = np.empty(len(keys), np.intp)
    numbers[first] = np.arange(len(first))
    return first, numbers.take(first_copy)


def _first_copies(keys: np.ndarray) -> np.ndarray:
    """Where each key first occurs, by a hash table. Those whose slot is taken get another table."""
    bits, place = len(keys).bit_length() + 1, np.min_scalar_type(len(keys))
    keys = keys * np.uint64(0x9E3779B97F4A7C15)  # An odd factor stirs them, and keeps them apart.
    slots = (keys >> np.uint64(64 - bits)).view(np.intp)
    table = np.empty(2**bits, place)
    table[slots[::-1]] = np.arange(len(keys), dtype=place)[::-1]  # The last write stays.
    first_copy = table.take(slots)
    if len(unplaced := np.flatnonzero(keys.take(first_copy) != keys)):
        first_copy[unplaced] = unplaced[_first_copies(keys[unplaced])]
    return first_copy
