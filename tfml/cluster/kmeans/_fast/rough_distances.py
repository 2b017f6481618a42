"""Distances in single precision, each with a bound on its error. The job is a fit on many rows.

‖x − μ‖² = −2 x·μ + ‖μ‖² + ‖x‖² restates them as one matrix product. It gives each example a margin:
how much closer its centroid surely is than any other. Those with none go to the lecture's formula.
"""

from itertools import pairwise

import numpy as np

from tfml._base.blocks import blocks, shifted_blocks
from tfml._base.moments import middle
from tfml.cluster.kmeans.checks import checked_reach
from tfml.cluster.kmeans.lecture import find_closest_centroids


class RoughDistances:
    """The examples X, centred, scaled and cut to single precision, to meet many centroids.

    ``centroids`` need be given only if they may lie far outside the data.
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
