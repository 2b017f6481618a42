"""A quick look at the distances, which settles every example that is not a close call.

‖x − μ‖² = −2 x·μ + ‖μ‖² + ‖x‖² is one matrix product, and so very fast. It is also inexact, so each
answer comes with a bound on its rounding. What the bound leaves open goes to the lecture's formula.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tfml._base.blocks import blocks, shifted_blocks
from tfml._base.moments import middle

_LIMIT = 1e140  # Squares and their sums stay finite, and above zero, in double precision.


def checked_reach(X: np.ndarray, origin: np.ndarray, centroids: np.ndarray | None) -> float:
    """How far any value lies from the origin's, if that can be squared."""
    extremes = [(x.max(), -x.min()) for _, x in shifted_blocks(X, origin)]
    reach = float(np.max(extremes))
    if centroids is not None:
        reach = max(reach, float(np.abs(centroids - origin).max()))
    if reach > _LIMIT or 0 < reach < 1 / _LIMIT:
        raise ValueError(
            f"The values differ by about {reach:.0e}, which cannot be squared in floating "
            f"point. Rescale them to between {1 / _LIMIT:.0e} and {_LIMIT:.0e}."
        )
    return reach


def quick_looks(
    X: np.ndarray, centroids: np.ndarray
) -> Iterator[tuple[slice, np.ndarray, np.ndarray, float]]:
    """One look in double precision, with no margins to keep, a block of rows at a time.

    Yields the rows; their x, shifted if X is far from zero; ‖μ‖² − 2 x·μ (K, b), to which ‖x‖²
    adds the same for every centroid; and how much rounding may have changed any two of those.
    """
    (K, n), origin = centroids.shape, centroids[0]
    with np.errstate(over="ignore", invalid="ignore"):
        far_from_zero = origin @ origin > 100 * np.square(centroids - origin).max() * n
        mu = centroids - origin if far_from_zero else centroids
        weights, lengths = -2 * mu, np.einsum("ij,ij->i", mu, mu)[:, None]
    for rows in blocks(len(X), max(K // 4, n // 16, 2), at_least=256):
        x = X[rows] - origin if far_from_zero else X[rows]
        size = np.einsum("ij,ij->", x, x) + lengths.max()  # No less than any ‖x‖² + ‖μ‖².
        if not _LIMIT**-2 < size < _LIMIT**2:
            checked_reach(X[rows], origin, centroids)
        scores = weights @ x.T
        scores += lengths
        yield rows, x, scores, (n + 6) * 2.0**-50 * size


class Screen:
    """The examples X, centred, scaled and cut to single precision, to meet many centroids.

    ``centroids`` need be given only if they may lie far outside the data.
    """

    def __init__(
        self, X: np.ndarray, centroids: np.ndarray | None = None, precision: type = np.float32
    ) -> None:
        m, n = X.shape
        self.X = X = np.ascontiguousarray(X)
        self.origin = middle(X)
        self.scale = 1 / (checked_reach(X, self.origin, centroids) or 1.0)
        self.examples: np.ndarray = np.ones((m, n + 2), precision)  # Each row is x, 1, ‖x‖².
        for rows, x in shifted_blocks(X, self.origin):
            x *= self.scale
            self.examples[rows, :n] = x
            self.examples[rows, -1] = np.einsum("ij,ij->i", x, x)
        # The product errs by at most γ(‖x‖ + ‖μ‖)², which is below 8γ‖x‖² + 2γ‖x − μ‖².
        gamma = (n + 6) * float(np.finfo(self.examples.dtype).eps) / 2
        self.relative_error = 2 * gamma
        self.absolute_error = 8 * gamma * self.examples[:, -1] + 1e-30  # The last is underflow.

    def weights(self, centroids: np.ndarray) -> np.ndarray:
        """Rows of −2μ, ‖μ‖², 1, whose product with an example is the scaled squared distance."""
        mu = (centroids - self.origin) * self.scale
        weights = np.ones((*mu.shape[:-1], mu.shape[-1] + 2), self.examples.dtype)
        weights[..., :-2] = -2 * mu
        weights[..., -2] = np.einsum("...j,...j->...", mu, mu)
        return weights

    def closest(
        self, centroids: np.ndarray, rows: np.ndarray, runs: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each i, the likely closest of ``centroids[runs[i]]`` to ``X[rows[i]]``, and a margin.

        The runner-up is at least ``margin / scale`` farther off. The pairs come sorted by run,
        and then by row. This needs single precision.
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
