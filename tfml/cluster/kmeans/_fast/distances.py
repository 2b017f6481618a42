"""‖x − μ‖² = −2 x·μ + ‖μ‖² + ‖x‖² restates the distances as one matrix product, which is very fast.

It is also inexact, so it settles only what rounding could not explain. The rest goes to the
lecture's formula.
"""

import copy
import math
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

import numpy as np

from tfml._base.blocks import blocks, shifted_blocks
from tfml._base.moments import middle
from tfml.cluster.groups import distinct_rows
from tfml.cluster.kmeans.checks import LIMIT, checked_reach
from tfml.cluster.kmeans.lecture import draw_by_weight, find_closest_centroids


def closest(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Exactly what ``find_closest_centroids`` gives, for arrays that have been checked.

    The job is ``predict`` on many rows. The formula is asked only about the close calls.
    """
    (K, n), origin = centroids.shape, centroids[0]
    if len(X) * K * (n + 4) <= 2**16:  # The formula takes well under a millisecond.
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
    """The examples X, centred, scaled and cut to single precision, to meet many centroids.

    The job is a fit on many rows. ``centroids`` need be given only if they may lie far outside
    the data.
    """

    def __init__(self, X: np.ndarray, centroids: np.ndarray | None = None) -> None:
        m, n = X.shape
        self.X = X = np.ascontiguousarray(X)
        self.origin = middle(X)
        self.scale = 1 / (checked_reach(X, self.origin, centroids) or 1.0)
        self.examples = np.ones((m, n + 2), np.float32)  # Each row is x, 1, ‖x‖².
        for rows, x in shifted_blocks(X, self.origin):
            x *= self.scale
            self.examples[rows, :n] = x
            self.examples[rows, -1] = np.einsum("ij,ij->i", x, x)
        # The product errs by at most γ(‖x‖ + ‖μ‖)², which is below 8γ‖x‖² + 2γ‖x − μ‖².
        gamma = (n + 6) * 2.0**-24
        self.relative_error = 2 * gamma
        self.absolute_error = 8 * gamma * self.examples[:, -1] + 1e-30  # The last is underflow.

    @cached_property
    def merged(self) -> tuple["RoughDistances", np.ndarray] | None:
        """The same for the distinct rows, and which of them each row is; None if few repeat."""
        # If the usual row has a copy, then a sample of 4√m rows holds about eight such pairs.
        sample = self.X[:: math.isqrt(len(self.X)) // 4 + 1]
        if len(self.X) < 10_000 or len(distinct_rows(sample)[0]) > len(sample) - 4:
            return None
        first, copy_of = distinct_rows(self.X)
        distinct = copy.copy(self)
        distinct.X, distinct.examples = self.X.take(first, 0), self.examples.take(first, 0)
        distinct.absolute_error = self.absolute_error[first]
        return distinct, copy_of

    def weights(self, centroids: np.ndarray) -> np.ndarray:
        """Rows of −2μ, ‖μ‖², 1, whose product with an example is the scaled squared distance."""
        mu = (centroids - self.origin) * self.scale
        weights = np.ones((*mu.shape[:-1], mu.shape[-1] + 2), np.float32)
        weights[..., :-2] = -2 * mu
        weights[..., -2] = np.einsum("...j,...j->...", mu, mu)
        return weights

    def closest(
        self, centroids: np.ndarray, rows: np.ndarray, runs: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each i, the closest of ``centroids[runs[i]]`` to ``X[rows[i]]``, and its margin.

        The runner-up is at least ``margin / scale`` farther off. The pairs come sorted by run,
        and then by row.
        """
        weights = self.weights(centroids)
        _, K, width = weights.shape
        # NumPy finds a minimum far faster than its position. Positive floats sort as their bits
        # do, so k is written into the last bits of each distance, and the minimum brings it along.
        mask = (1 << (K - 1).bit_length()) - 1
        ks = np.arange(K, dtype=np.int32)[:, None]
        relative = self.relative_error + (mask + 4) * 2.0**-23
        idx, margin = np.empty(len(rows), np.min_scalar_type(K)), np.empty(len(rows), np.float32)
        for block in blocks(len(rows), (K + width) // 8 + 1):
            keys = self._products(weights, rows[block], runs[block]).view(np.int32)
            keys &= ~mask
            keys |= ks
            best = keys.min(axis=0)
            keys -= best + 1  # Read without a sign, the winner is now the largest of all.
            second = keys.view(np.uint32).min(axis=0).view(np.int32) + (best + 1)

            absolute = self.absolute_error.take(rows[block])
            at_most = np.abs(best.view(np.float32)) * (1 + relative) + absolute
            at_least = np.maximum(second.view(np.float32) * (1 - relative) - absolute, 0)
            idx[block], margin[block] = best & mask, np.sqrt(at_least) - np.sqrt(at_most)
        close = np.flatnonzero(margin <= 0)
        for run in np.unique(runs[close]):
            mine = close[runs[close] == run]
            idx[mine] = find_closest_centroids.unchecked(self.X[rows[mine]], centroids[run])
        return idx, margin

    def _products(self, weights: np.ndarray, rows: np.ndarray, runs: np.ndarray) -> np.ndarray:
        """Squared distances (K, len(rows)), from each example to the centroids of its own run."""
        products = np.empty((weights.shape[1], len(rows)), dtype=np.float32)
        edges = runs.searchsorted(np.arange(runs[0], runs[-1] + 2)).tolist()
        for run, (start, stop) in enumerate(pairwise(edges), runs[0]):
            if start < stop:
                examples = self.examples[rows[start] : rows[stop - 1] + 1]
                if len(examples) > stop - start:  # An unbroken range of rows needs no copy.
                    examples = self.examples.take(rows[start:stop], axis=0)
                np.matmul(weights[run], examples.T, out=products[:, start:stop])
        return products


def spread_starts(
    measure: Callable[[np.ndarray], np.ndarray],
    m: int,
    K: int,
    count: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """``kmeans_plus_plus``, restated for ``count`` starts at once. It gives rows, (count, K).

    ``measure(rows)`` gives the squared distances from those examples to all m. The job is a default
    fit on many rows, such as the pixels of a photograph.
    """
    runs, n_draws = np.arange(count), 2 + int(np.log(K))
    chosen = np.empty((count, K), dtype=np.intp)
    nearest = np.full((count, m), np.inf, dtype=np.float32)
    draws = rng.choice(m, (count, 1))
    for k in range(K):
        if k > 0:
            draws = np.array([draw_by_weight.unchecked(each, n_draws, rng) for each in nearest])
        outcomes = measure(draws.ravel()).reshape(count, -1, m)
        np.minimum(outcomes, nearest[:, None], out=outcomes)
        totals = np.einsum("rdi->rd", outcomes)
        # Among rows of words, many draws are equally good, and rounding should not choose.
        best = (totals <= totals.min(axis=1, keepdims=True) * (1 + 1e-5)).argmax(axis=1)
        chosen[:, k], nearest = draws[runs, best], outcomes[runs, best]
    return chosen


def rough_squared_distances(rough: RoughDistances, rows: np.ndarray) -> np.ndarray:
    """From these examples to all, (len(rows), m), in the rough scale and each to within a tenth."""
    points = rough.X[rows]
    squares = rough.weights(points) @ rough.examples.T
    doubtful = np.flatnonzero(squares <= 10 * rough.absolute_error)
    for block in blocks(len(doubtful), points.shape[1]):
        k, i = np.divmod(doubtful[block], len(rough.X))
        exact = ((rough.X[i] - points[k]) ** 2).sum(axis=1)
        floor = 2.0**-126 * (exact > 0)  # Zero means the very same point.
        squares[k, i] = np.maximum(exact * rough.scale**2, floor)
    return squares
