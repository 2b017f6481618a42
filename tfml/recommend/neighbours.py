"""Searching many vectors without comparing them all."""

import numpy as np
from scipy.spatial import KDTree

from tfml.recommend.retrieval.lecture import top_k

FIRST_SCAN = 2048


def unit_rows(V: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(V, axis=-1, keepdims=True)
    return V / np.where(lengths > 0, lengths, 1)


def all_most_similar(V: np.ndarray, k: int) -> np.ndarray:
    """``most_similar`` for every row at once, (items, k), in memory linear in the items."""
    k = min(k, len(V) - 1)
    # Items with the same features share a vector, and a tree cannot tell copies apart quickly.
    distinct, which, copies = np.unique(V, axis=0, return_inverse=True, return_counts=True)
    # Learned vectors vary in few directions; along those axes the tree's cuts rule out the most.
    centred = distinct - distinct.mean(axis=0, dtype=float)
    points = centred @ np.linalg.eigh(centred.T @ centred)[1]
    near = KDTree(points).query(points, range(1, min(k + 1, len(points)) + 1), workers=-1)[1]

    # Spell each near vector out as its copies, until there are k + 1 items.
    members, first = np.argsort(which, kind="stable"), np.cumsum(copies) - copies
    taken = np.diff(np.minimum(np.cumsum(copies[near], axis=1), k + 1), prepend=0).ravel()
    within = np.arange(taken.sum()) - np.repeat(np.cumsum(taken) - taken, taken)
    found = members[np.repeat(first[near].ravel(), taken) + within].reshape(-1, k + 1)[which]
    dropped = found == np.arange(len(V))[:, None]
    dropped[~dropped.any(axis=1), -1] = True
    return found[~dropped].reshape(len(V), k).astype(np.int32)


def largest_dots(V: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """The k rows with the largest v · query, exactly. The rows of V must get shorter downwards.

    v · q ≤ ‖v‖ ‖q‖, so the scan stops at the first row too short to matter. In a catalogue with a
    long tail of little-watched items, that comes early.
    """
    scanned, length = min(max(FIRST_SCAN, k), len(V)), np.linalg.norm(query)
    rows, dots = np.arange(scanned), V[:scanned] @ query
    while True:
        best = top_k(dots, k)
        rows, dots = rows[best], dots[best]
        if scanned == len(V) or np.linalg.norm(V[scanned]) * length <= dots[-1]:
            return rows
        further = V[scanned : 2 * scanned] @ query
        better = np.flatnonzero(further > dots[-1])
        rows, dots = np.append(rows, scanned + better), np.append(dots, further[better])
        scanned += len(further)
