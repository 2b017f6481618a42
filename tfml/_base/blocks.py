"""Long arrays, worked through in pieces that stay in the processor's cache."""

from collections.abc import Iterator

import numpy as np

_BLOCK = 2**16  # Numbers in one piece.


def blocks(m: int, width: int, at_least: int = 1) -> Iterator[slice]:
    """Cut m rows, of ``width`` numbers each, into cache-sized pieces."""
    size = max(at_least, _BLOCK // width)
    return (slice(start, min(start + size, m)) for start in range(0, m, size))


def shifted_blocks(
    X: np.ndarray, origin: np.ndarray, at_least: int = 1
) -> Iterator[tuple[slice, np.ndarray]]:
    """Each piece's rows, and ``X[rows] - origin`` in double precision."""
    for rows in blocks(len(X), X.shape[1], at_least):
        yield rows, np.subtract(X[rows], origin, dtype=np.float64)
