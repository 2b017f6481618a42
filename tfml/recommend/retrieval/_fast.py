"""Finding the best matches in a large catalogue without scoring all of it."""

import numpy as np

from tfml.recommend.retrieval.lecture import top_k

FIRST_SCAN = 2048


def largest_dots(V: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """``top_k(V @ query, k)``, exactly. The rows of V must get shorter downwards.

    Its job is to serve lists from 100,000 items or more, and it only chooses which rows are scored.
    v · q ≤ ‖v‖ ‖q‖, so the scan stops at the first row too short to matter. In a catalogue with a
    long tail of little-watched items, that comes early.
    """
    scanned, length = min(max(FIRST_SCAN, k), len(V)), np.linalg.norm(query)
    rows, dots = np.arange(scanned), V[:scanned] @ query
    while True:
        best = top_k.unchecked(dots, k)
        rows, dots = rows[best], dots[best]
        if scanned == len(V) or np.linalg.norm(V[scanned]) * length <= dots[-1]:
            return rows
        further = V[scanned : 2 * scanned] @ query
        better = np.flatnonzero(further > dots[-1])
        rows, dots = np.append(rows, scanned + better), np.append(dots, further[better])
        scanned += len(further)
