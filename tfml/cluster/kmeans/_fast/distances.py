"""‖x − μ‖² = −2 x·μ + ‖μ‖² + ‖x‖² restates the distances as one matrix product, which is very fast.

It is also inexact, so it settles only what rounding could not explain. The rest goes to the
lecture's formula.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from tfml._base.blocks import blocks
from tfml._base.moments import middle
from tfml._base.threads import Sharing, in_turn
from tfml.cluster.kmeans.checks import LIMIT, checked_reach
from tfml.cluster.kmeans.lecture import draw_by_weight, find_closest_centroids

_FEW = 2**14  # Up to this much work, the formula itself is the quickest.


def closest(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Exactly what ``find_closest_centroids`` gives, for arrays that have been checked.

    The job is ``predict`` on many rows. The formula is asked only about the close calls.
    """
    (K, n), origin = centroids.shape, centroids[0]
    if len(X) * K * (n + 4) <= _FEW:
        return find_closest_centroids(X, centroids) if len(X) else np.empty(0, np.intp)
    with np.errstate(over="ignore", invalid="ignore"):
        far_from_zero = origin @ origin > 100 * np.square(centroids - origin).max() * n
        mu = centroids - origin if far_from_zero else centroids
        weights, lengths = -2 * mu, np.vecdot(mu, mu)[:, None]
    idx, ks = np.empty(len(X), np.intp), np.arange(K, dtype=np.min_scalar_type(K))[:, None]
    for rows in blocks(len(X), max(K // 4, n // 16, 2), at_least=256):
        x = X[rows] - origin if far_from_zero else X[rows]
        size = np.einsum("ij,ij->", x, x) + lengths.max()  # No less than any ‖x‖² + ‖μ‖².
        if not LIMIT**-2 < size < LIMIT**2:
            checked_reach(X[rows], origin, centroids)
        scores = weights @ x.T  # (K, rows). ‖x‖² is left out: it is the same for every centroid.
        scores += lengths
        rounding = (n + 6) * 2.0**-50 * size
        # NumPy finds a minimum far faster than its position.
        rivals = (scores <= scores.min(axis=0) + rounding).view(np.uint8)
        idx[rows] = (rivals * ks).max(axis=0)
        if np.count_nonzero(rivals) > len(x):
            close = rows.start + np.flatnonzero(rivals.sum(axis=0, dtype=ks.dtype) > 1)
            idx[close] = find_closest_centroids.unchecked(X[close], centroids)
    return idx


class RoughDistances:
    """The examples X, centred and cut to single precision, to meet many centroids.

    The job is a fit on many rows. ``centroids`` need be given only if they may lie far outside
    the data.
    """

    def __init__(
        self, X: np.ndarray, centroids: np.ndarray | None = None, share: Sharing = in_turn
    ) -> None:
        m, n = X.shape
        self.X, self.share = np.ascontiguousarray(X), share
        self.origin, self.scale = middle(X).astype(float), 1.0
        self.examples = np.empty((m, n + 2), np.float32)  # Each row is x, 1, ‖x‖².
        longest = np.max(share(self._fill, list(blocks(m, n // 4 + 1))))
        given = 0 if centroids is None else np.abs(centroids - self.origin).max()
        if not (1e-8 < longest < 1e20 and given < 1e10):  # Single precision needs other units.
            self.scale = 1 / (checked_reach(X, self.origin, centroids) or 1.0)
            share(self._fill, list(blocks(m, n)))
        # The product errs by at most γ(‖x‖ + ‖μ‖)², which is below 8γ‖x‖² + 2γ‖x − μ‖², and the
        # stored ‖x‖² by γ‖x‖².
        gamma = (n + 6) * 2.0**-24
        self.relative_error = 2 * gamma
        self.absolute_error = 9 * gamma * self.examples[:, -1] + 1e-30  # The last is underflow.

    @np.errstate(over="ignore", invalid="ignore")  # The lengths show an overflow.
    def _fill(self, rows: slice) -> float:
        """Write these rows of ``examples``, and return the largest ‖x‖²."""
        X, x, lengths = self.X[rows], self.examples[rows, :-2], self.examples[rows, -1]
        if self.scale == 1:
            np.subtract(X, self.origin.astype(X.dtype), out=x)
        else:
            np.multiply(X - self.origin, self.scale, out=x)
        self.examples[rows, -2] = 1
        lengths[:] = np.einsum("ij,ij->i", x, x)
        return float(lengths.max())

    def variance(self, weights: np.ndarray | None) -> float:
        """The mean of the features' variances, to about six digits."""
        shares = np.ones(len(self.X)) if weights is None else weights
        pieces = blocks(*self.examples.shape)
        *mean, _, square = sum(shares[b] @ self.examples[b] for b in pieces) / shares.sum()
        return max(square - np.dot(mean, mean), 0) / len(mean) / self.scale**2

    def factors(self, centroids: np.ndarray) -> np.ndarray:
        """Rows of −2μ, ‖μ‖², 1, whose product with an example is the scaled squared distance."""
        mu = (centroids - self.origin) * self.scale
        factors = np.ones((*mu.shape[:-1], mu.shape[-1] + 2), np.float32)
        factors[..., :-2] = -2 * mu
        factors[..., -2] = np.vecdot(mu, mu)
        return factors

    def closest(
        self, centroids: np.ndarray, rows: np.ndarray, runs: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each i, the closest of ``centroids[runs[i]]`` to ``X[rows[i]]``, and its margin.

        The runner-up is at least ``margin / scale`` farther off. The pairs come sorted by run,
        and then by row.
        """
        factors = self.factors(centroids)
        _, K, width = factors.shape
        # NumPy finds a minimum far faster than its position. Positive floats sort as their bits
        # do, so k is written into the last bits of each distance, and the minimum brings it along.
        mask = (1 << (K - 1).bit_length()) - 1
        ks = np.arange(K, dtype=np.int32)[:, None]
        relative = self.relative_error + (mask + 4) * 2.0**-23
        best, second = np.empty((2, len(rows)), np.int32)
        for block in blocks(len(rows), (K + width) // 10 + 1):
            keys = self._products(factors, rows[block], runs[block]).view(np.int32)
            keys &= ~mask
            keys |= ks
            keys.min(axis=0, out=best[block])
            keys -= best[block] + 1  # Read without a sign, the winner is now the largest of all.
            keys.view(np.uint32).min(axis=0, out=second[block].view(np.uint32))
            del keys  # The next block gets its memory, which is still in the cache.
        second += best + 1

        absolute = self.absolute_error.take(rows)
        at_most = np.abs(best.view(np.float32)) * (1 + relative) + absolute
        at_least = np.maximum(second.view(np.float32) * (1 - relative) - absolute, 0)
        idx, margin = best & mask, np.sqrt(at_least) - np.sqrt(at_most)
        close = np.flatnonzero(margin <= 0)
        for run in set(runs[close].tolist()):
            mine = close[runs[close] == run]
            exact = (
                closest if len(mine) * K * (width + 2) > _FEW else find_closest_centroids.unchecked
            )
            idx[mine] = exact(self.X[rows[mine]].astype(float), centroids[run])
        return idx, margin

    def _products(self, factors: np.ndarray, rows: np.ndarray, runs: np.ndarray) -> np.ndarray:
        """Squared distances (K, len(rows)), from each example to the centroids of its own run."""
        products = np.empty((factors.shape[1], len(rows)), dtype=np.float32)
        edges = runs.searchsorted(np.arange(runs[0], runs[-1] + 2)).tolist()
        for run, (start, stop) in enumerate(pairwise(edges), runs[0]):
            if start < stop:
                examples = self.examples[rows[start] : rows[stop - 1] + 1]
                if len(examples) > stop - start:  # An unbroken range of rows needs no copy.
                    examples = self.examples.take(rows[start:stop], axis=0)
                np.matmul(factors[run], examples.T, out=products[:, start:stop])
        return products


def spread_starts(
    measure: Callable[[np.ndarray], np.ndarray],
    m: int,
    K: int,
    count: int,
    rng: np.random.Generator,
    weights: np.ndarray | None = None,
) -> np.ndarray:
    """``kmeans_plus_plus``, restated for ``count`` starts at once. It gives rows, (count, K).

    ``measure(rows)`` gives the squared distances from those examples to all m. The job is a default
    fit on many rows, such as the pixels of a photograph.
    """
    runs, n_draws = np.arange(count), 2 + int(np.log(K))
    chosen = np.empty((count, K), dtype=np.intp)
    nearest = np.full((count, m), np.inf, dtype=np.float32)
    draws = rng.choice(m, (count, 1), p=None if weights is None else weights / weights.sum())
    shares = np.ones(m, np.float32) if weights is None else (weights / weights.max()).astype("f4")
    for k in range(K):
        if k > 0:
            chances = nearest if weights is None else nearest * weights
            draws = np.array([draw_by_weight.unchecked(each, n_draws, rng) for each in chances])
        outcomes = measure(draws.ravel()).reshape(count, -1, m)
        np.minimum(outcomes, nearest[:, None], out=outcomes)
        totals = outcomes @ shares
        # Among rows of words, many draws are equally good, and rounding should not choose.
        best = (totals <= totals.min(axis=1, keepdims=True) * (1 + 1e-5)).argmax(axis=1)
        chosen[:, k], nearest = draws[runs, best], outcomes[runs, best]
    return chosen


def rough_squared_distances(rough: RoughDistances, rows: np.ndarray) -> np.ndarray:
    """From these examples to all, (len(rows), m), in the rough scale and each to within a tenth."""
    points = rough.X[rows].astype(float)
    factors, squares = rough.factors(points), np.empty((len(rows), len(rough.X)), np.float32)
    rough.share(
        lambda part: np.matmul(factors, rough.examples[part].T, out=squares[:, part]),
        list(blocks(len(rough.X), rough.X.shape[1] // 32 + 1, at_least=2**13)),
    )
    doubtful = np.flatnonzero(squares <= 10 * rough.absolute_error)
    for block in blocks(len(doubtful), points.shape[1]):
        k, i = np.divmod(doubtful[block], len(rough.X))
        exact = ((rough.X[i] - points[k]) ** 2).sum(axis=1)
        floor = 2.0**-126 * (exact > 0)  # Zero means the very same point.
        squares[k, i] = np.maximum(exact * rough.scale**2, floor)
    return squares
