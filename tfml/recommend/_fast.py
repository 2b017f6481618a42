"""The shortcut of ``recommend_all``: the few items that can be in each of many users' top n.

Its job is a list for every customer of a shop. It only chooses which pairs the lecture's formula
scores, and restates the dot product as a product of matrices to do so.
"""

from collections.abc import Iterator

import numpy as np

from tfml._base.blocks import blocks

GROUPS = 256  # A row of scores is dealt into at least this many groups.
SCORES_AT_ONCE = 2**19
ROUNDING = 2e-5  # More than float32 can lose in a dot product, as a share of the scores' size.

Pairs = tuple[np.ndarray, np.ndarray]  # Rows of a batch, rising, and an item's position for each.


def contenders(z: np.ndarray, n: int, slack: float = 0.0) -> Pairs:
    """Where each row's n highest scores are, with a few more and with no -inf. Nothing is sorted.

    Each row is dealt into groups. The winners of the n best groups are n different items, so
    nothing that scores below them all can be in the top n.
    """
    (users, items), lowest = z.shape, np.finfo(z.dtype).min
    bar = np.full(users, lowest)
    if n < items:
        groups = min(items, max(GROUPS, 4 * n))
        winners = z[:, : items - items % groups].reshape(users, -1, groups).max(axis=1)
        best = np.partition(winners, -n, axis=1)[:, -n:].astype(float)
        bar = np.maximum(best[:, 0] - slack * np.abs(best.clip(lowest)).max(axis=1), lowest)
    return np.divmod(np.flatnonzero(z >= bar.astype(z.dtype)[:, None]), items)


def dot_contenders(
    W: np.ndarray, X: np.ndarray, offsets: np.ndarray, banned: Pairs, n: int
) -> Iterator[Pairs]:
    """The ``contenders`` of ``W @ X.T + offsets``, for a few rows of W at a time."""
    W, X = W.astype(np.float32, copy=False), X.astype(np.float32, copy=False)
    offsets = (offsets - offsets.min()).astype(np.float32)
    for rows in blocks(len(W), len(X), at_least=max(16, SCORES_AT_ONCE // len(X))):
        z = W[rows] @ X.T
        z += offsets
        own = slice(*np.searchsorted(banned[0], [rows.start, rows.stop]))
        z[banned[0][own] - rows.start, banned[1][own]] = -np.inf
        row, item = contenders(z, n, ROUNDING)
        yield rows.start + row, item
