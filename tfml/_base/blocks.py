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
    """Each piece's rows, and ``X[rows] - origin`` in a buffer that the next piece overwrites."""
    pieces = list(blocks(len(X), X.shape[1], at_least))
    buffer = np.empty_like(X[pieces[0]], dtype=np.float64)
    # NumPy is slow to broadcast along short rows, so there the origin is written out in full.
    if X.shape[1] < 64 and len(pieces) > 4 and X.flags.c_contiguous:
        origins = np.tile(origin, (len(buffer), 1))
    else:
        origins = origin[None]
    for rows in pieces:
        size = rows.stop - rows.start
        yield rows, np.subtract(X[rows], origins[:size], out=buffer[:size], dtype=np.float64)
